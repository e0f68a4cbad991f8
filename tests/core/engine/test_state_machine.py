import pytest

from tests.core.engine.contexts import OPEN, confirmed, context, request_of
from turns.core.contracts import events as e
from turns.core.contracts.statuses import Lifecycle, Phase
from turns.core.engine import state_machine
from turns.core.engine.decide import decide
from turns.core.engine.merge import next_version

REQUEST = request_of(context(OPEN))


@pytest.mark.parametrize("target", [Phase.EXECUTING, Phase.AWAITING_APPROVAL])
@pytest.mark.parametrize("start", [Phase.COLLECTING, Phase.CONFIRMING, Phase.STOPPED, Phase.CLOSED])
def test_a_write_or_an_approval_is_reached_only_through_checking(start, target):
    with pytest.raises(state_machine.IllegalTransitionError):
        state_machine.advance(REQUEST.replace(phase=start), 5, target)


def test_advance_emits_an_event_only_when_something_changes():
    moved = request_of(context(OPEN, *state_machine.advance(REQUEST, 2, Phase.COLLECTING)))
    assert moved.steps == ("done", "done", "in_progress", "pending", "pending", "pending")
    assert state_machine.advance(moved, 2, Phase.COLLECTING) == []


def test_closing_revokes_consent_and_names_the_step_and_reason():
    waiting = decide(confirmed("700.00")).context
    events = state_machine.close(request_of(waiting), Lifecycle.WITHDRAWN, "WITHDRAWN")
    state, [closed] = next_version(waiting.state, events)

    assert (state.requests, closed.approval, closed.confirmation) == ((), None, None)
    assert (closed.stop.step, closed.stop.reason) == (5, "WITHDRAWN")


def test_an_intent_can_be_withdrawn_until_it_starts():
    intent = decide(confirmed())
    started = intent.context.after([e.StartAttempt(scope="r1", key=intent.action.key)])

    assert state_machine.revoke_consent(request_of(intent.context), "WHY")[0].type == "withdraw_intent"
    assert [event.type for event in state_machine.revoke_consent(request_of(started), "WHY")] == [
        "cancel_retry"
    ]
