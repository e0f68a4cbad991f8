"""The evidence behind events. An id is "<input number>.<count>", unique within its conversation."""

from typing import Annotated, Literal

from pydantic import Field

from turns.core.contracts.articles import ArticlePassage
from turns.core.contracts.base import Record, Span, Value
from turns.core.contracts.generation import Generation
from turns.core.contracts.statuses import AttemptStatus
from turns.core.reasons.field import ReasonText


class Observation(Record):
    """The result of one tool call."""

    tool: str
    arguments: dict[str, Value]
    status: AttemptStatus
    result: Value = None
    error: ReasonText | None = None
    key: str | None = None  # a write's idempotency key
    via: Literal["call", "resend", "lookup", "recovery"] = "call"
    request: str | None = None  # method and path; never a host or a credential
    http_status: int | None = None
    milliseconds: int = 0
    # Seconds that the remote system asks us to wait. On a FAILURE it means that a retry may succeed.
    retry_after: float | None = None
    location: str | None = None  # where unfinished work reports its status, below the connection's URL


class Words(Record):
    """A quote that code found in the customer's message."""

    kind: Literal["words"] = "words"
    id: str
    quote: str
    span: Span


class Observed(Record):
    kind: Literal["observation"] = "observation"
    id: str
    observation: Observation


class Generated(Record):
    """The result of a generated step. It proves only that this text was produced."""

    kind: Literal["generated"] = "generated"
    id: str
    name: str
    output: dict[str, Value] | None  # the model's; with a problem, the template's if there is one
    problem: str | None = None  # a reason code: why the model's output was not used
    generation: Generation | None = None  # the last try
    retried: tuple[Generation, ...] = ()  # the vetoed tries before it

    @property
    def tries(self) -> tuple[Generation, ...]:
        return (*self.retried, self.generation) if self.generation else ()


class Retrieved(Record):
    """A passage of a help article. It proves only that the article says this."""

    kind: Literal["article"] = "article"
    id: str
    passage: ArticlePassage


class InputEvidence(Record):
    """An action by staff, a channel or an agent. The details are in the input whose number is in the id."""

    kind: Literal[
        "decision",
        "correction",
        "settlement",
        "control",
        "edit",
        "start_task",
        "close_request",
        "compensation",
        "retraction",
        "retry_step",
        "identification",
        "code",
        "agent",
    ]
    id: str


Evidence = Annotated[Words | Observed | Generated | Retrieved | InputEvidence, Field(discriminator="kind")]


# As the count of an id, it names the whole of a customer's message. That needs no record of its own.
WHOLE_MESSAGE = 0


def evidence_id(input_number: int, count: int) -> str:
    return f"{input_number}.{count}"


def input_number_of(evidence: str) -> int:
    return int(evidence.partition(".")[0])
