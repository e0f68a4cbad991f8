"""Who drives: the assistant, or a person."""

from turns.core.contracts import events as e
from turns.core.contracts.state import State
from turns.core.contracts.statuses import ControlMode
from turns.core.engine import state_machine
from turns.core.engine.parts import phrase
from turns.core.playbook.model import Playbook


def hand_over(state: State, playbook: Playbook, reason: str, evidence: str | None = None) -> list[e.Event]:
    """The assistant gives the conversation up, and owes the customer a word about that."""
    if state.control is ControlMode.PERSON:
        return []
    meant = reason in ("PERSON_REQUESTED", "ASSISTANT_PAUSED", "PLAYBOOK_REPLACED", "NEEDS_A_PERSON")
    name = "hand_over" if meant else "hand_over_stuck"
    notice = phrase(playbook, name, reason=reason, evidence=(evidence,) if evidence else ())
    return [*take_over(state, reason, evidence), e.Owe(part=notice)]


def take_over(state: State, reason: str, evidence: str | None = None) -> list[e.Event]:
    # The person may now do the thing by hand, so a yes that no colleague is reviewing must not fire later.
    unreviewed = (request for request in state.requests if request.approval is None)
    lapses = [event for request in unreviewed for event in state_machine.lapse(request, reason)]
    return [*lapses, e.ChangeControl(mode=ControlMode.PERSON, reason=reason, evidence=evidence)]


def lapse_all(state: State, reason: str) -> list[e.Event]:
    return [event for request in state.requests for event in state_machine.lapse(request, reason)]


def hand_back(state: State, evidence: str) -> list[e.Event]:
    retried = [
        e.Resume(scope=request.scope) for request in state.requests if state_machine.is_halted(request)
    ]
    return [e.ChangeControl(mode=ControlMode.ASSISTANT, reason="HANDED_BACK", evidence=evidence), *retried]


def resume_assistant(state: State, evidence: str) -> list[e.Event]:
    return hand_back(state, evidence) if state.control is ControlMode.PERSON else []
