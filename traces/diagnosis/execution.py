"""Cross-checks of the calls to other systems."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from django.utils.translation import gettext as _

from traces.descriptions import describe_call, show, term
from traces.diagnosis.layers import Layer
from traces.diagnosis.queries import SentenceRecords
from traces.diagnosis.report import CheckOrQuestion, CrossCheck, Question, QuestionDetail
from turns.core.contracts import events as e
from turns.core.contracts.actions import Read
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Observation
from turns.core.contracts.inputs import Settlement, WriteOutcome
from turns.core.contracts.statuses import AttemptStatus
from turns.core.playbook.http import TURNED_AWAY
from turns.core.playbook.tools import Tool
from turns.core.reasons.reason import Reason
from turns.core.reasons.tools import ToolReason
from turns.translation import translate_reason


@dataclass(frozen=True)
class ToolCall:
    """A planned call and its recorded result."""

    name: str
    tool: Tool
    arguments: dict[str, Value]
    key: str | None
    observation: Observation | None  # None if a person settled it or no response has arrived
    status: AttemptStatus
    turn: str


def receipts_to_look_up(records: SentenceRecords) -> list[ToolCall]:
    return list({call.key: call for call in _writes(records) if call.tool.can_be_looked_up}.values())


def check_calls(records: SentenceRecords, lookups: list[Observation]) -> Iterator[CheckOrQuestion]:
    calls = [*_reads(records), *_writes(records)]
    for call in calls:
        if call.observation:
            yield _check_against_plan(call, call.observation)
            yield _check_consistency(call, call.observation)
    latest = {lookup.key: lookup for lookup in sorted(lookups, key=_was_answered)}
    receipts = [_check_receipt(call, latest.get(call.key)) for call in receipts_to_look_up(records)]
    yield from receipts
    last = {(call.name, show(call.arguments), call.key): call for call in calls}
    if last:
        yield Question(
            "execution",
            Layer.EXECUTION,
            _("Look in the other system. Were these answers true at the time?"),
            tuple(_question_detail(call) for call in last.values()),
            ask_first=any(check.result == "doubt" for check in receipts),
        )


def _reads(records: SentenceRecords) -> Iterator[ToolCall]:
    for processed in records.processed:
        for record in processed.stages.passes:
            read, observation = record.action, records.observation(record.observed)
            if isinstance(read, Read) and observation and records.part.scope in (None, read.scope):
                tool = processed.playbook.tools[read.tool]
                yield ToolCall(
                    read.tool,
                    tool,
                    read.arguments,
                    None,
                    observation,
                    observation.status,
                    processed.trace.turn,
                )


def _writes(records: SentenceRecords) -> Iterator[ToolCall]:
    intents = {
        event.attempt.key: event.attempt.write
        for processed in records.processed
        for event in processed.events
        if isinstance(event, e.CreateIntent) and event.scope == records.part.scope
    }
    observation: Observation | None
    for processed in records.processed:
        match processed.arrival.payload:
            case WriteOutcome(observation=observation):
                key, status = observation.key, observation.status
            case Settlement(key=key, happened=happened):
                status, observation = AttemptStatus.SUCCESS if happened else AttemptStatus.FAILURE, None
            case _:
                continue
        if write := intents.get(key or ""):
            tool = processed.playbook.tools[write.tool]
            yield ToolCall(write.tool, tool, write.values, key, observation, status, processed.trace.turn)


def _format_call(name: str, arguments: dict[str, Value]) -> str:
    return f"{name}({', '.join(f'{key} = {show(value)}' for key, value in arguments.items())})"


def _response_text(observation: Observation) -> str:
    """The whole response, plain fields first, so that a status is not lost among lists and addresses."""
    result = observation.result
    if isinstance(result, dict):
        result = dict(sorted(result.items(), key=lambda field: isinstance(field[1], dict | list)))
    return translate_reason(observation.error or "") or (show(result) if result is not None else "")


def _question_detail(call: ToolCall) -> QuestionDetail:
    observation = call.observation
    response = _response_text(observation) if observation else ""
    text = f"{_format_call(call.name, call.arguments)} → {term(call.status)} {response}"
    result = observation.result if observation else None
    value: Value = {"arguments": call.arguments, "key": call.key, "status": call.status, "result": result}
    return QuestionDetail(text.strip(), call.name, value)


def _check_against_plan(call: ToolCall, observation: Observation) -> CrossCheck:
    title = _("Compare the call that was sent with the plan")
    if (observation.tool, observation.arguments) == (call.name, call.arguments):
        return CrossCheck(Layer.EXECUTION, title, "agrees")
    sent, planned = (
        _format_call(observation.tool, observation.arguments),
        _format_call(call.name, call.arguments),
    )
    note = _("The call that was sent is not what the engine planned.")
    return CrossCheck(Layer.EXECUTION, title, "differs", note, (sent,), (planned,), call.turn)


def _check_consistency(call: ToolCall, observation: Observation) -> CrossCheck:
    title = _("Compare the observation's status with its result")
    if why := _contradiction(call.tool, observation):
        return CrossCheck(
            Layer.EXECUTION, title, "differs", "", (describe_call(observation),), (why,), call.turn
        )
    return CrossCheck(Layer.EXECUTION, title, "agrees")


def _contradiction(tool: Tool, observation: Observation) -> str | None:
    http, code = tool.http, observation.http_status
    # A receipt lookup configured in the playbook has its own status codes.
    if observation.status is AttemptStatus.UNKNOWN or (observation.via == "lookup" and http.lookup):
        return None
    if observation.status is AttemptStatus.SUCCESS:
        fits = code is None or code in http.success.status
    elif code is None:
        if observation.request and not (observation.error or "").startswith(ToolReason.NOT_SENT(why="")):
            return _("The request was sent and got no response, which does not prove that it failed.")
        fits = True
    else:
        # A 2xx can carry a refusal in its body.
        fits = code in (*http.failure.status, *TURNED_AWAY) or code < 300
    if not fits:
        wording = _("For this tool, HTTP %(code)d does not mean %(status)s.")
        return wording % {"code": code, "status": term(observation.status)}
    return _echo_mismatch(tool, observation.arguments, observation)


def _echo_mismatch(tool: Tool, arguments: dict[str, Value], observation: Observation) -> str | None:
    # An API with a mapping of its own may echo a value in other units, such as cents.
    if tool.http.path or not isinstance(observation.result, dict):
        return None
    for name, asked in arguments.items():
        echoed = observation.result.get(name)
        if (
            isinstance(echoed, str | int | float)
            and asked is not None
            and _normalize(echoed) != _normalize(asked)
        ):
            wording = _("The answer has %(name)s “%(echoed)s”, and the call had “%(asked)s”.")
            return wording % {"name": name, "echoed": show(echoed), "asked": show(asked)}
    return None


def _normalize(value: Value) -> object:
    try:
        return str(Decimal(show(value)).normalize())
    except InvalidOperation:
        return "".join(filter(str.isalnum, show(value))).casefold()


def _was_answered(lookup: Observation) -> bool:
    """False if the other system was unreachable, or gave an error in place of what it found."""
    found = (ToolReason.LOOKUP_EMPTY, ToolReason.LOOKUP_AMBIGUOUS)
    is_finding = isinstance(lookup.error, Reason) and lookup.error.template in found
    return is_finding or lookup.status is not AttemptStatus.UNKNOWN


def _check_receipt(call: ToolCall, now: Observation | None) -> CrossCheck:
    title = _("Look up the receipt again")
    if now is None:
        return CrossCheck(Layer.EXECUTION, title, "unchecked", _("Nobody has asked for this lookup."))
    sides = (
        (f"{_format_call(call.name, call.arguments)} → {term(call.status)}",),
        (f"{term(now.status)} {_response_text(now)}",),
    )
    if not _was_answered(now):
        note = _("The lookup got no usable answer, which says nothing about the receipt.")
        return CrossCheck(Layer.EXECUTION, title, "unchecked", note, *sides, call.turn)
    if now.status is AttemptStatus.UNKNOWN:
        note = _("The lookup found nothing. That is not proof: the other system may no longer store the key.")
        result = "doubt" if call.status is AttemptStatus.SUCCESS else "unchecked"
        return CrossCheck(Layer.EXECUTION, title, result, note, *sides, call.turn)  # type: ignore[arg-type]
    other = _echo_mismatch(call.tool, call.arguments, now)
    # Recording "unknown" while the outcome was unknown is not an error.
    if other or call.status not in (now.status, AttemptStatus.UNKNOWN):
        return CrossCheck(Layer.EXECUTION, title, "differs", other or "", *sides, call.turn)
    return CrossCheck(Layer.EXECUTION, title, "agrees", "", *sides, call.turn)
