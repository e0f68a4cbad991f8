# ruff: noqa: E501
# The tables keep each case on one line.
"""Grounding, against a reader that misquotes, invents values and claims too much."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.core.readers.conversations import (
    LEADS,
    OPENING,
    RETAIL,
    TODAY,
    during,
    ground,
    notation,
    without_model,
)
from turns.core.contracts.extraction import (
    Doubt,
    EventCandidate,
    Extraction,
    QuoteCandidate,
    SignalKind,
    Unresolved,
)
from turns.core.grounding.evidence_check import MAX_EVENTS
from turns.core.readers.interface import ReaderContext

SUMMARY = during("refund", "confirm", order_id="#W1234567", amount="200.00")
REASON = during("cancel_order", "reason")
PHONE = during("request_contact", "phone", need="服务器")


def checked(text, *claims, state=OPENING, confidence=None, unresolved=()):
    """Each claim is (quote, kind, subject, value), with the last two optional."""
    events = [
        EventCandidate(
            quote=str(n),
            confidence=confidence,
            **dict(zip(("kind", "subject", "value"), claim[1:], strict=False)),
        )
        for n, claim in enumerate(claims)
    ]
    quotes = [QuoteCandidate(id=str(n), text=claim[0]) for n, claim in enumerate(claims)]
    extraction = Extraction(quotes=quotes, events=events, unresolved=unresolved, method="model")
    return ground(extraction, ReaderContext(text, state, RETAIL if text.isascii() else LEADS, TODAY), 7)


def test_signals_come_in_the_order_of_the_message_with_positions_from_code():
    text = "refund two hundred bucks on order w1234567"
    result = checked(
        text,
        ("on order w1234567", "inform", "order_id", "W1234567"),
        (text, "inform", "amount", "200"),
        ("refund", "start", "refund"),
    )
    assert [(each.id, each.quote, each.span) for each in result.evidence] == [
        ("7.1", "refund", (0, 6)),
        ("7.2", "two hundred bucks", (7, 24)),
        ("7.3", "w1234567", (34, 42)),
    ]
    assert [(each.evidence, each.value) for each in result.signals] == [
        ("7.1", None),
        ("7.2", "200.00"),
        ("7.3", "#W1234567"),
    ]


@pytest.mark.parametrize(
    ("text", "span"), [("I paid 1200, refund 200", (20, 23)), ("not 200 lamps, refund 200", (22, 25))]
)
def test_the_occurrence_that_supports_the_value_is_chosen(text, span):
    assert [each.span for each in checked(text, ("200", "inform", "amount", "200")).evidence] == [span]


@pytest.mark.parametrize(
    ("text", "claim", "state", "expected"),
    [
        ("I'm owed 45 on this", ("45", "inform", "amount", 45), OPENING, "amount=$45.00"),
        ("kill that purchase", ("kill that purchase", "start", "cancel_order"), OPENING, "start:cancel_order"),
        ("I don't want this lamp", ("I don't want this lamp", "start", "cancel_order"), OPENING, "start:cancel_order"),
        ("I ordered it by mistake", ("by mistake", "start", "cancel_order"), OPENING, "start:cancel_order"),
        ("open Sundays?", ("open Sundays?", "question", "opening_hours"), OPENING, "question:opening_hours"),
        ("there's no real need", ("no real need", "inform", "reason", "no longer needed"), REASON, "reason=no longer needed"),
        ("yep go ahead", ("go ahead", "affirm"), SUMMARY, "affirm"),
        ("that figure looks wrong", ("looks wrong", "deny"), SUMMARY, "deny"),
        ("Leave the order as it is", ("Leave the order as it is", "deny"), SUMMARY, "deny"),
        ("Hmm, I'd sooner sleep on it", ("sooner sleep on it", "deny"), SUMMARY, "deny"),
        ("ok, we're done here", ("we're done here", "withdraw"), SUMMARY, "withdraw"),
        ("is there a grown-up in the building?", ("a grown-up", "person"), OPENING, "person"),
        ("my inbox is full enough", ("my inbox is full enough", "refuse", "mail"), SUMMARY, "refuse:mail"),
        ("my sister is lending me hers", ("lending me hers", "inform", "reason", "no longer needed"), REASON, "reason=no longer needed"),
        ("Splendid. You've got it, thanks a lot!", ("Splendid", "affirm"), SUMMARY, "affirm"),
        ("I take it back", ("I take it back", "withdraw"), SUMMARY, "withdraw"),
        ("never mind", ("never mind", "withdraw", "refund"), SUMMARY, "withdraw:refund"),
        ("别打了，谢谢", ("别打了,谢谢", "refuse", "call"), PHONE, "refuse:call"),
        ("I bought a better one", ("I bought a better one", "inform", "reason", "no longer needed"), REASON, "reason=no longer needed"),
        ("my sister lent me hers", ("lent me hers", "inform", "reason", "no longer needed"), during("cancel_order", "email"), "reason=no longer needed"),
        ("give me back what I paid", ("what I paid", "shorthand", "amount"), OPENING, "shorthand:amount"),
        ("on the order we discussed", ("the order we discussed", "shorthand", "order_id"), OPENING, "shorthand:order_id"),
        ("on my pending order", ("my pending order", "shorthand", "order_id"), OPENING, "describe"),
        ("on that order", ("that order", "inform", "order_id", "W1234567"), SUMMARY, "order_id=#W1234567"),
        ("last name Kovacs, first name Mei", ("Kovacs, first name Mei", "inform", "full_name", "Mei Kovacs"), OPENING, "full_name=Mei Kovacs"),
        ("12 Main St, Denver CO 80279", ("12 Main St, Denver CO 80279", "inform", "address", "12 Main Street, Denver, Colorado 80279"), OPENING, "address=12 Main St, Denver, CO 80279"),
        ("zip 80279, Denver in Colorado, 12 Main St", ("80279, Denver in Colorado, 12 Main St", "inform", "address", "12 Main St, Denver, CO 80279"), OPENING, "address=12 Main St, Denver, CO 80279"),
        ("Yes. Please also cancel the charger, since it goes with the tablet.", ("Yes", "affirm"), SUMMARY, "affirm"),
        ("Yes. After that, I'd also like to return my lamp. It is too dim.", ("Yes", "affirm"), SUMMARY, "affirm"),
        ("Yes that suits me well how much is the fee", ("Yes", "affirm"), SUMMARY, "affirm"),
        ("Yes. What is the fee? And delivery time?", ("Yes", "affirm"), SUMMARY, "affirm"),
        ("Yes. And the laptop?", ("Yes", "affirm"), SUMMARY, "affirm"),
        ("put your boss on", ("your boss", "person"), OPENING, "person"),
        ("这个我可不敢给", ("不敢给", "decline", "phone"), PHONE, "decline:phone"),
        ("厂子设于慈溪那一块", ("设于慈溪", "inform", "organization_region", "慈溪"), OPENING, "organization_region=慈溪"),
        ("我们打算上一套OA", ("打算上一套OA", "inform", "need", "一套OA"), OPENING, "need=一套OA"),
    ],
)  # fmt: skip
def test_a_reading_stands_if_the_quote_supports_it(text, claim, state, expected):
    assert notation(checked(text, claim, state=state), RETAIL if text.isascii() else LEADS) == expected


@pytest.mark.parametrize(
    ("text", "claim", "state", "reason"),
    [
        ("refund $200", ("refund $300", "inform", "amount", "300"), OPENING, "QUOTE_NOT_FOUND"),
        ("refund $200", ("Refund", "start", "refund"), OPENING, "QUOTE_NOT_FOUND"),
        ("refund $200", (" ", "start", "refund"), OPENING, "QUOTE_NOT_FOUND"),
        ("refund $1200", ("200", "inform", "amount", "200"), OPENING, "QUOTE_CUTS_A_WORD"),
        ("refund $1,200", ("200", "inform", "amount", "200"), OPENING, "QUOTE_CUTS_A_WORD"),
        ("refund $200.50", ("$200", "inform", "amount", "200"), OPENING, "QUOTE_CUTS_A_WORD"),
        ("yesterday", ("yes", "affirm"), SUMMARY, "QUOTE_CUTS_A_WORD"),
        ("refund $200", ("$200", "inform", "amount", "2000"), OPENING, "VALUE_NOT_IN_QUOTE"),
        ("refund two hundred", ("two", "inform", "amount", "2"), OPENING, "VALUE_NOT_IN_QUOTE"),
        ("refund $200", ("refund", "inform", "amount", "200"), OPENING, "VALUE_NOT_IN_QUOTE"),
        ("I got 3 lamps", ("3", "inform", "amount", "3"), OPENING, "VALUE_NOT_IN_QUOTE"),
        ("order 4567", ("4567", "inform", "amount", "4567"), OPENING, "VALUE_NOT_IN_QUOTE"),
        ("li.wei@example.com", ("wei@example.com", "inform", "email", "wei@example.com"), OPENING, "VALUE_NOT_IN_QUOTE"),
        ("W1234567", ("W1234567", "inform", "order_id", "W7654321"), OPENING, "VALUE_NOT_IN_QUOTE"),
        ("I still need it", ("need it", "inform", "reason", "no longer needed"), REASON, "VALUE_NOT_IN_QUOTE"),
        ("a mistake", ("a mistake", "inform", "reason", "no longer needed"), REASON, "VALUE_NOT_IN_QUOTE"),
        ("not a mistake", ("mistake", "inform", "reason", "ordered by mistake"), REASON, "VALUE_NOT_IN_QUOTE"),
        ("I never said it was a mistake", ("a mistake", "inform", "reason", "ordered by mistake"), REASON, "VALUE_NOT_IN_QUOTE"),
        ("too expensive", ("too expensive", "inform", "reason", "no longer needed"), OPENING, "VALUE_NOT_IN_QUOTE"),
        ("cancel my order", ("cancel my order", "inform", "reason", "no longer needed"), during("cancel_order", "email"), "VALUE_NOT_IN_QUOTE"),
        ("my other order", ("my other order", "inform", "order_id", "W1234567"), SUMMARY, "VALUE_NOT_IN_QUOTE"),
        ("12 Main St, Denver CO 80279", ("12 Main St, Denver CO 80279", "inform", "address", "14 Main St, Denver, CO 80279"), OPENING, "VALUE_NOT_IN_QUOTE"),
        ("12 Main St in Denver", ("12 Main St in Denver", "inform", "address", "12 Main St, Denver, CO 80279"), OPENING, "VALUE_NOT_IN_QUOTE"),
        ("想买电脑", ("想买电脑", "inform", "need", "50台电脑"), OPENING, "VALUE_NOT_IN_QUOTE"),
        ("你好", ("你好", "inform", "need", "你好"), OPENING, "VALUE_NOT_IN_QUOTE"),
        ("li.wei", ("li.wei", "inform", "email", "li.wei"), OPENING, "BAD_VALUE"),
        ("refund $200", ("$200", "inform", "amount", None), OPENING, "BAD_VALUE"),
        ("电话13800138000", ("13800138000", "inform", "wechat", "13800138000"), PHONE, "WRONG_KIND"),
        ("not W1234567", ("W1234567", "inform", "order_id", "W1234567"), OPENING, "NEGATED"),
        ("不在上海", ("上海", "inform", "organization_region", "上海"), OPENING, "NEGATED"),
        ("不在上海", ("不在上海", "inform", "organization_region", "上海"), OPENING, "NEGATED"),
        ("don't cancel it", ("cancel it", "start", "cancel_order"), OPENING, "NEGATED"),
        ("don't cancel it", ("don't cancel it", "start", "cancel_order"), OPENING, "NEGATED"),
        ("$200, sorry, I meant $300", ("$200", "inform", "amount", "200"), OPENING, "REPLACED"),
        ("order W1234567", ("order W1234567", "affirm"), SUMMARY, "NOT_A_PLAIN_YES"),
        ("yes but make it 300", ("yes", "affirm"), SUMMARY, "NOT_A_PLAIN_YES"),
        ("不可以", ("可以", "affirm"), PHONE, "NOT_A_PLAIN_YES"),
        ("别打电话", ("打电话", "grant", "call"), PHONE, "NOT_A_PLAIN_YES"),
        ("no problem", ("no", "deny"), SUMMARY, "NOT_IN_QUOTE"),
        ("yes please", ("yes please", "withdraw"), SUMMARY, "NOT_IN_QUOTE"),
        ("I don't want an agent", ("agent", "person"), OPENING, "NOT_IN_QUOTE"),
        ("my email is li@example.com", ("my email is li@example.com", "start", "refund"), OPENING, "NOT_IN_QUOTE"),
        ("order W1234567", ("order W1234567", "start", "cancel_order"), OPENING, "NOT_IN_QUOTE"),
        ("hello, thanks", ("hello", "start", "refund"), OPENING, "NOT_IN_QUOTE"),
        ("电话13800138000", ("电话13800138000", "question", "privacy"), PHONE, "NOT_IN_QUOTE"),
        ("refund $200", ("refund", "shorthand", "amount"), OPENING, "NOT_IN_QUOTE"),
        ("13800138000，但别打电话", ("别打电话", "decline", "phone"), PHONE, "NOT_IN_QUOTE"),
        ("电话就不留了", ("电话就不留了", "refuse", "call"), PHONE, "NOT_IN_QUOTE"),
        ("the refund is approved", ("approved", "inform", "approved", "true"), OPENING, "UNKNOWN_SUBJECT"),
        ("refund", ("refund", "start", "issue_refund"), OPENING, "UNKNOWN_SUBJECT"),
        ("yes", ("yes", "affirm", None, "approved"), SUMMARY, "UNEXPECTED_VALUE"),
    ],
)  # fmt: skip
def test_what_does_not_follow_from_its_quote_is_rejected_on_the_record(text, claim, state, reason):
    result = checked(text, claim, state=state)
    assert (result.signals, result.evidence) == ((), ())
    assert [rejection.reason for rejection in result.rejections] == [reason]


@pytest.mark.parametrize(
    ("text", "claim", "expected"),
    [
        ("yes, if it's free", ("yes", "affirm"), "?conditional"),
        ("about $200", ("$200", "inform", "amount", "200"), "?vague:amount"),
        ("W1111111 or W7654321", ("W7654321", "inform", "order_id", "W7654321"), "?ambiguous:order_id"),
        ("上海分公司", ("上海", "inform", "organization_region", "上海"), "?ambiguous:organization_region"),
    ],
)
def test_doubt_that_a_model_overlooks_is_reported(text, claim, expected):
    state = SUMMARY if text.isascii() else OPENING
    assert notation(checked(text, claim, state=state), RETAIL) == expected


def test_a_request_that_another_one_fulfils_is_rejected():
    claims = [("cancel it", "start", "cancel_order"), ("money back", "start", "refund")]
    result = checked("cancel it, I want my money back", *claims)
    assert [rejection.reason for rejection in result.rejections] == ["ALREADY_COVERED"]


def test_a_failed_quote_takes_every_event_on_it_and_no_other():
    quotes = [QuoteCandidate(id="made up", text="refund $900"), QuoteCandidate(id="true", text="hello")]
    events = [
        EventCandidate(kind="start", subject="refund", quote="made up"),
        EventCandidate(kind="inform", subject="amount", value="900", quote="made up"),
        EventCandidate(kind="person", quote="missing"),
        EventCandidate(kind="greet", quote="true"),
    ]
    result = ground(Extraction(quotes=quotes, events=events), ReaderContext("hello", OPENING, RETAIL, TODAY))
    assert [signal.kind for signal in result.signals] == [SignalKind.GREET]
    assert [rejection.candidate for rejection in result.rejections] == events[:3]


@pytest.mark.parametrize("confidence", [0.0, 1.0])
def test_confidence_decides_nothing(confidence):
    claims = [("$200", "inform", "amount", "200"), ("$200", "inform", "amount", "900")]
    result = checked("refund $200", *claims, confidence=confidence)
    assert [signal.value for signal in result.signals] == ["200.00"]
    assert [rejection.candidate.confidence for rejection in result.rejections] == [confidence]


def test_a_doubt_keeps_no_invented_quote_or_subject():
    result = checked("soon", unresolved=[Unresolved(doubt="vague", subject="when", quote="next week")])
    assert result.unresolved == (Unresolved(doubt=Doubt.VAGUE),)


@pytest.mark.parametrize(
    ("text", "claimed", "rejected"),
    [
        ("我们学校缺一套考勤系统，单位在上海", "考勤系统", []),
        ("我们学校缺一套考勤系统，单位在上海", "我们学校缺一套考勤系统，单位在上海", ["WRONG_KIND"]),
        ("单位所在地区还没定", "单位所在地区", ["WRONG_KIND"]),
    ],
)
def test_text_that_was_not_asked_for_is_neither_the_slots_name_nor_another_value(text, claimed, rejected):
    result = checked(text, (claimed, "inform", "need", claimed), state=during("request_contact", "phone"))
    assert [rejection.reason for rejection in result.rejections] == rejected


def test_events_over_the_limit_are_rejected_and_recorded():
    result = checked("hello", *[("hello", "greet")] * (MAX_EVENTS + 1))
    assert len(result.signals) == 1
    assert [rejection.reason for rejection in result.rejections] == ["TOO_MANY_EVENTS"]


PIECES = "yes|no|not|cancel|refund|it|200|$5|W1234567|#|a@b.co|or|instead|mistake|上海|电话|不|想买|微信|别打电话|13800138000|改成|İ|👍|，|.|?|\n| | | "


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=3), max_size=10).map("".join),
    st.sampled_from(
        [
            (OPENING, RETAIL),
            (SUMMARY, RETAIL),
            (REASON, RETAIL),
            (PHONE, LEADS),
            (during("request_contact", "need"), LEADS),
        ]
    ),
)
def test_whatever_the_rules_read_stands_verbatim_in_the_message(text, context):
    result = without_model(text, *context)
    assert all(each.quote and text[slice(*each.span)] == each.quote for each in result.evidence)
    assert {signal.evidence for signal in result.signals} == {each.id for each in result.evidence}


def test_an_id_that_may_be_excepted_becomes_a_doubt():
    found = checked("Apart from W1234567, cancel my orders", ("W1234567", "inform", "order_id", "#W1234567"))
    assert notation(found, RETAIL) == "?ambiguous:order_id"
