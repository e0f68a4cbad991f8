import pytest

from tests.guarded import Guarded, codes
from tests.help_centre import CANADA, load
from traces.replay.run import replay_one
from traces.why.build import explain
from turns.store.models import Message

PRICE = "Express shipping costs $14.95."


@pytest.fixture
def chat(world):
    load(world)
    return Guarded(world)


def test_what_the_agent_finds_becomes_facts_for_its_reply(chat):
    assert chat.say("How much is express shipping?") == ""
    assert chat.draft(PRICE) == {"value"}
    [passage] = chat.call("search_articles", question="express shipping costs").result["passages"]
    assert PRICE in passage["text"]
    assert chat.draft("Express shipping costs $12.95.") == {"value"}
    assert chat.draft(PRICE) == set()
    message = Message.objects.filter(role="assistant").order_by("number").last()
    [chain] = explain(message).sentences
    assert chain.unbroken
    assert "article" in [source.kind for source in chain.sources]
    assert [source.article for source in message.sources] == ["shipping"]
    assert replay_one(chat.id, None).divergence is None


def test_a_passage_backs_no_claim_that_something_was_done(world):
    load(world, {"refunds.md": "Your refund of $20 has been issued. Your order was cancelled."})
    chat = Guarded(world)
    assert chat.call("search_articles", question="refunds").result["passages"]
    assert "completion" in chat.draft("Your refund of $20 has been issued.")
    assert "completion" in chat.draft("Your order was cancelled.")


def test_the_agent_gets_no_staff_article(chat):
    assert chat.call("search_articles", question="goodwill refunds").result == {"passages": []}
    assert chat.call("search_articles", question="ship to Canada").result["passages"][0]["text"] == CANADA


def test_a_search_that_cannot_run_says_why(world):
    chat = Guarded(world)
    assert codes(chat.call("search_articles", question="shipping")) == ("blocked", "NO_POLICY")
    load(world)
    for arguments in ({}, {"question": 5}, {"question": "x" * 601}, {"question": "a", "audience": "staff"}):
        assert codes(chat.call("search_articles", **arguments)) == ("blocked", "INVALID_ARGUMENTS")
    chat.take_over()
    assert codes(chat.call("search_articles", question="shipping")) == ("blocked", "PERSON_IN_CONTROL")
