"""A part that is vetoed in its fixed wording does not take an outcome with it."""

import pytest

from tests.world import ADA
from turns.core.contracts.replies import Passage, Purpose
from turns.core.validation import validate

pytestmark = pytest.mark.any_database


def refund_with_veto(world, is_vetoed):
    def strict(passage, validation_context):
        return validate(
            Passage(text="It cost $1.") if is_vetoed(passage, validation_context) else passage,
            validation_context,
        )

    chat = world.chat()
    chat.say(f"Refund $40 on W1000003, {ADA}")
    world.swap(validate=strict)
    reply = chat.say("yes")
    assert (chat.state.control_reason, world.shop.write_requests) == ("REPLY_VETOED", 1)
    assert reply.endswith("A colleague will take over from here.")
    return reply


def test_an_outcome_is_told_though_another_part_is_vetoed(world):
    reply = refund_with_veto(
        world, lambda passage, validation_context: validation_context.purpose is Purpose.OFFER
    )
    assert reply.startswith("I have refunded $40.00")


def test_a_success_whose_own_wording_is_vetoed_is_told_in_the_standard_phrase(world):
    reply = refund_with_veto(world, lambda passage, validation_context: "I have refunded" in passage.text)
    assert reply.startswith("The refund of $40.00 on order #W1000003 went through.")
