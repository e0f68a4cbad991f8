import pytest
from django.urls import reverse

from tests.traces import scenarios

pytestmark = pytest.mark.any_database


def turn_page(client, chat, index):
    return client.get(reverse("traces:turn", args=[scenarios.turns_of(chat)[index]])).text


def test_a_lowered_amount_shows_both_amounts_and_the_editors_vote(world, signed_in, support):
    chat, client = scenarios.lowered(world), signed_in(support)
    message, chain = scenarios.chain_of(chat, "I have refunded $600.00")

    why = client.get(reverse("traces:why", args=[message.id, chain.index])).text
    assert chain.unbroken
    assert "sam changed the amount from $700.00 to $600.00. Lowering the amount counts as their" in why
    assert "Only the lid" in why
    turn = turn_page(client, chat, -2)
    for shown in (
        "sam edited the action",
        "<del>700.00</del>",
        "<ins>600.00</ins>",
        "sam lowered the amount",
    ):
        assert shown in turn


def test_a_value_that_staff_entered_is_not_attributed_to_the_customer(world):
    _, chain = scenarios.chain_of(scenarios.started_by_staff(world), "I have refunded $20.00")

    amount = next(claim for claim in chain.claims if claim.quote == "$20.00")
    assert [pointer.kind for pointer in amount.rests_on] == ["entry"]


def test_a_request_closed_by_hand_says_so_with_its_note(world, signed_in, support):
    page = turn_page(signed_in(support), scenarios.asked_and_closed(world), -1)

    assert "ended as handled elsewhere. A person dealt with it outside Warrant." in page
    assert "Refunded at the till" in page
