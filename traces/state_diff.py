"""What differs between two stored versions of a conversation's state."""

from collections.abc import Iterator
from typing import Literal

from django.utils.translation import gettext as _

from traces.descriptions import describe_reason, readable, show, term
from turns.core.contracts.base import Record
from turns.core.contracts.state import Request, SlotState, State
from turns.core.contracts.statuses import ControlMode, SlotStatus
from turns.store.queries import all_requests

_Lines = dict[str, tuple[str, str]]  # path -> label, value


class StateChange(Record):
    path: str  # such as "slots.email" or "requests.r1.phase"
    label: str
    scope: str | None
    before: str | None  # None where that version has no such thing
    after: str | None
    kind: Literal["added", "changed", "removed"]


def diff(before: State, after: State) -> list[StateChange]:
    """The changes that matter to a reader. Counters and references are omitted."""
    old, new = _lines(before), _lines(after)
    # A closed request is removed from the state. Show one line for it, not one per value.
    closed = tuple(f"requests.{r.scope}." for r in before.requests if after.request(r.scope) is None)
    found = []
    for path, (label, _value) in (old | new).items():
        was, now = (lines[path][1] if path in lines else None for lines in (old, new))
        if was != now and not path.startswith(closed):
            found.append(
                StateChange(
                    path=path,
                    label=label,
                    scope=path.split(".")[1] if path.startswith("requests.") else None,
                    before=was,
                    after=now,
                    kind="added" if was is None else "removed" if now is None else "changed",
                )
            )
    return found + list(_corrected_after_closing(before, after))


def _corrected_after_closing(before: State, after: State) -> Iterator[StateChange]:
    if before.corrected == after.corrected:
        return
    earlier = {request.scope: request.slots for request in all_requests(before)}
    for request in all_requests(after):
        path, names = f"requests.{request.scope}.slots", after.corrected.get(request.scope, ())
        old = _slots(path, earlier.get(request.scope, {}))
        for where, (label, now) in _slots(path, {name: request.slots[name] for name in names}).items():
            if (was := old[where][1] if where in old else None) != now:
                yield StateChange(
                    path=where, label=label, scope=request.scope, before=was, after=now, kind="changed"
                )


def _lines(state: State) -> _Lines:
    own = _("an outside agent") if state.agent else _("the assistant")
    driver = _("a person") if state.control is ControlMode.PERSON else own
    lines = {"control": (_("Driven by"), driver), "playbook": (_("Playbook version"), state.playbook)}
    lines |= _slots("slots", state.slots)
    for name, slot in state.held.items():
        lines[f"held.{name}"] = (_("%(slot)s, kept for later") % {"slot": readable(name)}, show(slot.value))
    for name, permission in state.permissions.items():
        label = _("Permission: %(name)s") % {"name": readable(name)}
        lines[f"permissions.{name}"] = (label, _("granted") if permission.granted else term("refused"))
    for request in state.requests:
        lines |= _request(request)
    if asked := state.asked:
        about = readable(asked.subject or "") if asked.kind in ("slot", "permission") else term(asked.kind)
        lines["asked"] = (_("Question asked"), about)
    if state.owed:
        owed = " ".join(describe_reason(part.reason) for part in state.owed)
        lines["owed"] = (_("Still to be told"), owed)
    return lines


def _request(request: Request) -> _Lines:
    path = f"requests.{request.scope}"
    lines = {
        path: (_("Open request"), readable(request.task)),
        f"{path}.phase": (_("Phase"), term(request.phase)),
        **_slots(f"{path}.slots", request.slots),
    }
    if request.stop:
        lines[f"{path}.stop"] = (_("Stopped because"), describe_reason(request.stop.reason))
    if request.confirmation:
        lines[f"{path}.confirmation"] = (_("Confirmation"), _("given"))
    if approval := request.approval:
        approvers = sum(vote.approve for vote in approval.votes)
        progress = f"{approval.write.what}: {term(approval.status)} ({approvers}/{approval.needed})"
        lines[f"{path}.approval"] = (_("Approval"), progress)
    if attempt := request.attempt:
        status = term(attempt.status) if attempt.started else _("not started")
        lines[f"{path}.attempt"] = (_("Write"), f"{attempt.write.what}: {status}")
    return lines


def _slots(path: str, slots: dict[str, SlotState]) -> _Lines:
    return {
        f"{path}.{name}": (
            readable(name).capitalize(),
            show(slot.value) if slot.status is SlotStatus.VALID else f"({term(slot.status)})",
        )
        for name, slot in slots.items()
    }
