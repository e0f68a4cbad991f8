"""A message that no reader understands may still be an objection to a write that is waiting."""

import pytest

from tests.pipeline.steps import awaiting, refund, refunded
from tests.world import SAM
from turns.core.contracts.inputs import Decision
from turns.pipeline.pause import pause, resume

pytestmark = pytest.mark.any_database


@pytest.mark.parametrize(
    ("text", "paid"),
    [
        ("wait, don't", []),
        ("Hold on, that's the wrong order", []),
        ("that wasn't me, my kid typed it", []),
        ("oops I meant the other one", []),
        ("I'll take store credit instead", []),
        ("nix my refund on W1000003", []),
        ("never mind the lamp order", []),
        ("skip that one, thanks", []),
        ("hi, forget the lamp", []),
        ("$200 is more than I deserve", []),
        ("the shop sorted it for me. What is your return policy?", []),
        *[(text, [200]) for text in ("thanks", "ok", "any news?", "👍", "great, thanks for your help")],
    ],
)
def test_a_paused_write_needs_a_new_yes(world, text, paid):
    pause("issue_refund", "")
    chat = refund(world)
    chat.say("yes", text)
    resume("issue_refund")
    world.wait(seconds=10)
    assert refunded(world) == paid
    chat.say("yes")
    assert refunded(world) == [200]


@pytest.mark.parametrize(
    "text",
    [
        "lovely weather",
        "turns out it was fine after all",
        "nix my refund on W1000003",
        "thanks but drop the lamp order",
        "things can stay as they are, any news?",
        "forget the lamp order, where is W1000002?",
    ],
)
def test_other_unclear_words_must_be_read_by_the_approver(world, text):
    chat = awaiting(world)
    chat.say(text)
    assert (chat.decide(), refunded(world)) == ("MESSAGE_UNREAD", [])
    chat.act(
        Decision(approval=chat.approvals[-1].id, approve=True, by=SAM, read_through=chat.state.last_message)
    )
    assert refunded(world) == [700]


def test_reading_it_at_hand_back_does_not_clear_the_way_for_an_approval(world):
    chat = awaiting(world)
    chat.take_over()
    chat.say("wait")
    chat.hand_back()
    assert (chat.decide(), refunded(world)) == ("NOT_PENDING", [])
    assert "Shall I refund $700.00" in chat.replies[-1]
