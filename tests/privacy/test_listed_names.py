"""A common word that is also a name is hidden unless its neighbours show an ordinary use."""

import re

import pytest

from console.demo.examples import example_source
from tests.world import ADA
from traces.cases.export import make_case
from turns.core.playbook.loader import parse_playbook
from turns.privacy.record_mask import RecordMask
from turns.privacy.text_mask import TextMask
from turns.privacy.vocabulary import playbook_vocabulary, vocabulary_of
from turns.store.models import AuditEntry


@pytest.fixture(scope="module")
def words():
    # With pairs that a name also forms, and a task example that holds a name.
    source = example_source("retail").replace("examples: [", "examples: [price match, ", 1)
    written = vocabulary_of(
        ["for price, price is, to mark, it is under way, under warranty, you miss, SEA, 成功"]
    )
    vocabulary = playbook_vocabulary(parse_playbook(source)) | written
    assert "price match" in vocabulary.commands
    return vocabulary


@pytest.mark.parametrize(
    "marked",
    [
        "the order is under [price]",
        "it is under the name [price]",
        "[price]",
        "it was for [price]",
        "[price] is not home",
        "[PRICE] NEVER GOT IT",
        "send it to [mark]",
        "check [field]'s order",
        "that was [prices] order",
        "thanks for waiting [key], i have it now",
        "order W1000002 / [money] / thanks",
        "me and [long] both ordered one",
        "the [price] family",
        "we are the [prices]",
        "it is under [parcel]",
        "[an] is my family name",
        "the name on the card is [he]",
        "it is for [oh]",
        "please put [do] in the order",
        "customer [to] needs help",
        "it is for linh [to]",
        "hello [will], i have it now",
        "please tell [will] it is on the way",
        "it is for me and [may]",
        "[方便]是我的名字",
        "[方便]您好",
        "[王发]的订单",
        "给[张成功]的",
        "收件人是[方便]",
        "给[老查]的",
        "[都敏]的订单",
    ],
)
def test_a_name_is_hidden_wherever_it_stands(words, marked):
    text = re.sub(r"[\[\]]", "", marked)
    start, end = marked.index("["), marked.index("]") - 1
    assert TextMask(words, messages=[(True, text)]).mask(text)[start:end] == "•" * (end - start)


@pytest.mark.parametrize(
    "text",
    [
        "what is the price of it",
        "i want my money back, how long will it take",
        "can you check my order and call me",
        "put it on a gift card",
        "it took 3 weeks and there was a $5 fee",
        "it is under way, and under warranty",
        "a price match for you",
        "ok, fine",
        "it will come, and that may be too late",
        "did you miss an order",
        "from SEA",
        '{"price": 4, "paid": true}',
        "别退款，都不要了",
    ],
)
def test_an_ordinary_use_is_shown(words, text):
    assert TextMask(words, messages=[(True, text)]).mask(text) == text


def test_a_choice_that_the_customer_made_is_shown_unless_it_is_announced_as_a_name(words):
    mask = TextMask(words, harmless=["large"])
    assert mask.mask("make it large. it is under large") == "make it large. it is under •••••"


def test_a_word_of_a_help_answer_is_shown_there_and_hidden_elsewhere(words):
    mask = TextMask(words, harmless=["Hello. Ask mark about price. It is free."])
    assert mask.mask("Ask mark about price. left with price, or mark") == (
        "Ask mark about price. left with •••••, or ••••"
    )


def test_a_field_that_may_name_a_person_holds_no_status(words):
    record = RecordMask(TextMask(words)).mask('{"result":{"customer":"Price","name":"day","status":"New"}}')
    assert record == '{"result":{"customer":"•••••","name":"•••","status":"New"}}'


def test_a_case_hides_a_name_in_a_record_although_the_customer_used_the_word(world):
    world.store.orders["#W1000002"]["signed_by"] = "best"
    chat = world.chat()
    chat.say("is that the best you can do?", f"Where is W1000002? {ADA}")
    source = make_case(chat.id, chat.traces[-1].turn).source
    assert ("the best you" in source, "signed_by: " in source, "signed_by: best" in source) == (
        True,
        True,
        False,
    )


def test_one_word_shows_as_a_status_but_not_as_a_quote_of_a_name_a_comment_or_an_unread_field(words):
    record = '{"quote":"price","comment":"Long","result":{"status":"held","left_with":"long"}}'
    assert RecordMask(TextMask(words, messages=[(True, "it is under price")])).mask(record) == (
        '{"quote":"•••••","comment":"••••","result":{"status":"held","left_with":"••••"}}'
    )
    assert TextMask(words, messages=[(True, "what is the price")]).mask("price") == "price"


def test_the_name_is_on_no_page_and_in_no_case_although_a_lookup_has_a_field_of_that_name(
    world, signed_in, engineer
):
    world.store.orders["#W1000002"] |= {
        "remark": "left with price",
        "reason": "it is with price",
        "left_with": "price",
    }
    chat = world.chat()
    chat.say(f"Where is W1000002? it should be with price by now. {ADA}")
    browser, turn = signed_in(engineer), chat.traces[-1].turn
    for url in (f"/conversations/{chat.id}/", "/turns/", f"/turns/{turn}/?open=all", f"/turns/{turn}/case/"):
        page = browser.get(url)
        assert (url, page.status_code, re.findall("with:? price", page.text)) == (url, 200, [])
    case = make_case(chat.id, turn)
    assert (case.result.passed, "by now" in case.source, "price: " in case.source) == (True, True, True)


@pytest.mark.parametrize(
    ("message", "query", "is_audited"),
    [
        ("it was left with price", "price", True),
        ("it was left with price", "prices", True),
        ("it was signed for by weeks", "week", True),
        ("收件人是方便", "方便，", True),
        ("it was left with price", "left", False),
        ("what is the price", "price", False),
    ],
)
def test_a_search_is_audited_if_it_matches_a_hidden_word(
    world, signed_in, engineer, message, query, is_audited
):
    chat = world.chat()
    chat.say(message)
    assert chat.traces[-1].turn in signed_in(engineer).get("/turns/", {"q": query}).text
    assert AuditEntry.objects.filter(act="reveal", conversation=chat.id).exists() == is_audited
