import pytest

from tests.world import ADA


@pytest.mark.parametrize(
    ("words", "tasks"),
    [
        ("Refund $10 on W1000002 and cancel W1000002", ["refund", "cancel_order"]),
        ("Cancel W1000002 and refund $10 on W1000002", ["cancel_order", "refund"]),
        ("Cancel W1000002 and refund my $89.50", ["cancel_order"]),
    ],
)
def test_a_refund_is_part_of_a_cancellation_unless_it_is_asked_for_apart(world, words, tasks):
    chat = world.chat()
    chat.say(f"{words}. {ADA}")
    assert [request.task for request in chat.requests] == tasks
    assert {request.slots["order_id"].value for request in chat.requests} == {"#W1000002"}
