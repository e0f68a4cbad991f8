from datetime import timedelta
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from turns.core.playbook.fields import Code, Duration, Name, Names, Phrases, Section, Text, Wording, as_list
from turns.core.playbook.tools import Tool
from turns.core.reasons.playbook_format import FormatReason


class BaseStep(Section):
    when: Text | None = None
    shares: dict[Name, Text] = {}  # expressions, which other requests find in `shared` from this step on


class OneOf(Section):
    """Any one of these will do; the next is asked for once the one before is declined."""

    one_of: Annotated[tuple[Name, ...], Field(min_length=2)]


class Collect(BaseStep):
    collect: Annotated[
        tuple[Name | OneOf, ...],
        BeforeValidator(as_list),
        Field(min_length=1),
    ]
    ask: dict[Name, Wording] = {}  # in place of a slot's own question
    optional: bool = False  # for picks or ids: take what the request named, and never ask
    current: dict[Name, Text] = {}  # for an address: an expression for the one that may be changed in part

    @cached_property
    def groups(self) -> tuple[tuple[str, ...], ...]:
        return tuple(entry.one_of if isinstance(entry, OneOf) else (entry,) for entry in self.collect)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(name for group in self.groups for name in group)


class Call(BaseStep):
    # Expressions for the arguments. One left out is the slot or fact of the same name.
    given: dict[Name, Text] = Field(default={}, alias="with")
    result: Name | None = Field(default=None, alias="as")

    def sources(self, tool: Tool | None) -> dict[str, str]:
        """The expression for each argument of the step's tool, which is None if it is not defined."""
        return {name: self.given.get(name, name) for name in (tool.arguments if tool else ())}


class Lookup(Call):
    read: Name
    failure: Wording | None = None
    ask_again: Names = ()
    for_each: Text | None = None  # an expression for a list; `each` is then one of its entries
    identifies: bool = False  # its success identifies the customer
    reread: bool = True  # just before a write, since the answer can go stale


class GeneratedField(Section):
    about: Text
    type: Literal["text", "list", "choice"] = "text"
    options: Phrases = ()
    max_length: Annotated[int, Field(ge=1, le=2000)] = 500


class Generate(BaseStep):
    generate: Name  # what later steps call the output
    goal: Text
    given: Annotated[dict[Name, Text], Field(min_length=1, alias="with")]  # all that the model is shown
    fields: Annotated[dict[Name, GeneratedField], Field(min_length=1, max_length=12)]
    template: dict[Name, Phrases] = {}
    checks: Literal["schema", "goal"] = "goal"

    @property
    def result(self) -> str:
        return self.generate


class ApprovalRule(Section):
    when: Text
    why: Text
    approvers: Annotated[int, Field(ge=1, le=5)] = 1
    role: Literal["support", "supervisor"] = "support"  # the minimum role of each approver
    expires: Annotated[Duration, Field(le=timedelta(days=90))] = timedelta(hours=24)
    unverified: Names = ()  # slots that no lookup can check. The approver sees the customer's words.


class Change(Call):
    write: Name
    what: Text  # a noun phrase: "refund of {amount} on order {order_id}"
    resource: Text  # a template naming what is changed: "order {order_id}"
    success: Wording
    failure: Wording | None = None
    amount: Text | None = None  # an expression for the amount of money moved
    approval: dict[Code, ApprovalRule] = {}
    identity: Literal["typed", "vouched"] = "typed"
    editable: Names = ()  # slots that an approver may change


class Condition(Section):
    require: Text
    say: Wording
    ask_again: Names = ()
    hand_over: bool = False  # only a person can help when it fails
    offer: dict[Name, Text] = {}  # tasks to offer in its place, each with the label of its choice

    @model_validator(mode="after")
    def _check_what_follows(self) -> Self:
        if self.hand_over and self.ask_again:
            raise ValueError(FormatReason.ASK_AGAIN_AND_HAND_OVER())
        return self


class Gate(BaseStep):
    gate: Annotated[dict[Code, Condition], Field(min_length=1)]


class Confirm(BaseStep):
    confirm: Wording


class Report(BaseStep):
    report: Wording


class Include(Section):
    do: Name


STEP_KEYS = {
    "collect": Collect,
    "read": Lookup,
    "generate": Generate,
    "gate": Gate,
    "confirm": Confirm,
    "write": Change,
    "report": Report,
    "do": Include,
}


def tool_of(step: BaseStep) -> str:
    """The name of the tool that a step calls, or an empty text."""
    return step.read if isinstance(step, Lookup) else step.write if isinstance(step, Change) else ""


def step_kind(step: Any) -> str | None:
    keys = step if isinstance(step, dict) else getattr(type(step), "model_fields", ())
    return next((key for key in STEP_KEYS if key in keys), None)


_Steps = (
    Annotated[Collect, Tag("collect")]
    | Annotated[Lookup, Tag("read")]
    | Annotated[Generate, Tag("generate")]
    | Annotated[Gate, Tag("gate")]
    | Annotated[Confirm, Tag("confirm")]
    | Annotated[Change, Tag("write")]
    | Annotated[Report, Tag("report")]
)
Step = Annotated[_Steps, Discriminator(step_kind)]
TaskEntry = Annotated[_Steps | Annotated[Include, Tag("do")], Discriminator(step_kind)]
