from datetime import date

import pytest

from tests.core.playbook.courses import SOURCE, courses, visit
from tests.core.playbook.tutorial import assert_reported
from turns.adapters.tools.requests import draft_call
from turns.core.contracts.extraction import EventCandidate, Extraction, QuoteCandidate, SignalKind
from turns.core.engine.arguments import ArgumentError, check_argument
from turns.core.grounding.evidence_check import check
from turns.core.parsing.message import ParsedMessage
from turns.core.playbook.slot_values import BadValue, parse_value, show_value
from turns.core.playbook.tools import Parameter

TODAY = date(2026, 3, 2)
TWO = "Kevin Smith, 2001-04-12, and Mei Lee born 3 May 2010"
KEVIN, MEI = "Kevin Smith 2001-04-12", "Mei Lee 2010-05-03"


def pupils(chat):
    return [
        " ".join([*each.get("name", {}).values(), each.get("born", "?")])
        for each in chat.value("pupils") or ()
    ]


def enrolling(*texts):
    chat = visit()
    return chat, chat.say("enrol on C101", *texts)


def test_it_asks_for_what_an_entry_lacks_one_entry_at_a_time():
    chat, reply = enrolling("Kevin Smith and Mei Lee")

    assert reply == "What is the date of birth of Kevin Smith?"
    assert chat.say("April 12, 2001") == "What is the date of birth of Mei Lee?"
    assert "which date would you like to start" in chat.say("2010-05-03")
    assert pupils(chat) == [KEVIN, MEI]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["kevin smith, 12 april 2001"], ["kevin smith 2001-04-12"]),
        (["2001-04-12", "Kevin Smith"], [KEVIN]),
        (["First name Kevin Smith, date of birth: April 12th, 2001"], [KEVIN]),
        (["Kevin Smith, 2031-04-12"], ["Kevin Smith ?"]),
        (["张伟，2001年4月12日，还有 李娜，2010年5月3日"], ["伟 张 2001-04-12", "娜 李 2010-05-03"]),
        (["I don't understand the question"], []),
        (["There is nobody else. Just Raj Patel and Mei Lee."], ["Raj Patel ?", "Mei Lee ?"]),
        (["there is nobody else, only raj patel"], ["raj patel ?"]),
        (["Ann Good and Will Ray"], ["Ann Good ?", "Will Ray ?"]),
        (["Mary Ann Ray and Mei Lee", "remove Ann Ray"], ["Mei Lee ?"]),
        (["Mary Ann Ray", "also add Ann Ray"], ["Mary Ann Ray ?", "Ann Ray ?"]),
        (["Raj Patel", "remove Raj Patel"], []),
    ],
)
def test_entries_are_read_as_people_write_them(texts, expected):
    assert pupils(enrolling(*texts)[0]) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Kevin's birthday is April 13, 2001", ["Kevin Smith 2001-04-13", MEI]),
        ("sorry, it's Kevin Smyth", ["Kevin Smyth 2001-04-12", MEI]),
        ("change Mei Lee to Mei Garcia", [KEVIN, "Mei Garcia 2010-05-03"]),
        ("replace Mei with Tom Lee", [KEVIN, "Tom Lee ?"]),
        ("remove Kevin", [MEI]),
        ("Mei isn't coming", [KEVIN]),
        ("don't remove Kevin", [KEVIN, MEI]),
        ("also add Raj Patel", [KEVIN, MEI, "Raj Patel ?"]),
        ("the date of birth is 2002-01-01", [KEVIN, MEI]),
        ("Kevin can only start on March 9", [KEVIN, MEI]),
        ("add Raj Patel 1990-01-01 and Tom Lee 1991-01-01", [KEVIN, MEI]),
    ],
)
def test_one_entry_is_corrected_and_the_others_stay(text, expected):
    chat, _ = enrolling(TWO, "March 5", text)

    assert (pupils(chat), chat.writes) == (expected, [])


@pytest.mark.parametrize(
    ("old", "new", "saying"),
    [
        ("What is the name of that pupil?", "I have enrolled them. What is the name?", "(completion)"),
        ('w.tool == "send_voucher"', 'w.tool == "send_vocher"', "is never `send_vocher`"),
    ],
)
def test_the_check_covers_a_fields_question_and_the_tools_of_earlier_writes(old, new, saying):
    assert_reported(SOURCE.replace(old, new), new, saying)


def test_a_yes_with_a_correction_confirms_nothing():
    chat, reply = enrolling(TWO, "March 5", "yes, but remove Mei")

    assert "Shall I take 1 place for Kevin Smith (date of birth: April 12, 2001) from" in reply
    assert chat.writes == []


def test_a_payment_is_split_exactly_and_sent_as_numbers():
    chat, summary = enrolling(TWO, "March 5")
    chat.say("yes")

    [(name, arguments)] = chat.writes
    body = draft_call(name, courses().tools[name], arguments, "key").body.decode()
    assert "2 places" in summary
    assert (
        '[{"id":"small","amount":10.05},{"id":"large","amount":50.00},{"id":"card","amount":20.15}]' in body
    )


def test_a_reader_cannot_add_an_entry_that_the_message_lacks():
    chat, _ = enrolling()
    invented = [{"name": "Kevin Smith", "born": "2001-04-12"}]
    event = EventCandidate(kind=SignalKind.INFORM, quote="q", subject="pupils", value=invented)
    claim = Extraction(quotes=(QuoteCandidate(id="q", text="Kevin Smith"),), events=(event,))

    understood = check(claim, ParsedMessage("Kevin Smith", chat.rehearsal.state, courses(), TODAY))

    assert [each.reason for each in understood.rejections] == ["VALUE_NOT_IN_QUOTE"]


def test_staff_type_a_list_as_it_is_shown():
    slot, value = courses().slots["pupils"], enrolling(TWO, "also add Raj Patel")[0].value("pupils")

    assert parse_value(slot, show_value(slot, value, courses()), courses(), TODAY) == value
    with pytest.raises(BadValue, match="Entry 2, date of birth: The date must be today or earlier"):
        parse_value(slot, "Ann Ray; Bo Ray (date of birth: 2030-01-01)", courses(), TODAY)
    with pytest.raises(BadValue, match=r"Write each entry as … \(date of birth: …\)"):
        parse_value(slot, [{"age": 3}], courses(), TODAY)


@pytest.mark.parametrize(
    ("text", "start"), [("March 1", None), ("today", "2026-03-02"), ("the 1st", "2026-04-01")]
)
def test_a_future_date_refuses_the_past_and_settles_what_could_be_either(text, start):
    assert enrolling(TWO, text)[0].value("start") == start


@pytest.mark.parametrize(
    ("value", "why"),
    [
        ("a", "is not a list"),
        (["a"], r"x\[0\] must be a record"),
        ([{"id": "a", "day": "2026-03-02", "extra": 1}], "no other fields than: id, day, sizes"),
        ([{"id": "a"}], r"x\[0\].day has no value"),
        ([{"id": ["a"], "day": "2026-03-02"}], "must be a text"),
        ([{"id": "a", "day": "2026-02-30"}], "must be a date"),
        ([{"id": "a", "day": "2026-03-02", "sizes": [1, 10]}], r"sizes\[1\] must be at most 9"),
    ],
)
def test_every_part_of_a_list_argument_is_checked(value, why):
    sizes = {"type": "number", "many": True, "optional": True, "max": 9}
    parameter = Parameter(entries={"id": {}, "day": {"type": "date"}, "sizes": sizes})

    with pytest.raises(ArgumentError, match=why):
        check_argument("x", parameter, value)
