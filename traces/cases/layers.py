"""What a commit did at each layer, in the case format. Shared by export and run."""

from collections.abc import Iterable, Sequence

from traces.cases.model import SMALL_TALK
from turns.core.contracts import events as e
from turns.core.contracts.base import Value
from turns.core.contracts.extraction import SignalKind
from turns.core.contracts.replies import Part, Purpose
from turns.core.contracts.state import Request, SlotState, State
from turns.core.contracts.statuses import SlotStatus
from turns.store.commit import Commit

_WITH_REASON = (Purpose.REFUSAL, Purpose.NOT_DONE, Purpose.IN_PROGRESS, Purpose.HAND_OVER)


def understanding(commit: Commit) -> list[Value]:
    found = commit.stages.understanding
    if found is None:
        return []
    signals: list[Value] = [
        {each.subject or "": each.value}
        if each.kind is SignalKind.INFORM
        else meaning(each.kind, each.subject)
        for each in found.signals
        if each.kind is not SignalKind.DESCRIBE  # saved for a pick, and checked through the state
    ]
    return [*signals, *(meaning(point.doubt, point.subject) for point in found.unresolved)]


def meaning(kind: str, subject: str | None) -> str:
    return f"{kind} {subject}" if subject else str(kind)


def values(state: State, requests: Iterable[Request]) -> dict[str, Value]:
    """The conversation's values by name, and each request's as `r1.name`."""
    by_name: dict[str, Value] = {name: _value(slot) for name, slot in state.slots.items()}
    by_name |= {name: "granted" if each.granted else "refused" for name, each in state.permissions.items()}
    return by_name | {f"{r.scope}.{name}": _value(slot) for r in requests for name, slot in r.slots.items()}


def decisions(commit: Commit) -> list[str]:
    found = [f"input_refused {commit.stages.refusal.code}"] if commit.stages.refusal else []
    for event in commit.events:
        if isinstance(event, e.Propose):
            approval = event.approval
            found.append(
                f"approval {approval.rule} by {approval.needed}" + " supervisors" * approval.supervisors_only
            )
        elif isinstance(event, e.BlockCall):
            found.append(f"blocked {event.reasons[0].code}")
        elif isinstance(event, e.VetoDraft):
            found.append("vetoed")
        elif isinstance(event, e.CreateIntent):
            found.append(f"write {event.attempt.write.tool}")
    return found + [
        meaning(part.purpose, part.reason if part.purpose in _WITH_REASON else part.subject)
        for part in planned_parts(commit)
        if part.purpose not in SMALL_TALK and part.reason != "OUT_OF_HOURS"
    ]


def planned_parts(commit: Commit) -> Sequence[Part]:
    if commit.events and isinstance(commit.events[-1], e.VetoDraft):
        return ()
    return commit.stages.planned_parts


def writes(commit: Commit) -> list[dict[str, dict[str, Value]]]:
    intended = (event.attempt.write for event in commit.events if isinstance(event, e.CreateIntent))
    return [{write.tool: write.values} for write in intended]


def _value(slot: SlotState) -> Value:
    return "declined" if slot.status is SlotStatus.DECLINED else slot.value
