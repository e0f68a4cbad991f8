import pytest

from console.demo.examples import example_source
from tests.world import ADA
from turns.core.contracts.inputs import Identification

BEN = "ben.ortiz@example.com"


def sign_in(chat, **values):
    return chat.act(Identification(values=values, voucher="the shop's site"))


@pytest.fixture
def strict(world):
    world.load(
        example_source("retail").replace(
            "write: issue_refund\n", "write: issue_refund\n        identity: vouched\n"
        )
    )


def test_a_vouched_identity_is_not_asked_for(world):
    chat = world.chat()
    assert sign_in(chat, email="Ada.Park@example.com") is None
    assert chat.replies == []
    assert "shows as" in chat.say("where is my order W1000001?")


def test_signing_in_answers_the_open_question(world):
    chat = world.chat()
    assert "e-mail" in chat.say("where is my order W1000001?")
    sign_in(chat, email=ADA)
    assert "shows as" in chat.replies[-1]


def test_typing_cannot_replace_it(world):
    chat = world.chat()
    sign_in(chat, email=ADA)
    assert "signed in with" in chat.say(f"where is my order? I am {BEN}")
    assert chat.state.slots["email"].value == ADA


def test_an_unknown_vouched_account_ends_the_request_and_frees_nothing(world):
    chat = world.chat()
    sign_in(chat, email="nobody@example.com")
    assert "can't find an account" in chat.say("where is my order W1000001?")
    chat.say(ADA)
    assert chat.state.slots["email"].value == "nobody@example.com"
    assert chat.requests[0].lifecycle == "refused"


def test_it_replaces_what_was_typed_and_the_consent_that_rested_on_that(world):
    chat = world.chat()
    chat.say(f"cancel W1000001, I'm {ADA}", "by mistake", "yes")
    sign_in(chat, email="nobody@example.com")
    assert [approval.status for approval in chat.approvals] == ["superseded"]


@pytest.mark.parametrize(
    ("values", "refusal"),
    [
        ({"email": ADA}, None),
        ({"email": BEN}, "ANOTHER_IDENTITY"),
        ({"email": "ada"}, "INVALID_IDENTITY"),
        ({"order_id": "W1000001"}, "INVALID_IDENTITY"),
        ({}, "INVALID_IDENTITY"),
    ],
)
def test_a_conversation_keeps_its_first_identity(world, values, refusal):
    chat = world.chat()
    sign_in(chat, email=ADA)
    assert sign_in(chat, **values) == refusal
    assert chat.state.slots["email"].value == ADA


def test_a_write_that_needs_vouching_refuses_a_typed_identity_before_any_lookup(world, strict):
    chat = world.chat()
    assert "unless you are signed in" in chat.say(f"refund $5 on W1000003, I'm {ADA}")
    assert chat.requests[0].stop.reason == "SIGN_IN_FIRST"
    assert not chat.requests[0].readings


def test_it_goes_ahead_for_a_vouched_one(world, strict):
    chat = world.chat()
    sign_in(chat, email=ADA)
    assert "I have refunded $5.00" in chat.say("refund $5 on W1000003", "yes")


def test_a_corrected_identity_is_no_longer_the_channels(world, strict):
    chat = world.chat()
    sign_in(chat, email=ADA)
    chat.say("refund $5 on W1000003")
    chat.correct("email", BEN)
    assert chat.requests[0].stop.reason == "SIGN_IN_FIRST"
