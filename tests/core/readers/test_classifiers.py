import json

import pytest

from tests.core.readers.conversations import EXAMPLES, OPENING, RETAIL, TODAY, ground
from turns.core.lint.examples import example_warnings
from turns.core.playbook.loader import parse_playbook
from turns.core.readers.default_reader import read_without_model
from turns.core.readers.interface import ReaderContext
from turns.core.readers.learned import topics

BANK = {
    "lost_card": ["I lost my card", "my card was stolen", "I cannot find my card anywhere"],
    "card_fees": ["what does the card cost", "is there a monthly card fee", "how much are your charges"],
    "branches": ["where is your nearest branch", "do you have an office in town", "branch locations"],
}


def playbook(answers=BANK, examples=("open an account", "become a customer", "sign me up")):
    task = {"label": "application", "examples": examples, "steps": [{"report": "Use the form."}]}
    answers = {name: {"examples": texts, "say": "See the leaflet."} for name, texts in answers.items()}
    document = {"format": 1, "name": "bank", "language": "en", "tasks": {"join": task}, "answers": answers}
    return parse_playbook(json.dumps(document))


def read(text, book, encoder=None):
    context = ReaderContext(text, OPENING, book, TODAY, encoder=encoder)
    extraction = read_without_model(context)
    return extraction, ground(extraction, context)


def subjects(text, book, encoder=None):
    return [signal.subject for signal in read(text, book, encoder)[1].signals]


def test_a_message_that_matches_no_example_whole_is_still_understood():
    assert subjects("so where would the closest branch be", playbook()) == ["branches"]


def test_the_encoder_understands_other_words(encoder):
    text = "somebody pinched my bank card"
    assert subjects(text, playbook(), encoder) == ["lost_card"]
    assert read(text, playbook(), encoder)[0].classification.encoder == encoder.name


@pytest.mark.parametrize("text", ["what a lovely sunset", "", "?!", "🙂", "你好吗", "word " * 2000])
def test_other_text_starts_nothing(text):
    assert not any(subjects(text, playbook()))


def test_doubt_gives_candidates_and_no_action():
    _, understanding = read("something about the card", playbook())
    assert understanding.signals == ()
    assert {each.name for each in understanding.candidates[:2]} == {"lost_card", "card_fees"}
    assert len(understanding.candidates) <= 3


def test_the_same_examples_give_the_same_reading_and_version():
    first, _ = read("is the card free", playbook())
    topics._fit.cache_clear()
    assert read("is the card free", playbook())[0] == first
    changed = playbook(BANK | {"loans": ["I need a loan"]})
    assert read("is the card free", changed)[0].classification.version != first.classification.version


def test_a_business_that_has_bookings_can_cancel_an_appointment():
    source = (EXAMPLES / "retail.yaml").read_text(encoding="utf-8")
    salon = parse_playbook(source.replace("cancel my order, cancel,", "cancel my booking, cancel,"))
    assert subjects("cancel my appointment", salon)[0] == "cancel_order"
    assert subjects("cancel my appointment", RETAIL) == [None]
    assert subjects("cancel my gym shoes", RETAIL)[0] == "cancel_order"


def test_a_playbook_with_no_topic_for_customers_scores_nothing():
    assert topics.TopicClassifier((), topics.off_topic_stock("en"), None).scores("hello") == {}


@pytest.mark.parametrize(
    ("examples", "warning"),
    [
        (["open an account"], "The task `join` has fewer than 3 examples."),
        (["open an account", "open my account", "opening accounts"], "examples of task `join` are too alike"),
        (
            ["sign me up", "join", "lost card"],
            "of answer `lost_card` has the same main words as one of task `join`",
        ),
    ],
)
def test_examples_that_are_too_few_or_too_alike_are_named(examples, warning):
    [found] = example_warnings(playbook(examples=examples))
    assert warning in found


def test_varied_examples_get_no_warning():
    assert list(example_warnings(playbook())) == list(example_warnings(RETAIL)) == []


def test_a_playbooks_own_answer_to_a_wish_for_a_person_comes_with_the_hand_over():
    book = playbook(BANK | {"staff": ["I want to talk to a human", "contact the team", "poor service"]})
    _, understanding = read("let me talk to your supervisor", book)
    assert [(each.kind, each.subject) for each in understanding.signals] == [
        ("question", "staff"),
        ("person", None),
    ]
