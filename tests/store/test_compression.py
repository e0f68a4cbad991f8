from base64 import b64decode

import pytest
from django.core.exceptions import FieldError
from django.db import connection

from tests.pipeline.steps import refund
from turns.store.models import Trace
from turns.store.models.compressed import pack, unpack


@pytest.mark.parametrize("text", ["", "{}", "退款 🙂 \\u0000", "long " * 50_000], ids=len)
def test_any_text_comes_back_as_it_was(text):
    assert unpack(pack(text)) == text


def test_a_value_packed_by_the_first_release_is_still_read():
    stored = b64decode("aL9VSDc1I6GX8LKh4dmafUq1ANZBEz4=")
    assert unpack(stored) == '{"conversation":"","version":0,"playbook":"退款"}'


@pytest.mark.parametrize("damage", [lambda b: b[:-1], lambda b: b + b"x", lambda b: b[:9] + b"x" + b[10:]])
def test_a_damaged_value_never_reads_as_good(damage):
    assert unpack(damage(pack('{"amount":"200.00"}'))) == ""


def test_traces_take_under_a_third_of_their_text(world):
    chat = refund(world)
    chat.say("yes")
    with connection.cursor() as cursor:
        cursor.execute("SELECT sum(length(stages_json)) FROM turns_trace")
        assert cursor.fetchone()[0] < sum(len(trace.stages_json) for trace in chat.traces) / 3


def test_filtering_on_packed_text_fails_instead_of_finding_nothing():
    with pytest.raises(FieldError):
        Trace.objects.filter(stages_json__contains="refund")
