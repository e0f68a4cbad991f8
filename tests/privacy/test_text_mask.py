import json

import pytest

from console.demo.examples import example_source
from turns.core.playbook.loader import parse_playbook
from turns.privacy.record_mask import RecordMask
from turns.privacy.text_mask import TextMask
from turns.privacy.vocabulary import common_vocabulary, playbook_vocabulary, vocabulary_of


@pytest.fixture(scope="module")
def retail():
    return playbook_vocabulary(parse_playbook(example_source("retail")))


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("My name is Zelda Quimby, zip 73301", "My name is ••••••••••••, zip •••••"),
        ("my name is will price", "my name is ••••••••••"),
        ("It is for my husband Will Price", "It is for my husband •••• •••••"),
        ("Will Price asked. Will you help?", "•••• ••••• asked. Will you help?"),
        ("it was for will price, not me", "it was for •••• •••••, not me"),
        ("SEND IT TO MAY GOOD", "SEND IT TO ••• ••••"),
        ("give it to will", "give it to ••••"),
        ("maria small has it", "••••• ••••• has it"),
        ("this is friday little", "this is •••••• ••••••"),
        ("hi, this is price again", "hi, this is ••••• again"),
        ("small here, last name case", "••••• here, last name ••••"),
        ("it is for mrs.price", "it is for •••.•••••"),
        ("免贵姓查", "••••"),
        ("yes, this is correct, i am waiting", None),
        ("i will check, and will you tell me when it may be here", None),
        ("I live at 34 Sample Avenue", "I live at ••••••••••••••••"),
        ("it's 7 3 3 0 1", "it's •••••••••"),
        ("seven three three zero one", "•" * 26),
        ("user carla_reyes_1003, passport E12345678", "user ••••••••••••••••, •••••••• •••••••••"),
        ("Привет ⓐⓓⓐ 1974-05-09", "•••••• ••• ••••••••••"),
        ("我叫王小明，想退款", "我叫•••，想退款"),
        ("我的微信是 hidden_wx77，电话 136/1234/5678", "我的微信是 •••••••••••，电话 •••/••••/••••"),
        ("Refund $1,200.50 on order #W1000001 please", None),
        ("No, I don't want that. Cancel it 👍", None),
        ('  File "/app/reader.py", line 12, in read\n    raise ValueError(text)\nValueError', None),
    ],
)
def test_only_words_known_to_be_harmless_are_shown(retail, text, masked):
    assert TextMask(retail).mask(text) == (masked or text)


def test_a_harmless_value_is_shown_however_it_is_written_unless_it_is_personal_too(retail):
    assert TextMask(retail, ["12"], ["1200.00", "12"]).mask("1,200 or 12 or 13") == "1,200 or •• or ••"


def masked(retail, record, personal=()):
    return json.loads(RecordMask(TextMask(retail, personal)).mask(json.dumps(record)))


def test_a_tools_result_shows_the_fields_that_decisions_rest_on(retail):
    result = {"status": "pending", "order_id": "#W1000001", "price": 640, "paid": True}
    private = {"salary": 83417, "spouse": "Will", "address": {"city": "Orange", "zip": 94110}}
    assert masked(retail, {"result": result | private})["result"] == result | {
        "salary": "•••••",
        "spouse": "••••",
        "address": {"city": "••••••", "zip": "•••••"},
    }


def test_a_value_is_hidden_under_any_name_in_a_path_as_a_key_and_in_a_field_added_later(retail):
    record = {
        "arguments": {"id": "zelda@example.com", "code": {"id": "Zelda"}},
        "request": "GET /at/8%20Zelda%20Road",
        "result": {"zelda_quimby": {"id": 1}, "Zelda": 2},
        "options": [{"id": "zelda_1", "label": "Zelda"}],
        "attachments": [{"name": "zelda.png"}],
    }
    assert "zelda" not in str(masked(retail, record)).lower()


def test_a_personal_value_leaves_the_record_around_it_whole(retail):
    record = {"status": "valid", "value": "valid", "expires_at": "2026-12-02T15:12:00Z", "text": "12, $120"}
    assert masked(retail, record, ["valid", "12"]) == record | {"value": "•••••", "text": "••, $120"}


def test_a_name_stays_hidden_although_the_playbook_uses_each_of_its_words():
    garden = common_vocabulary() | vocabulary_of(["a young rose", "on the hill", "Mark your calendar"])
    shown = TextMask(garden).mask("it is rose hill, or mark young. mark your calendar")
    assert shown == "it is •••• ••••, or •••• •••••. mark your calendar"
