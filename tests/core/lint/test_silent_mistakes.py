"""Playbooks that would load and run, but not as their author meant."""

import pytest
from django.utils import translation

from console.playbooks.mistakes import sentences_of
from tests.core.playbook.tutorial import assert_reported, checked, edited, mistakes
from turns.core.contracts.state import State
from turns.core.lint.excerpts import Excerpts
from turns.core.lint.samples import TODAY
from turns.core.playbook.loader import parse_playbook
from turns.core.readers.interface import ReaderContext

ASK = "ask: What is the booking number?"
PATTERN = 'pattern: "B[0-9]{5}"'


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (ASK, "ask: What is the booking # on your receipt?"),
        (ASK, "ask: What is the booking number? #ref is on your receipt."),
        ("label: booking number", "label: booking #"),
        ("what: cancellation of {booking_id}", "what: cancellation of # {booking_id}"),
    ],
)
def test_a_hash_that_cuts_wording_short_is_found_but_a_stored_version_still_loads(old, new):
    assert_reported(edited(old, new), new, "is read as a comment", alone=False)
    assert parse_playbook(edited(old, new)).name == "workshop"


def test_a_comment_after_wording_is_still_a_comment():
    source = edited(ASK, f"{ASK} # asked second", "label: booking number", "label: booking number  #short")
    assert checked(source) == checked(edited())


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ("effect: read", "effect: read\n    http:\n      keep:", "keep"),
        ("amount: deposit", "amount:", "amount"),
        ("as: booking", "as: booking\n      when:", "when"),
    ],
)
def test_an_empty_key_is_not_taken_as_left_out(old, new, key):
    assert_reported(edited(old, new), f"{key}:", f"`{key}` is empty")


@pytest.mark.parametrize(
    ("pattern", "word"), [("[A-Z0-9]{6}", "FLIGHT"), ("[A-Z]{3}", "THE"), ("[A-Z0-9]{4,5}", "WANT")]
)
def test_an_id_pattern_that_takes_words_is_found(pattern, word):
    assert_reported(edited(PATTERN, f'pattern: "{pattern}"'), "pattern:", f"ordinary words, such as {word}")


def test_a_loose_id_of_letters_alone_is_read_only_where_it_is_named():
    playbook = checked(edited(PATTERN, 'pattern: "[A-Z0-9]{6}"\n    loose: true'))

    def ids_in(text):
        findings = ReaderContext(text, State(conversation="c"), playbook, TODAY).scan.findings
        return [finding.value for finding in findings if finding.subject == "booking_id"]

    assert ids_in("Please cancel the repair ZFA04Y before FRIDAY") == ["ZFA04Y"]
    assert ids_in("My booking number is SDZQKO") == ["SDZQKO"]


def test_a_label_that_turns_a_request_into_a_withdrawal_is_found():
    source = edited("label: repair lookup", "label: booking")
    assert_reported(source, "label: booking", "`cancel my booking` would not start the task `cancel_repair`")


def test_an_option_that_takes_a_request_is_found():
    slot = "slots:\n  wish: {type: choice, label: wish, ask: Which one?, options: {stop: [cancel]}}\n"
    assert_reported(edited("slots:\n", slot), "wish:", "read as the option `cancel`", alone=False)


@pytest.mark.parametrize(
    "fact",
    [
        '{{value: "concat(f{n}, f{n})"}}',
        '{{value: "f{n} + f{n}"}}',
        '{{value: "booking.parts.map(part, f{n})"}}',
        '{{value: booking.parts, show: "{{this.name}}: {{f{n}}}"}}',
    ],
)
def test_facts_that_multiply_each_other_are_found(fact):
    chain = "".join(f"  f{n + 1}: {fact.format(n=n)}\n" for n in range(15))
    source = edited("facts:\n", f"facts:\n  f0: {{value: 'concat(booking.parts, [])'}}\n{chain}")
    assert_reported(source, "  f", "repeats what it reads", alone=False)


def test_a_long_chain_of_facts_that_do_not_grow_passes():
    fact = """{{value: 'f{n}.filter(p, p.ok).map(p, {{"ok": p.ok, "a": p.a, "b": p.b}})'}}"""
    chain = "".join(f"  f{n + 1}: {fact.format(n=n)}\n" for n in range(15))
    assert "f15" in checked(edited("facts:\n", f"facts:\n  f0: {{value: booking.parts}}\n{chain}")).facts


def test_a_template_is_validated_against_only_the_slots_that_it_mentions():
    many = "".join(f"  s{n}: {{type: text, label: part {n} name, ask: Which?}}\n" for n in range(50))
    excerpts = Excerpts(parse_playbook(edited("slots:\n", f"slots:\n{many}")))
    excerpt = excerpts.about("What is the part 17 name?", "repair_status", ("booking_id",))
    assert (list(excerpt.slots), list(excerpt.tasks)) == (["booking_id", "s17", "email"], ["repair_status"])


@pytest.mark.parametrize(
    ("old", "new", "chinese"),
    [
        ("refund {deposit}?", "refund {depost}?", ("未知的占位符 `depost`。", "你是想写 `deposit` 吗？")),
        ("deposit > 100", "deposit", ("`deposit` 是数字，而这里需要布尔值。", "请写成比较")),
        ("label: booking number", 'label: "booking', ("这个引号没有闭合。", "请在文本末尾")),
        ("effect: read", "effect: read\n    http: {method: PUT}", ("`http.method` 无效。", "PUT 会改变数据")),
    ],
)
def test_a_mistake_reads_in_chinese(old, new, chinese):
    [mistake] = mistakes(edited(old, new))
    with translation.override("zh-hans"):
        what, suggestion = sentences_of(mistake)
    assert (what, suggestion[: len(chinese[1])]) == chinese
