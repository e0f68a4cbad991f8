from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.core.playbook.tutorial import WORKSHOP, assert_reported, checked, edited, mistakes
from turns.core.playbook.document import MAX_CHARACTERS
from turns.core.playbook.loader import PlaybookError, parse_playbook

REPORT = "report: Booking {booking_id} shows as {booking.status}."


def with_slot(keys):
    return parse_playbook(edited("slots:\n", f"slots:\n  extra: {{label: x, ask: x, {keys}}}\n")).slots[
        "extra"
    ]


def test_words_and_digits_stay_as_typed():
    slot = with_slot("type: choice, options: {no: [off, false], yes: on, 0123: 1.10, 7: [2031-01-02, 1e3]}")
    assert slot.options == {
        "no": ("off", "false"),
        "yes": ("on",),
        "0123": ("1.10",),
        "7": ("2031-01-02", "1e3"),
    }


def test_money_bounds_never_pass_through_a_float():
    slot = with_slot("type: money, min: 0.10, max: 12345678901234567.89")
    assert (str(slot.min), slot.max) == ("0.10", Decimal("12345678901234567.89"))


def test_a_request_body_has_flags_and_numbers_unless_quoted_or_digits_would_be_lost():
    http = 'http: {body: {a: true, b: 5, c: 0.5, d: "5", e: 0123, f: 1.10, g: no}, success: {status: 200}}'
    tool = parse_playbook(edited("effect: read", f"effect: read\n    {http}")).tools["get_booking"]
    assert tool.http.body == {"a": True, "b": 5, "c": 0.5, "d": "5", "e": "0123", "f": "1.10", "g": "no"}
    assert tool.http.success.status == (200,)


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_byte_order_mark_and_other_line_endings_change_nothing(ending):
    assert parse_playbook("\ufeff" + WORKSHOP.replace("\n", ending)) == parse_playbook(WORKSHOP)
    broken = edited("as: booking", "ass: booking")
    assert mistakes("\ufeff" + broken.replace("\n", ending)) == mistakes(broken)


def test_the_format_may_be_quoted():
    assert parse_playbook(edited("format: 1", 'format: "1"')).format == 1


def test_aliases_and_comments_work():
    source = edited(
        "{booking_id: {}}", "&same {booking_id: {}}", "arguments: {booking_id: {}}", "arguments: *same"
    )
    assert parse_playbook(edited("language: en", "language: en #or zh", source=source)) == parse_playbook(
        WORKSHOP
    )


@pytest.mark.parametrize(
    ("old", "new", "saying"),
    [
        ("language: en", "name: again\nlanguage: en", "`name` is given twice, first on line 2"),
        ("    type: email", "\ttype: email", "does not allow a tab"),
        ("", "---\nname: other", "a second YAML document"),
        (REPORT, "report: {booking_id} shows as {booking.status}.", "starts with `{`"),
        ("resource: booking {booking_id}", "resource: {booking_id}", "starts with `{`"),
        (REPORT, "report: Status: {booking.status}", "a colon inside this text"),
        (REPORT, "report: Booking #{booking_id} shows as open.", "is read as a comment"),
        (REPORT, 'report: "Booking \\0"', "NUL"),
        (REPORT, 'report: "Booking \\ud800"', "half a character"),
        (REPORT, 'report: "Booking \\UFFFFFFFF"', "backslash escapes"),
        (REPORT, "report: Booking \x07", "control character U+0007"),
        (REPORT, 'report: "Booking', "this quote is not closed"),
        ('pattern: "B[0-9]{5}"', 'pattern: "B\\d{5}"', "single quotes"),
        ("identity: [email]", "identity: [" + "a," * 20_000 + "]", "over 20,000 values"),
        ("    type: email", "\u00a0\u00a0type: email", "no-break or full-width spaces"),
        ("booking.email == email", '"a" == email', "goes on after its closing quote"),
        ("format: 1", "format:\u00a01", "no-break or full-width spaces"),
        ("format: 1", "```yaml\nformat: 1", "Markdown code fence"),
        ("language: en", "language：en", "full-width colon"),
        ("language: en", "language: !!python/name:os.system", "YAML tag"),
        ("language: en", "language: *missing", "no finished anchor"),
        ("identity: [email]", "identity: &loop [*loop]", "no finished anchor"),
        ("identity: [email]", "identity: [email", "Close the bracket"),
        ("identity: [email]", "identity: " + "[" * 5000, "more than 20 levels"),
    ],
)
def test_broken_yaml_is_explained_at_its_line(old, new, saying):
    source = edited(old, new, '"booked"', "'booked'")
    assert_reported(source, new.split("\n")[0], saying, alone=False)


@pytest.mark.parametrize("source", ["", "\ufeff\n\n", "# to do\n", "---\n"])
def test_an_empty_file_is_called_empty(source):
    assert [mistake.what for mistake in mistakes(source)] == ["the playbook is empty"]


def test_an_alias_bomb_is_refused():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 30)]
    assert_reported("\n".join(["a0: &a0 [x]", *levels]), "&a5", "with its aliases written out")


def test_the_size_limit_is_exact():
    full = WORKSHOP.ljust(MAX_CHARACTERS, "#")
    assert parse_playbook(full).name == "workshop"
    assert_reported(full + "#", "format", "over 200,000 characters")


def test_parsing_alone_refuses_a_repeated_or_misspelt_key():
    for source in (edited("", "name: again"), edited("currency", "curency")):
        with pytest.raises(PlaybookError):
            parse_playbook(source)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.integers(0, len(WORKSHOP)), st.integers(0, 30), st.text("{}[]:,-#&*!?|>'\"\\%\t\n a1", max_size=4))
def test_any_typo_gives_a_playbook_or_mistakes_on_real_lines(start, length, typed):
    source = WORKSHOP[:start] + typed + WORKSHOP[start + length :]
    found = ()
    try:
        checked(source)
    except PlaybookError as error:
        found = error.mistakes
        assert found
    assert all(1 <= mistake.line <= source.count("\n") + 1 and "\n" not in str(mistake) for mistake in found)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("ask: What is your e-mail address?", 'ask: "What is your e-mail address?'),
        ("label: e-mail address", "label: 'e-mail address"),
        ("identity: [email]", 'identity: ["email]'),
        ("examples: [is my bike ready,", 'examples: ["is my bike ready,'),
    ],
)
def test_an_unclosed_quote_is_reported_where_it_opens_and_not_at_the_next_quote(old, new):
    assert_reported(edited(old, new), new, "this quote is not closed")


def test_a_quoted_text_may_run_over_several_lines():
    source = edited("ask: What is the booking number?", 'ask: "One thing\n      first: what is the number?"')
    assert parse_playbook(source).slots["booking_id"].ask == ("One thing first: what is the number?",)
