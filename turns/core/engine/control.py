"""Switch control of a conversation between the assistant and staff."""

from turns.core.contracts import events as e
from turns.core.contracts.state import State
from turns.core.contracts.statuses import ControlMode
from turns.core.engine import state_machine
from turns.core.engine.parts import phrase
from turns.core.playbook.model import Playbook

# For any other reason, the notice apologises.
_INTENDED = ("PERSON_REQUESTED", "ASSISTANT_PAUSED", "PLAYBOOK_REPLACED", "NEEDS_A_PERSON", "AGENT_ASKED")


def hand_over(state: State, playbook: Playbook, reason: str, evidence: str | None = None) -> list[e.Event]:
    """Give control to staff, and queue a notice for the customer."""
    if state.control is ControlMode.PERSON:
        return []
    name = "hand_over" if reason in _INTENDED else "hand_over_stuck"
    notice = phrase(playbook, name, reason=reason, evidence=(evidence,) if evidence else ())
    return [*take_over(state, reason, evidence), e.QueuePart(part=notice)]


def take_over(state: State, reason: str, evidence: str | None = None) -> list[e.Event]:
    # Staff may now do the action by hand, so revoke confirmations that have no approval under review.
    unreviewed = (r for r in state.requests if not (r.approval or (r.attempt and r.attempt.approval)))
    revoked = [event for request in unreviewed for event in state_machine.revoke_consent(request, reason)]
    return [*revoked, e.ChangeControl(mode=ControlMode.PERSON, reason=reason, evidence=evidence)]


def revoke_all_consent(state: State, reason: str) -> list[e.Event]:
    return [event for request in state.requests for event in state_machine.revoke_consent(request, reason)]


def hand_back(state: State, evidence: str) -> list[e.Event]:
    retried = [
        e.Resume(scope=request.scope) for request in state.requests if state_machine.is_halted(request)
    ]
    # A change of control drops acknowledgements, but this one explains the summary that comes next.
    edits = [e.QueuePart(part=p) for p in state.owed if p.reason == "EDITED" and state.request(p.scope)]
    handed = e.ChangeControl(mode=ControlMode.ASSISTANT, reason="HANDED_BACK", evidence=evidence)
    return [handed, *edits, *retried]


def resume_assistant(state: State, evidence: str) -> list[e.Event]:
    return hand_back(state, evidence) if state.control is ControlMode.PERSON else []
