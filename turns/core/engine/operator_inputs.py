"""Staff inputs: take over, hand back, start a task for the customer, or close a request."""

from turns.core.contracts import events as e
from turns.core.contracts.evidence import InputEvidence
from turns.core.contracts.inputs import Change, CloseRequest, ControlChange, OperatorReply, Refusal, StartTask
from turns.core.contracts.state import State
from turns.core.contracts.statuses import ControlMode, Lifecycle
from turns.core.engine import control, state_machine
from turns.core.engine.context import TurnContext
from turns.core.engine.corrections import cannot_start, typed_changes
from turns.core.engine.moves import InputEvents, refuse
from turns.core.reasons.inputs import InputReason


def change_control(state: State, act: ControlChange | OperatorReply, evidence: str) -> InputEvents:
    if act.kind == "take_over":
        return InputEvents(
            control.take_over(state, "TAKEN_OVER", evidence), [InputEvidence(kind="control", id=evidence)]
        )
    if state.control is not ControlMode.PERSON:
        return refuse("ASSISTANT_IN_CONTROL", InputReason.ASSISTANT_IN_CONTROL())
    if act.kind == "hand_back":
        return InputEvents(control.hand_back(state, evidence), [InputEvidence(kind="control", id=evidence)])
    return InputEvents()


def hand_over_outdated(context: TurnContext, new_playbook: str, evidence: str) -> InputEvents:
    """Hand over, and revoke all consent given under the replaced playbook version."""
    state, reason = context.state, "PLAYBOOK_REPLACED"
    if not state.requests or state.playbook == new_playbook:
        return refuse("NOT_OPEN", InputReason.REQUEST_NOT_OPEN())
    revoked = control.revoke_all_consent(state, reason)
    handed = control.hand_over(context.after(revoked).state, context.playbook, reason, evidence)
    return InputEvents([*revoked, *handed], [InputEvidence(kind="control", id=evidence)])


def start_task(context: TurnContext, start: StartTask, evidence: str) -> InputEvents:
    """The assistant resumes control, because only the customer can confirm the task's summary."""
    state, playbook = context.state, context.playbook
    if refusal := cannot_start(state, playbook, start.task):
        return InputEvents(refusal=refusal)
    scope = state.next_scope
    opened = e.Open(
        scope=scope, task=start.task, steps=len(playbook.plans[start.task]), evidence=evidence, by=start.by.id
    )
    given = (
        Change(scope=scope, slot=slot, value=value)
        for slot, value in start.values.items()
        if value is not None
    )
    changes = typed_changes(context.after([opened]), given)
    if isinstance(changes, Refusal):
        return InputEvents(refusal=changes)
    entered = (
        e.Enter(scope=c.scope, slot=c.slot, value=c.value, evidence=evidence, by=start.by.id) for c in changes
    )
    return InputEvents(
        [*control.resume_assistant(state, evidence), opened, *entered],
        [InputEvidence(kind="start_task", id=evidence)],
    )


def close_request(state: State, close: CloseRequest, evidence: str) -> InputEvents:
    request = state.request(close.scope)
    if request is None:
        return refuse("NOT_OPEN", InputReason.REQUEST_NOT_OPEN())
    if state_machine.is_sent(request):
        return refuse("WRITE_STARTED", InputReason.WRITE_STARTED())
    events = state_machine.close(request, Lifecycle.HANDLED_ELSEWHERE, "HANDLED_ELSEWHERE", evidence=evidence)
    return InputEvents(events, [InputEvidence(kind="close_request", id=evidence)])
