"""What a person can do with a conversation: drive it, start a task for the customer, or close one."""

from turns.contracts import events as e
from turns.contracts.evidence import Act
from turns.contracts.inputs import Change, CloseRequest, ControlChange, OperatorReply, Refusal, StartTask
from turns.contracts.state import State
from turns.contracts.vocabulary import ControlMode, Lifecycle
from turns.engine import control, machine
from turns.engine.corrections import cannot_start, typed_changes
from turns.engine.moves import Intake, refuse
from turns.engine.situation import Situation


def drive(state: State, act: ControlChange | OperatorReply, evidence: str) -> Intake:
    if act.kind == "take_over":
        return Intake(control.take_over(state, "TAKEN_OVER", evidence), [Act(kind="control", id=evidence)])
    if state.control is not ControlMode.PERSON:
        return refuse(
            "ASSISTANT_IN_CONTROL", "The assistant is driving this conversation; take it over first."
        )
    if act.kind == "hand_back":
        return Intake(control.hand_back(state, evidence), [Act(kind="control", id=evidence)])
    return Intake()


def hand_over_outdated(situation: Situation, new_playbook: str, evidence: str) -> Intake:
    """Nothing more goes out on consent that was given under the replaced version."""
    state, reason = situation.state, "PLAYBOOK_REPLACED"
    if not state.requests or state.playbook == new_playbook:
        return refuse("NOT_OPEN", "This request is no longer open.")
    lapsed = control.lapse_all(state, reason)
    handed = control.hand_over(situation.after(lapsed).state, situation.playbook, reason, evidence)
    return Intake([*lapsed, *handed], [Act(kind="control", id=evidence)])


def start_task(situation: Situation, start: StartTask, evidence: str) -> Intake:
    """The assistant takes it from here, since only the customer's own yes to its summary confirms it."""
    state, playbook = situation.state, situation.playbook
    if refusal := cannot_start(state, playbook, start.task):
        return Intake(refusal=refusal)
    scope = f"r{state.opened + 1}"
    opened = e.Open(
        scope=scope, task=start.task, steps=len(playbook.plans[start.task]), evidence=evidence, by=start.by.id
    )
    given = (
        Change(scope=scope, slot=slot, value=value)
        for slot, value in start.values.items()
        if value is not None
    )
    changes = typed_changes(situation.after([opened]), given)
    if isinstance(changes, Refusal):
        return Intake(refusal=changes)
    entered = (
        e.Enter(scope=c.scope, slot=c.slot, value=c.value, evidence=evidence, by=start.by.id) for c in changes
    )
    return Intake(
        [*control.resume_assistant(state, evidence), opened, *entered], [Act(kind="start_task", id=evidence)]
    )


def close_request(state: State, close: CloseRequest, evidence: str) -> Intake:
    request = state.request(close.scope)
    if request is None:
        return refuse("NOT_OPEN", "This request is no longer open.")
    if machine.is_sent(request):
        return refuse("WRITE_STARTED", "Its write has started, so it stays open until the outcome is known.")
    events = machine.close(request, Lifecycle.HANDLED_ELSEWHERE, "HANDLED_ELSEWHERE", evidence=evidence)
    return Intake(events, [Act(kind="close_request", id=evidence)])
