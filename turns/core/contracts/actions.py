"""The actions that one engine pass can plan, and the gate verdicts behind them."""

from typing import Annotated, Literal

from pydantic import Field

from turns.core.contracts.base import Record, Value
from turns.core.contracts.generation import GenerationRequest
from turns.core.contracts.replies import Part
from turns.core.contracts.state import Question
from turns.core.reasons.field import ReasonText


class Planned(Record):
    base_version: int
    reason: str
    scope: str | None = None


class Read(Planned):
    type: Literal["read"] = "read"
    step: int
    tool: str
    arguments: dict[str, Value]


class Generate(Planned):
    type: Literal["generate"] = "generate"
    step: int
    name: str
    assignment: GenerationRequest
    checks: Literal["schema", "goal"]
    template: dict[str, Value] | None  # the fallback if the model's output is unusable


class ReadResourceState(Planned):
    """Read from Warrant's own database what other conversations have done to a resource."""

    type: Literal["look"] = "look"
    resource: str
    tool: str


class AwaitApproval(Planned):
    type: Literal["await_approval"] = "await_approval"
    approval: str
    tool: str
    arguments: dict[str, Value]


class StartWrite(Planned):
    type: Literal["write"] = "write"
    key: str
    tool: str
    arguments: dict[str, Value]


class Reply(Planned):
    type: Literal["reply", "hand_over"] = "reply"
    parts: tuple[Part, ...]
    question: Question | None = None
    standings: dict[str, str] = {}  # by scope: the status that the parts report for each waiting request


class Wait(Planned):
    type: Literal["wait"] = "wait"


Action = Annotated[
    Read | Generate | ReadResourceState | AwaitApproval | StartWrite | Reply | Wait,
    Field(discriminator="type"),
]


class ConditionResult(Record):
    code: str
    expression: str
    holds: bool
    saw: dict[str, Value] = {}
    error: ReasonText | None = None


class GateVerdict(Record):
    scope: str
    step: int
    kind: Literal["gate", "approval"] = "gate"
    verdict: Literal["PASS", "BLOCK"]
    reason: str
    blockers: tuple[str, ...] = ()
    conditions: tuple[ConditionResult, ...] = ()

    @property
    def error(self) -> str:
        """Why the first condition that could not be evaluated failed. There must be one."""
        return next(result.error for result in self.conditions if result.error)


class Violation(Record):
    invariant: str
    point: Literal["state", "action", "commit"]
    why: str
