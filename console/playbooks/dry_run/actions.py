"""What a tester can do, and all that a trial remembers."""

from typing import Annotated, Literal

from pydantic import Field

from turns.core.contracts.base import Record, Value, digest
from turns.core.contracts.evidence import Observation
from turns.core.contracts.statuses import AttemptStatus
from turns.pipeline.dry_run.conversation import Memory


class Say(Record):
    kind: Literal["say"] = "say"
    text: str


class SignIn(Record):
    kind: Literal["sign_in"] = "sign_in"
    values: dict[str, Value]


class Vote(Record):
    kind: Literal["vote"] = "vote"
    approval: str
    approve: bool


class Wait(Record):
    """Until the next deadline, or the next try at a lookup."""

    kind: Literal["wait"] = "wait"


class Pretend(Record):
    """The outcome of the write, or of the lookup, that has this key."""

    kind: Literal["pretend"] = "pretend"
    key: str
    status: AttemptStatus
    result: Value = None


Act = Annotated[Say | SignIn | Vote | Wait | Pretend, Field(discriminator="kind")]


class Asked(Record):
    """A lookup that is the tester's to answer."""

    tool: str
    arguments: dict[str, Value]

    @property
    def key(self) -> str:
        return digest(self.tool, self.arguments)


class Held(Record):
    """An act that ran into such a lookup. It is worked from its start again once the answer is there."""

    act: Act
    asked: Asked


class Note(Record):
    input: int
    text: str
    tone: str = "neutral"


class Trial(Record):
    memory: Memory | None = None
    notes: tuple[Note, ...] = ()
    held: Held | None = None
    answers: dict[str, Observation] = {}  # by the lookup's key
    last_results: dict[str, Value] = {}  # by tool, as the tester typed them
    pretends_lookups: bool = False  # even those that could be real
