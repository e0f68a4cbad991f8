import pytest
from hypothesis import given
from hypothesis import strategies as st

from turns.core.values.text import clauses, find_phrase, fold, narrow, sentences


def pieces(cut, text):
    return [text[start:end] for start, end in cut(text)]


def test_folding_narrows_and_lowers_but_keeps_chinese_stops():
    assert fold("Ｗ１２３，It’s “OK”。￥５、好") == 'w123,it\'s "ok"。¥5、好'
    assert narrow("Ｗ１２ｘ") == "W12x"


@given(st.text(st.one_of(st.characters(), st.sampled_from("İßẞﬁ"))))
def test_folding_keeps_every_position(text):
    assert len(fold(text)) == len(narrow(text)) == len(text)


@pytest.mark.parametrize(
    "expected",
    [
        ["It came to $1,200.50.", "Shall I go on?"],
        ["Write to li.wei@example.com or see https://example.com/a.b?c=1 first."],
        ["Dr. Okafor is in until 5 p.m. on weekdays."],
        ["We close at 5 p.m.", "Come before then!"],
        ["It goes to 12 Main St. in St. Louis."],
        ["It goes to 12 Main St.", "Is that right?"],
        ['She said "stop."', "We stopped."],
        ["no.", "cancel it"],
        ["First line", "Second line"],
        ["好的。", "还有别的吗？", "谢谢！", "OK"],
    ],
)
def test_sentences_end_where_a_reader_would_pause(expected):
    joiner = "\n" if expected[0][-1].isalpha() else " " if expected[0].isascii() else ""
    assert pieces(sentences, f"  {joiner.join(expected)} ") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Yes, refund $1,200; thanks", ["Yes", "refund $1,200", "thanks"]),
        ("Keep my number but don't call", ["Keep my number", "but don't call"]),
        ("The button broke — twice - in 5-7 days", ["The button broke", "twice", "in 5-7 days"]),
        ("在上海，电话给你但是别打。", ["在上海", "电话给你", "但是别打。"]),
        (" , ", []),
    ],
)
def test_clauses_also_end_at_commas_dashes_and_but(text, expected):
    assert pieces(clauses, text) == expected


def test_a_latin_phrase_is_found_only_as_whole_words():
    assert find_phrase(fold("No, I know nothing. 说no吧"), "No") == [(0, 2), (21, 23)]
    assert find_phrase("café", "caf") == []
    assert find_phrase("anything", "") == []


def test_a_han_phrase_is_found_anywhere():
    assert find_phrase("我要退款退款", "退款") == [(2, 4), (4, 6)]
