"""Cross-checks of the calls to other systems."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from django.utils.translation import gettext as _

from traces.descriptions import describe_call, show, term
from traces.diagnosis.layers import Layer
from traces.diagnosis.queries import Case
from traces.diagnosis.report import CrossCheck, Finding, Point, Question
from turns.core.contracts import events as e
from turns.core.contracts.actions import Read
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Observation
from turns.core.contracts.inputs import Settlement, WriteOutcome
from turns.core.contracts.statuses import AttemptStatus
from turns.core.playbook.http import TURNED_AWAY
from turns.core.playbook.tools import Tool
from turns.core.reasons.tools import ToolReason
from turns.translation import translate_reason


@dataclass(frozen=True)
class Call:
    """A planned call and its recorded result."""

    name: str
    tool: Tool
    arguments: dict[str, Value]
    key: str | None
    observation: Observation | None  # None if a person settled it or no response has arrived
    status: AttemptStatus
    turn: str


def receipts_to_look_up(case: Case) -> list[Call]:
    return list({call.key: call for call in _writes(case) if call.tool.can_be_looked_up}.values())


def check_calls(case: Case, lookups: list[Observation]) -> Iterator[Finding]:
    calls = [*_reads(case), *_writes(case)]
    for call in calls:
        if call.observation:
            yield _against_intent(call, call.observation)
            yield _against_itself(call, call.observation)
    latest = {lookup.key: lookup for lookup in lookups}
    receipts = [_against_receipt(call, latest.get(call.key)) for call in receipts_to_look_up(case)]
    yield from receipts
    last = {(call.name, show(call.arguments), call.key): call for call in calls}
    if last:
        yield Question(
            "execution",
            Layer.EXECUTION,
            _("Look in the other system. Were these answers true at the time?"),
            tuple(_point(call) for call in last.values()),
            pressing=any(check.result == "doubt" for check in receipts),
        )


def _reads(case: Case) -> Iterator[Call]:
    for worked in case.worked:
        for record in worked.stages.passes:
            read, seen = record.action, case.observation(record.observed)
            if isinstance(read, Read) and seen and case.part.scope in (None, read.scope):
                tool = worked.playbook.tools[read.tool]
                yield Call(read.tool, tool, read.arguments, None, seen, seen.status, worked.trace.turn)


def _writes(case: Case) -> Iterator[Call]:
    intents = {
        event.attempt.key: event.attempt.write
        for worked in case.worked
        for event in worked.events
        if isinstance(event, e.CreateIntent) and event.scope == case.part.scope
    }
    seen: Observation | None
    for worked in case.worked:
        match worked.arrival.payload:
            case WriteOutcome(observation=observation):
                key, status, seen = observation.key, observation.status, observation
            case Settlement(key=key, happened=happened):
                status, seen = AttemptStatus.SUCCESS if happened else AttemptStatus.FAILURE, None
            case _:
                continue
        if write := intents.get(key or ""):
            tool = worked.playbook.tools[write.tool]
            yield Call(write.tool, tool, write.values, key, seen, status, worked.trace.turn)


def _spelled(name: str, arguments: dict[str, Value]) -> str:
    return f"{name}({', '.join(f'{key} = {show(value)}' for key, value in arguments.items())})"


def _answer(seen: Observation) -> str:
    return translate_reason(seen.error or "") or (show(seen.result) if seen.result is not None else "")


def _brief(text: str) -> str:
    return text if len(text) <= 200 else f"{text[:200]}…"


def _point(call: Call) -> Point:
    seen = call.observation
    says = (
        f"{_spelled(call.name, call.arguments)} → {term(call.status)} {_brief(_answer(seen)) if seen else ''}"
    )
    result = seen.result if seen else None
    value: Value = {"arguments": call.arguments, "key": call.key, "status": call.status, "result": result}
    return Point(says.strip(), call.name, value)


def _against_intent(call: Call, seen: Observation) -> CrossCheck:
    title = _("Compare the call that was sent with the plan")
    if (seen.tool, seen.arguments) == (call.name, call.arguments):
        return CrossCheck(Layer.EXECUTION, title, "agrees")
    sent, planned = _spelled(seen.tool, seen.arguments), _spelled(call.name, call.arguments)
    says = _("The call that was sent is not what the engine planned.")
    return CrossCheck(Layer.EXECUTION, title, "differs", says, (sent,), (planned,), call.turn)


def _against_itself(call: Call, seen: Observation) -> CrossCheck:
    title = _("Compare the observation's status with its result")
    if why := _contradiction(call.tool, seen):
        return CrossCheck(Layer.EXECUTION, title, "differs", "", (describe_call(seen),), (why,), call.turn)
    return CrossCheck(Layer.EXECUTION, title, "agrees")


def _contradiction(tool: Tool, seen: Observation) -> str | None:
    http, code = tool.http, seen.http_status
    # A receipt lookup configured in the playbook has its own status codes.
    if seen.status is AttemptStatus.UNKNOWN or (seen.via == "lookup" and http.lookup):
        return None
    if seen.status is AttemptStatus.SUCCESS:
        fits = code is None or code in http.success.status
    elif code is None:
        if seen.request and not (seen.error or "").startswith(ToolReason.NOT_SENT(why="")):
            return _("The request was sent and got no response, which does not prove that it failed.")
        fits = True
    else:
        # A 2xx can carry a refusal in its body.
        fits = code in (*http.failure.status, *TURNED_AWAY) or code < 300
    if not fits:
        wording = _("For this tool, HTTP %(code)d does not mean %(status)s.")
        return wording % {"code": code, "status": term(seen.status)}
    return _other_value(tool, seen.arguments, seen)


def _other_value(tool: Tool, arguments: dict[str, Value], seen: Observation) -> str | None:
    # An API with a mapping of its own may echo a value in other units, such as cents.
    if tool.http.path or not isinstance(seen.result, dict):
        return None
    for name, asked in arguments.items():
        echoed = seen.result.get(name)
        if isinstance(echoed, str | int | float) and asked is not None and _plain(echoed) != _plain(asked):
            wording = _("The answer has %(name)s “%(echoed)s”, and the call had “%(asked)s”.")
            return wording % {"name": name, "echoed": show(echoed), "asked": show(asked)}
    return None


def _plain(value: Value) -> object:
    try:
        return str(Decimal(show(value)).normalize())
    except InvalidOperation:
        return "".join(filter(str.isalnum, show(value))).casefold()


def _against_receipt(call: Call, now: Observation | None) -> CrossCheck:
    title = _("Look up the receipt again")
    if now is None:
        return CrossCheck(Layer.EXECUTION, title, "unchecked", _("Nobody has asked for this lookup."))
    sides = (
        (f"{_spelled(call.name, call.arguments)} → {term(call.status)}",),
        (f"{term(now.status)} {_brief(_answer(now))}",),
    )
    if now.status is AttemptStatus.UNKNOWN:
        says = _("The lookup found nothing. That is not proof: the other system may no longer store the key.")
        result = "doubt" if call.status is AttemptStatus.SUCCESS else "unchecked"
        return CrossCheck(Layer.EXECUTION, title, result, says, *sides, call.turn)  # type: ignore[arg-type]
    other = _other_value(call.tool, call.arguments, now)
    # Recording "unknown" while the outcome was unknown is not an error.
    if other or call.status not in (now.status, AttemptStatus.UNKNOWN):
        return CrossCheck(Layer.EXECUTION, title, "differs", other or "", *sides, call.turn)
    return CrossCheck(Layer.EXECUTION, title, "agrees", "", *sides, call.turn)
