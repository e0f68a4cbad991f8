from datetime import timedelta

import pytest

from tests.core.playbook.courses import SOURCE, visit
from tests.core.playbook.tutorial import checked, edited
from turns.core.playbook.errors import PlaybookError

CANCEL = "cancel C101, I am sick"


def mistakes(old, new):
    with pytest.raises(PlaybookError) as error:
        checked(edited(old, new, source=SOURCE))
    return str(error.value)


def test_passing_time_cancels_neither_a_confirmation_nor_an_approval():
    chat = visit()
    for step in (lambda: chat.say(CANCEL), lambda: chat.say("yes"), lambda: chat.say("any news?")):
        step()
        chat.rehearsal.wait(timedelta(minutes=10))

    chat.approve()

    assert chat.writes == [("cancel_course", {"course_id": "C101"})]


@pytest.mark.parametrize("is_approval_late", [False, True])
def test_a_time_limit_is_judged_again_before_the_write(is_approval_late):
    chat = visit()
    chat.say(CANCEL, *["yes"] * is_approval_late)
    chat.rehearsal.wait(timedelta(minutes=61))

    chat.approve() if is_approval_late else chat.say("yes")

    assert (chat.reasons[0], chat.writes) == ("TOO_LATE", [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Shall I cancel course {course_id}?", "Shall I cancel it after {age}?"),
        ("{read: get_course,", "{read: get_course, with: {course_id: string(now)},"),
    ],
)
def test_a_value_that_changes_on_every_input_is_refused_where_consent_rests_on_it(old, new):
    assert "changes on every input" in mistakes(old, new)


def test_a_playbook_that_has_its_own_now_keeps_it():
    own = edited("facts:\n", "facts:\n  now: {value: 'timestamp(course.booked)'}\n", source=SOURCE)
    chat = visit(booked="2020-01-01T00:00")
    chat.rehearsal.playbook = checked(own)

    assert "Shall I cancel" in chat.say(CANCEL)


def test_a_gate_says_its_wording_and_then_a_person_takes_over():
    chat = visit(begun=True)

    assert chat.say(CANCEL) == "Sorry, I can't cancel that myself. A colleague will take over from here."
    assert (chat.rehearsal.state.control, chat.rehearsal.state.requests) == ("person", ())


def test_a_condition_cannot_both_hand_over_and_ask_again():
    assert "either `ask_again` or `hand_over`" in mistakes(
        "hand_over: true", "hand_over: true, ask_again: course_id"
    )


def test_changing_the_customers_word_needs_a_new_approval():
    chat = visit()
    chat.say(CANCEL, "yes", "sorry, I meant work")

    chat.approve()

    assert (len(chat.rehearsal.approvals), chat.writes) == (1, [])


def test_a_gate_sees_earlier_writes_on_its_own_resource_only():
    chat = visit()
    chat.say("voucher for C101", "yes")

    assert chat.say("voucher for C101").startswith("Sorry, I can't offer another")
    assert chat.say("voucher for C102").startswith("Shall I send")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("value: course.sessions}", "value: earlier_writes}"),
        (
            '      - report: "The',
            '      - gate: {A: {require: size(earlier_writes) == 0, say: Sorry.}}\n      - report: "The',
        ),
        (
            "[voucher]\n    steps:\n",
            "[voucher]\n    steps:\n      - gate: {A: {require: size(earlier_writes) == 0, say: Sorry.}}\n",
        ),
    ],
)
def test_earlier_writes_need_a_known_resource(old, new):
    assert "`earlier_writes` is known only" in mistakes(old, new)


def test_a_long_list_is_cut_and_says_how_much_is_left_out():
    reply = visit(sessions=[f"s{number}" for number in range(300)]).say("timetable of C101")

    assert "s24, and 275 more.\n- s0\n- s1\n- 298 more" in reply
