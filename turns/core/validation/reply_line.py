"""One line of `check_reply`: a reply from any assistant, with what that assistant knew."""

import json
import re
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, NoReturn

from pydantic import BaseModel, BeforeValidator, Field, JsonValue, StrictStr, ValidationError, model_validator

from turns.core.contracts.base import Language
from turns.core.contracts.replies import Fact, FactSource, Passage, Purpose
from turns.core.contracts.validation import Topic, ValidationContext
from turns.core.validation.validator import validate

MAX_LINE_BYTES = 256_000
MAX_TEXT_CHARACTERS = 10_000
MAX_LIST_LENGTH = 200
_MAX_EXPONENT = 30

_SYNONYMS = {
    name: purpose
    for purpose, names in {
        Purpose.ASK: "question clarify collect ask_question",
        Purpose.CONFIRM: "confirmation ask_confirmation request_confirmation ask_confirm",
        Purpose.OFFER: "offer_help anything_else",
        Purpose.ACKNOWLEDGE: "ack acknowledgement acknowledgment greet greeting goodbye",
        Purpose.ANSWER: "faq answer_question",
        Purpose.REPORT: "lookup report_status",
        Purpose.REFUSAL: "refuse deny block blocked",
        Purpose.AWAITING_APPROVAL: "await_approval wait_for_approval pending_approval request_approval",
        Purpose.IN_PROGRESS: "outcome_unknown",
        Purpose.SUCCESS: "succeeded done report_success notify_success",
        Purpose.NOT_DONE: "failure failed report_failure notify_failure rejected expired",
        Purpose.HAND_OVER: "handover hand_off handoff escalate transfer_to_human",
    }.items()
    for name in (purpose.value, *names.split())
}


class MalformedLineError(ValueError):
    """A line cannot be parsed. The message names the cause."""


def _primary_language(tag: object) -> object:
    return re.split("[-_]", tag.strip().lower())[0] if isinstance(tag, str) else tag


def _iso_date(value: object) -> date:
    if not isinstance(value, str) or not re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        raise ValueError("should be a date such as 2026-03-02")
    return date.fromisoformat(value)


def _fractions_as_text(value: object) -> object:
    return json.loads(json.dumps(value, default=lambda number: format(number, "f")))


class GivenFact(BaseModel):
    key: StrictStr
    value: Annotated[JsonValue, BeforeValidator(_fractions_as_text)]


Names = Annotated[list[Annotated[StrictStr, Field(max_length=200)]], Field(max_length=MAX_LIST_LENGTH)]


class ReplyLine(BaseModel):
    text: Annotated[StrictStr, Field(max_length=MAX_TEXT_CHARACTERS)]
    language: Annotated[Language, BeforeValidator(_primary_language)]
    today: Annotated[date, BeforeValidator(_iso_date)] | None = None
    facts: Annotated[list[GivenFact], Field(max_length=MAX_LIST_LENGTH)] = []
    action: StrictStr = ""
    succeeded: Names = []
    declined: Names = []

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if value is not None}


def read_line(line: str) -> ReplyLine:
    try:
        given = json.loads(line, parse_float=_exact, parse_constant=_not_a_number)
    except json.JSONDecodeError as error:
        raise MalformedLineError(f"not JSON: {error.msg} at column {error.colno}") from error
    except RecursionError as error:
        raise MalformedLineError("the JSON is nested too deeply") from error
    except ValueError as error:
        raise MalformedLineError("a number is not finite, or is far too long") from error
    if not isinstance(given, dict):
        raise MalformedLineError('expected an object, such as {"text": "Hello", "language": "en"}')
    try:
        return ReplyLine.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"][:3]))
        raise MalformedLineError(f"{field}: {first['msg'].removeprefix('Value error, ')}") from error


def _exact(literal: str) -> Decimal:
    """Keep a fraction's digits, because money must not pass through a float."""
    number = Decimal(literal)
    if abs(number.adjusted()) > _MAX_EXPONENT:
        raise ValueError(literal)
    return number


def _not_a_number(literal: str) -> NoReturn:
    raise ValueError(literal)


def judge(line: ReplyLine) -> dict[str, JsonValue]:
    purpose, asking = _read_action(line.action)
    # The line does not say where a fact came from, so each counts as given by the customer and as looked up.
    sources = [FactSource.OBSERVATION, FactSource.EVIDENCE]
    if purpose is Purpose.ANSWER:
        sources.append(FactSource.PLAYBOOK)
    context = ValidationContext(
        language=line.language,
        today=line.today,
        purpose=purpose,
        asking=asking,
        facts=tuple(
            fact.replace(source=source)
            for fact in map(_fact, line.facts)
            for source in ([FactSource.PLAYBOOK] if fact.key == "policy" and not purpose else sources)
        ),
        succeeded=tuple(line.succeeded),
        declined=tuple(Topic(name=name) for name in line.declined),
    )
    validation = validate(Passage(text=line.text), context)
    unchecked = [
        f"{gap.what}: {line.text[gap.span[0] : gap.span[1]]}" if gap.span else gap.what
        for gap in validation.unchecked
    ]
    if line.action and purpose is None:
        unchecked.append(f"the action {line.action}, which names no single purpose")
    if line.facts:
        unchecked.append("where each fact came from")
    findings = dict.fromkeys(
        (finding.check.value, finding.span, finding.quote) for finding in validation.findings
    )
    return {
        "verdict": "pass" if validation.passed else "veto",
        "findings": [{"check": check, "quote": quote} for check, _, quote in findings],
        "unchecked": list(dict.fromkeys(unchecked)),
    }


def _read_action(action: str) -> tuple[Purpose | None, Topic | None]:
    name = re.sub(r"[\s:-]+", "_", re.sub("(?<=[a-z])(?=[A-Z])", "_", action.strip())).lower()
    if name in _SYNONYMS:
        return _SYNONYMS[name], None
    if slot := re.fullmatch(r"ask_(?:for_)?(\w{1,100})", name):
        return Purpose.ASK, Topic(name=slot[1])
    return (Purpose.CONFIRM if name.startswith("confirm_") else None), None


def _fact(given: GivenFact) -> Fact:
    value = str(given.value) if type(given.value) is int else given.value
    display = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return Fact(key=given.key, value=value, display=display, source=FactSource.OBSERVATION)
