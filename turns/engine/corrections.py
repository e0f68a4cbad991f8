"""A supervisor's changes become `correct` events, under the same types as the customer's own words."""

from collections.abc import Iterable

from turns.contracts import events as e
from turns.contracts.inputs import Change, Correction, Refusal
from turns.engine import machine
from turns.engine.situation import Situation
from turns.playbook.slot_values import BadValue, parse_value

STALE = "STALE_VERSION"


def correct(situation: Situation, correction: Correction, evidence: str) -> list[e.Event] | Refusal:
    version = situation.state.version
    if correction.base_version != version:
        return Refusal(
            code=STALE, why=f"The conversation is at version {version}, not {correction.base_version}."
        )
    changes = typed_changes(situation, correction.changes)
    if isinstance(changes, Refusal):
        return changes
    by = correction.by.id
    return [e.Correct(scope=c.scope, slot=c.slot, value=c.value, evidence=evidence, by=by) for c in changes]


def typed_changes(situation: Situation, changes: Iterable[Change]) -> list[Change] | Refusal:
    """A person's values in canonical form, each under the scope that owns its slot."""
    typed = []
    for change in changes:
        if why := _misplaced(situation, change):
            return Refusal(code="INVALID_CHANGE", why=why)
        slot, value = situation.playbook.slots[change.slot], change.value
        try:
            value = None if value is None else parse_value(slot, value, situation.playbook, situation.today)
        except BadValue as bad:
            return Refusal(code="INVALID_CHANGE", why=f"{change.slot}: {bad}")
        typed.append(change.replace(value=value, scope=change.scope if slot.scope == "request" else None))
    return typed


def _misplaced(situation: Situation, change: Change) -> str | None:
    playbook, name = situation.playbook, change.slot
    if name not in playbook.slots:
        return f"There is no slot {name}. The slots are: {', '.join(playbook.slots)}."
    if playbook.slots[name].scope == "conversation":
        return None
    if change.scope is None:
        return f"{name} belongs to a request: give that request's scope."
    request = situation.state.request(change.scope)
    if request is None:
        return f"No open request has the scope {change.scope}. A closed request stays as it ended."
    if name not in playbook.task_slots[request.task]:
        return f"Request {change.scope} ({request.task}) has no slot {name}."
    if machine.is_sent(request):
        return f"The write of request {change.scope} has started, so its values can no longer change."
    return None
