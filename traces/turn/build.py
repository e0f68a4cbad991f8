"""Builds the report of a turn."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from traces.descriptions import describe_event, describe_input
from traces.turn.answers import why_action, why_reply
from traces.turn.queries import TurnRecords
from traces.turn.report import InputReport, Run, TurnMessage, TurnReport, WriteReport, WriteStep
from traces.turn.stages import stages_of
from turns.core.contracts import events as e
from turns.core.contracts.inputs import Payload
from turns.core.contracts.statuses import AttemptStatus
from turns.core.contracts.trace import Result
from turns.store.models import Input, Trace


def load_turn(turn: str, tracebacks: bool = False) -> TurnRecords | None:
    inputs = list(Input.objects.filter(turn=turn).order_by("number"))
    return TurnRecords(inputs, tracebacks) if inputs else None


def build_report(records: TurnRecords) -> TurnReport:
    first = records.inputs[min(records.inputs)]
    entries, calls = _entries(records), tuple(_calls(records))
    stages = (stage for entry in entries for run in entry.runs for stage in run.stages)
    return TurnReport(
        id=first.turn,
        conversation=records.conversation,
        started_at=first.accepted_at,
        previous=records.previous,
        next=records.next,
        action=why_action(records, entries, calls),
        reply=why_reply(records, entries),
        messages=tuple(TurnMessage(id=each.id, role=each.role, text=each.text) for each in records.messages),
        first_block=next((stage.anchor for stage in stages if stage.status not in ("ran", "skipped")), None),
        trace=entries,
        calls=calls,
        prompts=records.prompts,
    )


def _entries(records: TurnRecords) -> tuple[InputReport, ...]:
    """Inputs in processing order, then those that no worker has tried yet."""
    ordered: list[tuple[float, InputReport]] = []
    for row in records.inputs.values():
        payload, tries = row.arrival.payload, [each for each in records.tries if each.input == row.number]
        entry = InputReport(
            says=describe_input(payload),
            at=row.accepted_at,
            number=row.number,
            payload=payload,
            waiting=all(each.result in (Result.CRASHED, Result.CONFLICT) for each in tries),
            runs=tuple(_run(records, each, payload) for each in tries),
        )
        ordered.append((tries[0].id if tries else float("inf"), entry))
    for trace in records.tries:
        if trace.input is None:
            says = _("Stopped before a write") if trace.result == Result.PARKED else _("A write started")
            entry = InputReport(says=says, at=trace.created_at, runs=(_run(records, trace, None),))
            ordered.append((trace.id, entry))
    return tuple(entry for _place, entry in sorted(ordered, key=lambda pair: pair[0]))


def _run(records: TurnRecords, trace: Trace, payload: Payload | None) -> Run:
    return Run(
        result=trace.result,
        at=trace.created_at,
        base_version=trace.base_version,
        version=trace.version,
        warrant=trace.stages.warrant,
        playbook=records.playbook_name(trace.stages.playbook),
        stages=stages_of(records, trace, payload),
        stored=trace.stages,
    )


def _calls(records: TurnRecords) -> Iterator[WriteReport]:
    history = [(version, event) for version in records.in_order() for event in version.events]
    for _version, intent in history:
        if not isinstance(intent, e.CreateIntent) or intent.attempt.key not in records.keys:
            continue
        key, write = intent.attempt.key, intent.attempt.write
        own = [(row, x) for row, x in history if x is intent or getattr(x, "key", None) == key]
        moments = (
            WriteStep(
                at=row.created_at,
                says=describe_event(event),
                turn=row.turn,
                observation=records.observation(getattr(event, "evidence", None)),
            )
            for row, event in own
        )
        yield WriteReport(
            key=key,
            tool=write.tool,
            what=write.what,
            arguments=write.values,
            status=_status(own[-1][1]),
            moments=tuple(moments),
        )


def _status(last: e.Event) -> str:
    match last:
        case e.Settle() | e.Contradict():
            return last.status
        case e.MarkOutcomeUnknown():
            return AttemptStatus.UNKNOWN
        case e.WithdrawIntent():
            return "withdrawn"
    return AttemptStatus.PENDING
