"""The schema of a case file."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from traces.cases.articles import StatedSearch
from turns.core.contracts.base import Value
from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.contracts.identity import CodeResult
from turns.core.contracts.replies import Purpose
from turns.core.playbook.errors import did_you_mean, quoted
from turns.core.playbook.fields import Duration, Name, Phrases, Section, Text
from turns.pipeline.submit import check_text

MAX_STEPS = 500
# A fixed Monday, so that a case without `now` gives the same result on any day.
DEFAULT_NOW = datetime(2026, 3, 2, 15, tzinfo=UTC)

INPUTS = ("customer", "approve", "reject", "outcome", "wait", "input")
# Courtesies are not decisions, so only the `wording` layer checks them.
SMALL_TALK = (Purpose.ACKNOWLEDGE, Purpose.OFFER)
_DECISIONS = (
    *(each.value for each in Purpose if each not in SMALL_TALK),
    "approval",
    "write",
    "input_refused",
    "blocked",
    "vetoed",
)
_MEANINGS = tuple(each.value for each in (*SignalKind, *Doubt))


class CaseLayer(StrEnum):
    UNDERSTANDING = "understanding"
    STATE = "state"
    DECISION = "decision"
    WORDING = "wording"
    EXECUTION = "execution"


class Condition(StrEnum):
    ASSISTANT_PAUSED = "assistant_paused"
    APPROVE_EVERYTHING = "approve_everything"
    REPLY_UNSEEN = "reply_unseen"
    NEWER_INPUT_WAITS = "newer_input_waits"
    WRITE_NOT_STARTED = "write_not_started"
    INPUT_PARKED = "input_parked"
    JUDGE_BLOCKS = "judge_blocks"
    CODES_REQUIRED = "codes_required"
    NO_MAIL_SERVER = "no_mail_server"
    REREAD = "reread"
    OLD_CHOICE = "old_choice"
    WRONG_DETAILS = "wrong_details"
    ATTACHMENT = "attachment"
    ONLY_ATTACHMENT = "only_attachment"  # the step's text is left out


def _check_first_word(known: tuple[str, ...], text: str) -> str:
    first, *rest = text.split()
    if first not in known:
        raise ValueError(
            f"{quoted(first)} is not known here. {did_you_mean(first, known, _choices_hint(known))}"
        )
    return " ".join([first, *rest])


def _choices_hint(known: tuple[str, ...]) -> str:
    return f"Choose from {', '.join(known)}."


def _check_understanding_entry(entry: Any) -> Any:
    if isinstance(entry, str) and entry.strip():
        return _check_first_word(_MEANINGS, entry)
    if isinstance(entry, dict) and len(entry) == 1:
        return entry
    raise ValueError("write a meaning such as `start refund`, or one `slot: value`")


def _parse_time(value: object) -> datetime:
    try:
        parsed = datetime.fromisoformat(str(value))
    except ValueError:
        parsed = None
    if parsed is None or parsed.tzinfo is None or not 2000 <= parsed.year < 3000:
        raise ValueError("write a time with its zone, from the year 2000 on, such as 2026-03-02T15:00:00Z")
    return parsed


def _within_a_year(span: timedelta) -> timedelta:
    if span.days > 366:
        raise ValueError("one step waits for at most 366d")
    return span


Timestamp = Annotated[datetime, BeforeValidator(_parse_time)]
Status = Literal["success", "failure", "unknown"]


class Lookup(Section):
    tool: Name
    arguments: dict[str, Value] = Field({}, alias="with")  # matches any call with these arguments
    status: Status = "success"
    result: Value = None


class StatedReading(Section):
    """One event that a model read in the message. It must still pass grounding."""

    means: Annotated[Text, AfterValidator(lambda text: _check_first_word(_MEANINGS, text))]
    quote: str = ""
    value: Value = None


class WordingExpectation(Section):
    exactly: str | None = Field(None, alias="is")
    has: Phrases = ()
    lacks: Phrases = ()


class Expectation(Section):
    """A layer that is left out is not checked."""

    understanding: tuple[Annotated[Any, AfterValidator(_check_understanding_entry)], ...] | None = None
    state: dict[str, Value] | None = None
    decision: (
        tuple[Annotated[Text, AfterValidator(lambda text: _check_first_word(_DECISIONS, text))], ...] | None
    ) = None
    wording: (
        Annotated[WordingExpectation, BeforeValidator(lambda w: {"is": w} if isinstance(w, str) else w)]
        | None
    ) = None
    execution: (
        tuple[Annotated[dict[Name, dict[str, Value]], Field(min_length=1, max_length=1)], ...] | None
    ) = None


class StatedWrite(Section):
    tool: Text
    amount: Annotated[Decimal, Field(max_digits=20)] = Decimal()


class Step(Section):
    customer: Annotated[str, AfterValidator(check_text)] | None = None
    approve: Text | None = None  # by whom
    reject: Text | None = None
    outcome: Status | None = None
    wait: Annotated[Duration, AfterValidator(_within_a_year)] | None = None
    input: dict[str, Value] | None = None  # any other kind, as a turn's record shows it

    code: CodeResult | None = None  # of the one-time code in the customer's message
    result: Value = None
    of: Annotated[int, Field(ge=1)] | None = None  # which approval or write of the conversation
    at: Timestamp | None = None
    conditions: tuple[Condition, ...] = Field((), alias="while")
    moved: Annotated[Decimal, Field(max_digits=20)] | None = None
    earlier_writes: tuple[StatedWrite, ...] = ()
    heard: tuple[StatedReading, ...] | None = None
    lookups: tuple[Lookup, ...] = ()
    articles: StatedSearch | None = None
    drafts: tuple[tuple[str | None, ...], ...] = ()  # each has a text for each part, or null for the template
    generated: tuple[dict[str, Value] | None, ...] = ()  # one per generated step; null for no output
    expect: Expectation = Expectation()

    @model_validator(mode="after")
    def _is_one_input(self) -> Self:
        if sum(getattr(self, key) is not None for key in INPUTS) != 1:
            raise ValueError(f"give each step a dash of its own and exactly one of {', '.join(INPUTS)}")
        if self.customer is None and (self.heard is not None or self.expect.understanding is not None):
            raise ValueError("only a `customer` step can have `heard` or expect an `understanding`")
        if self.customer is None and self.code:
            raise ValueError("only a `customer` step can have a `code`")
        if self.outcome is None and self.result is not None:
            raise ValueError("only an `outcome` step can have a `result`")
        return self


class Case(Section):
    format: Literal[1]
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
    playbook: Name
    driver: Literal["assistant", "agent"] = "assistant"
    now: Timestamp = DEFAULT_NOW
    steps: Annotated[tuple[Step, ...], Field(min_length=1, max_length=MAX_STEPS)]
    lookups: tuple[Lookup, ...] = ()
