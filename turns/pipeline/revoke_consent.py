"""Stop requests whose consent is no longer valid, ahead of any waiting input."""

from collections.abc import Collection
from datetime import datetime

from turns.core.contracts import events as e
from turns.core.contracts.statuses import ControlMode
from turns.core.contracts.trace import Result, Stages
from turns.core.engine import state_machine
from turns.core.engine.parts import phrase
from turns.pipeline.version import WARRANT_VERSION
from turns.store.commit import Commit, commit
from turns.store.models import Conversation
from turns.store.playbooks import playbook_of


def revoke_and_hand_over(
    conversation: Conversation,
    scopes: Collection[str],
    reason: str,
    why: str,
    turn: str,
    now: datetime,
) -> None:
    """Revoke these requests' consent and hand over to staff. Call it inside `locked`.

    This is its own commit, like a write's start: as an input it would queue behind the confirmation or
    approval that it must stop. The next input's reply says that a colleague takes over, and no more.
    """
    state = conversation.state
    stopped = (request for request in state.requests if request.scope in scopes)
    events = [event for request in stopped for event in state_machine.revoke_consent(request, reason)]
    if state.control is not ControlMode.PERSON:
        events.append(e.ChangeControl(mode=ControlMode.PERSON, reason=reason, evidence=None))
        events.append(e.QueuePart(part=phrase(playbook_of(state.playbook), "hand_over_stuck", reason=reason)))
    if events:
        stages = Stages(
            warrant=WARRANT_VERSION, playbook=state.playbook, error=why, intake_events=len(events)
        )
        commit(conversation, Commit(state, turn, None, Result.PARKED, stages, tuple(events)), now)
