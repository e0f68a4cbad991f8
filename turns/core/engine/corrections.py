"""Turn a supervisor's changes into `correct` events, type-checked like a customer's values."""

from collections.abc import Iterable, Iterator

from turns.core.contracts import events as e
from turns.core.contracts.inputs import Change, Correction, Refusal
from turns.core.contracts.state import State
from turns.core.contracts.statuses import Lifecycle
from turns.core.engine import state_machine
from turns.core.engine.context import TurnContext
from turns.core.engine.invariants import MAX_OPEN_REQUESTS
from turns.core.picks.staff_entry import entered_pick
from turns.core.playbook.model import Playbook
from turns.core.playbook.slot_values import BadValue, parse_value
from turns.core.reasons.general import GeneralReason
from turns.core.reasons.inputs import InputReason

STALE = "STALE_VERSION"


def correct(context: TurnContext, correction: Correction, evidence: str) -> list[e.Event] | Refusal:
    version = context.state.version
    if correction.base_version != version:
        return Refusal(code=STALE, why=InputReason.STALE_VERSION(now=version, base=correction.base_version))
    changes = typed_changes(context, correction.changes)
    if isinstance(changes, Refusal):
        return changes
    if refusal := _check_other_changes(context, correction):
        return refusal
    signed = {"evidence": evidence, "by": correction.by.id}
    return [
        *(
            e.Correct(
                scope=c.scope, slot=c.slot, value=c.value, declined=c.declined and c.value is None, **signed
            )
            for c in (*changes, *_for_compensations(context, changes))
        ),
        *(
            e.CorrectPermission(permission=name, granted=granted, **signed)
            for name, granted in correction.permissions.items()
        ),
        *_correct_requests(context, correction, evidence),
    ]


def _for_compensations(context: TurnContext, changes: list[Change]) -> Iterator[Change]:
    """An open compensation began with a copy of its request's values, which must follow them."""
    given = {(change.scope, change.slot) for change in changes}
    for request in context.state.requests:
        if request.repairs is None or request.repairs.scope is None or state_machine.is_sent(request):
            continue
        for change in changes:
            is_copied = change.slot in context.playbook.task_slots[request.task]
            if (
                is_copied
                and change.scope == request.repairs.scope
                and (request.scope, change.slot) not in given
            ):
                yield change.replace(scope=request.scope)


def cannot_start(state: State, playbook: Playbook, task: str, closing: int = 0) -> Refusal | None:
    if task not in playbook.offered_tasks:
        return _invalid(InputReason.NO_SUCH_TASK(task=task, tasks=", ".join(playbook.offered_tasks)))
    return too_many_requests(state, closing)


def too_many_requests(state: State, closing: int = 0) -> Refusal | None:
    if len(state.requests) - closing < MAX_OPEN_REQUESTS:
        return None
    return Refusal(code="TOO_MANY_REQUESTS", why=InputReason.TOO_MANY_REQUESTS(count=MAX_OPEN_REQUESTS))


def _invalid(why: str) -> Refusal:
    return Refusal(code="INVALID_CHANGE", why=why)


def _check_other_changes(context: TurnContext, correction: Correction) -> Refusal | None:
    state, playbook = context.state, context.playbook
    for name in correction.permissions:
        if name not in playbook.permissions:
            return _invalid(InputReason.NO_SUCH_PERMISSION(name=name))
    for scope in (*correction.unconfirm, *correction.close):
        if (request := state.request(scope)) is None or state_machine.is_sent(request):
            return _invalid(InputReason.REQUEST_LOCKED(scope=scope))
    return (
        cannot_start(state, playbook, correction.start, len(set(correction.close)))
        if correction.start
        else None
    )


def _correct_requests(context: TurnContext, correction: Correction, evidence: str) -> Iterator[e.Event]:
    state, by = context.state, correction.by.id
    for request in state.requests:
        if request.scope in correction.close:
            yield e.CorrectRequest(scope=request.scope, change="close", evidence=evidence, by=by)
            yield from state_machine.close(request, Lifecycle.WITHDRAWN, "MISREAD", evidence=evidence)
        elif request.scope in correction.unconfirm:
            yield e.CorrectRequest(scope=request.scope, change="unconfirm", evidence=evidence, by=by)
            yield from state_machine.revoke_consent(request, "CONFIRMATION_WITHDRAWN")
    if task := correction.start:
        scope = state.next_scope
        yield e.Open(scope=scope, task=task, steps=len(context.playbook.plans[task]), evidence=evidence)
        yield e.CorrectRequest(scope=scope, change="start", evidence=evidence, by=by)


def typed_changes(context: TurnContext, changes: Iterable[Change]) -> list[Change] | Refusal:
    """Parse values entered by staff, and give each the scope that owns its slot."""
    typed = []
    for change in changes:
        if why := _scope_error(context, change):
            return _invalid(why)
        slot, value = context.playbook.slots[change.slot], change.value
        try:
            value = None if value is None else parse_value(slot, value, context.playbook, context.today)
            if value is not None and slot.type == "pick":
                request = context.state.request(change.scope)
                value = entered_pick(context.playbook, request, change.slot, change.value, value)
        except BadValue as bad:
            return _invalid(GeneralReason.ABOUT(subject=change.slot, why=bad))
        typed.append(change.replace(value=value, scope=change.scope if slot.scope == "request" else None))
    return typed


def _scope_error(context: TurnContext, change: Change) -> str | None:
    playbook, name = context.playbook, change.slot
    if name not in playbook.slots:
        return InputReason.NO_SUCH_SLOT(slot=name, slots=", ".join(playbook.slots))
    if playbook.slots[name].scope == "conversation":
        return None
    if change.scope is None:
        return InputReason.SCOPE_NEEDED(slot=name)
    request = context.state.request(change.scope)
    if request is None:
        return (
            None if context.state.has_closed(change.scope) else InputReason.NO_SUCH_SCOPE(scope=change.scope)
        )
    if name not in playbook.task_slots[request.task]:
        return InputReason.SLOT_NOT_IN_REQUEST(scope=change.scope, task=request.task, slot=name)
    if state_machine.is_sent(request):
        return InputReason.VALUES_LOCKED(scope=change.scope)
    return None
