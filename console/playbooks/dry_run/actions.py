"""The tester's actions, and the state of a dry run."""

from typing import Annotated, Literal

from pydantic import Field

from turns.core.contracts.base import Record, Value, digest
from turns.core.contracts.evidence import Observation
from turns.core.contracts.statuses import AttemptStatus
from turns.pipeline.dry_run.conversation import Memory


class Say(Record):
    kind: Literal["say"] = "say"
    text: str


class Press(Record):
    kind: Literal["press"] = "press"
    choice: str


class SignIn(Record):
    kind: Literal["sign_in"] = "sign_in"
    values: dict[str, Value]


class Vote(Record):
    kind: Literal["vote"] = "vote"
    approval: str
    approve: bool


class Wait(Record):
    """Skip ahead to the next deadline or lookup retry."""

    kind: Literal["wait"] = "wait"


class SimulatedOutcome(Record):
    """The simulated outcome of the write or lookup with this key."""

    kind: Literal["simulate"] = "simulate"
    key: str
    status: AttemptStatus
    result: Value = None


Action = Annotated[Say | Press | SignIn | Vote | Wait | SimulatedOutcome, Field(discriminator="kind")]


class PendingLookup(Record):
    """A lookup that the tester must answer."""

    tool: str
    arguments: dict[str, Value]

    @property
    def key(self) -> str:
        return digest(self.tool, self.arguments)


class BlockedAction(Record):
    """An action blocked on such a lookup. It is rerun from the start once the lookup is answered."""

    action: Action
    lookup: PendingLookup


class Note(Record):
    input: int
    text: str
    tone: str = "neutral"


class DryRunState(Record):
    memory: Memory | None = None
    notes: tuple[Note, ...] = ()
    blocked: BlockedAction | None = None
    answers: dict[str, Observation] = {}  # by the lookup's key
    last_results: dict[str, Value] = {}  # by tool, as the tester typed them
    simulates_lookups: bool = False  # simulate even the lookups that could be real
