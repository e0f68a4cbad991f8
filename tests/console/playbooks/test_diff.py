from hypothesis import given, settings
from hypothesis import strategies as st

from console.playbooks.diff import diff, lines_of


def marked(before, after):
    lines = [line for hunk in diff(before, after).hunks for line in hunk.lines]
    return [(line.kind, piece.text) for line in lines for piece in line.pieces if piece.is_changed]


def test_a_changed_number_is_marked_whole():
    assert marked("when: paid > 500\n", "when: paid > 550\n") == [("removed", "500"), ("added", "550")]


def test_chinese_is_marked_by_character():
    assert marked("ask: 请问您的单位在哪个地区？", "ask: 请问您的公司在哪个地区？") == [
        ("removed", "单位"),
        ("added", "公司"),
    ]


def test_a_change_names_the_keys_that_it_stands_under():
    text = "slots:\n  a: {}\ntasks:\n  other:\n    label: x\n  refund:\n    steps:\n      - confirm: %s\n"
    (hunk,) = diff(text % "Sure?", text % "Really?").hunks
    assert hunk.place == ["tasks", "refund", "steps"]


TEXTS = st.text("ab 地\n\u2028", max_size=40)


@settings(max_examples=60, deadline=None)
@given(TEXTS, TEXTS)
def test_every_line_is_shown_whole_under_its_own_number_and_no_change_is_left_out(before, after):
    old, new = lines_of(before), lines_of(after)
    lines = [line for hunk in diff(before, after).hunks for line in hunk.lines]
    for line in lines:
        text = "".join(piece.text for piece in line.pieces)
        assert all(side[number - 1] == text for side, number in ((old, line.old), (new, line.new)) if number)
    removed = {line.old for line in lines if line.kind == "removed"}
    added = {line.new for line in lines if line.kind == "added"}
    assert [text for n, text in enumerate(old, 1) if n not in removed] == [
        text for n, text in enumerate(new, 1) if n not in added
    ]
