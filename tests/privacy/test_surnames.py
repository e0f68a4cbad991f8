"""A surname that is a common word is hidden because of what was asked, or what the conversation holds."""

import pytest

from console.demo.examples import example_source
from tests.world import ADA, SAM
from turns.core.contracts.inputs import OperatorReply
from turns.core.playbook.loader import parse_playbook
from turns.privacy.masking import text_mask_of
from turns.privacy.text_mask import TextMask
from turns.privacy.vocabulary import playbook_vocabulary, vocabulary_of
from turns.store.models import AuditEntry, Conversation


@pytest.fixture(scope="module")
def words():
    source = example_source("retail").replace("What are your first name and last name?", "And you are?")
    return playbook_vocabulary(parse_playbook(source)) | vocabulary_of(["the price of", "brown", "cook"])


@pytest.mark.parametrize(
    ("question", "answer", "masked"),
    [
        ("And you are?", "price", "•••••"),
        ("could i get ur last name", "sure, it's brown", "sure, it's •••••"),
        ("Who am I talking to? I will check.", "cook, and i want my refund", "••••, and i want my refund"),
        ("Please give me the name on the order.", "PRICE", "•••••"),
        ("The price is $5. Your surname?", "price", "•••••"),
        ("What is your name?", "i don't know", None),
        ("Your name has been changed.", "and the price?", None),
        ("What can I help with?", "a price match", None),
        ("请问您贵姓？", "查", "•"),
        ("怎么称呼您", "好的，时间", "好的，••"),
        ("请问有什么问题？", "好的，时间", None),
    ],
)
def test_the_answer_to_a_question_for_a_name(words, question, answer, masked):
    messages = [
        (False, question),
        (False, "One moment."),
        (True, answer),
        (False, "Thanks."),
        (True, "cancel"),
    ]
    mask = TextMask(words, messages=messages)
    assert (mask.mask(answer), mask.mask("cancel")) == (masked or answer, "cancel")


@pytest.mark.parametrize(
    "known",
    [
        {"personal": ["Rose Price", "查明"]},
        {"personal": ["rose.price77@example.com", "查"]},
        {"messages": [(True, "this is mrs price speaking"), (False, "查女士您好")]},
    ],
)
def test_a_name_that_the_conversation_holds_is_hidden_on_its_own_but_not_in_a_known_phrase(words, known):
    mask = TextMask(words, **known)
    assert mask.mask("it is under price. price's order. 给查的") == "it is under •••••. ••••••• order. 给•的"
    assert mask.mask("the price of it, 查询") == "the price of it, 查询"


def test_a_name_given_to_a_person_is_on_no_page_and_a_search_for_it_is_audited(world, signed_in, engineer):
    chat = world.chat()
    chat.take_over()
    chat.act(OperatorReply(text="what's your surname", by=SAM))
    chat.say("weekend")
    chat.act(OperatorReply(text="thanks, weekend", by=SAM))
    browser, turn = signed_in(engineer), chat.traces[-2].turn
    for url in (f"/conversations/{chat.id}/", "/turns/", f"/turns/{turn}/", f"/turns/{turn}/case/"):
        page = browser.get(url)
        assert (url, page.status_code, "weekend" in page.text) == (url, 200, False)

    browser.get("/turns/?q=thanks")
    assert not AuditEntry.objects.filter(act="reveal").exists()
    browser.get("/turns/?q=weekend")
    assert AuditEntry.objects.get(act="reveal").conversation == chat.id


def test_a_name_that_only_a_lookup_returned_is_hidden(world):
    world.store.orders["#W1000002"]["recipient_name"] = "Rose Weekend"
    chat = world.chat()
    chat.say(f"Where is W1000002? {ADA}")
    mask = text_mask_of(Conversation.objects.get(id=chat.id))
    assert mask.mask("it is under weekend") == "it is under •••••••"


@pytest.mark.parametrize(
    ("text", "harmless", "masked"),
    [
        ("cook", [], "••••"),
        ("Brown.", [], "•••••."),
        ("it's brown", [], "it's •••••"),
        ("查", [], "•"),
        ("brown", ["Brown"], None),
        *((text, [], None) for text in ("refund", "cancel order", "yes please", "help", "好的")),
    ],
)
def test_a_message_of_bare_words_is_hidden_unless_a_task_or_a_slot_takes_them(words, text, harmless, masked):
    assert TextMask(words, harmless=harmless, messages=[(True, text)]).mask(text) == (masked or text)


def test_a_date_of_birth_that_a_lookup_returned_is_hidden_whole_as_a_reply_words_it(world):
    world.store.orders["#W1000002"]["dob"] = "1974-05-09"
    chat = world.chat()
    chat.say(f"Where is W1000002? {ADA}")
    mask = text_mask_of(Conversation.objects.get(id=chat.id))
    assert mask.mask("on May 9, 1974") == "on •••••••••••"
