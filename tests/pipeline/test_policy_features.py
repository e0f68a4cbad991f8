"""Times, records and earlier writes, with the database, the staff pages, replay and cases."""

import pytest
from django.urls import reverse

from console.demo.backends import serve
from tests.console.conversations.pages import fields, url, words
from tests.core.playbook.courses import SOURCE, School, courses
from tests.world import LEE, SAM
from traces.cases.export import make_case
from traces.replay.run import replay_one
from turns.adapters.tools import HttpTools
from turns.core.contracts.inputs import Edit
from turns.privacy.erasure import erase

GROUP = ("enrol on C101", "Kevin Smith, 12 April 2001; Mei Lee, 2010-05-03; Raj Patel, 1990-11-23", "March 5")


@pytest.fixture
def school(world):
    with serve(School()) as server:
        tools = HttpTools({"WARRANT_CONNECTION_SCHOOL_URL": server.url})
        world.swap(tools=tools)
        world.load(SOURCE)
        yield server
        tools.close()


def assert_reproduced(chat):
    """Returns the case that the conversation makes."""
    replayed = replay_one(chat.id, courses())
    assert (replayed.divergence, replayed.obstacle) == (None, None)
    made = make_case(chat.id, chat.traces[-1].turn)
    assert made.result.passed, f"{made.source}\n{made.result.details}"
    return made.source


def test_two_conversations_that_both_saw_a_summary_get_one_voucher(world, school):
    first, second = world.chat("courses"), world.chat("courses")
    assert all("Shall I send" in chat.say("voucher for C101") for chat in (first, second))

    for chat in (first, second):
        chat.post("yes")
    world.wait(seconds=10)

    assert len(school.ledger) == 1
    [refused] = [chat for chat in (first, second) if "can't offer another" in chat.replies[-1]]
    assert refused.attempts == []


def test_an_earlier_write_outlives_its_conversation(world, school):
    first, second = world.chat("courses"), world.chat("courses")
    first.say("voucher for C101", "yes")
    assert erase(first.id, LEE.replace(supervises=True), world.time)

    assert "can't offer another" in second.say("voucher for C101")
    assert "send_voucher" in assert_reproduced(second)


def test_an_approver_reads_the_customers_own_words_and_replay_keeps_the_time(
    world, school, signed_in, supervisor
):
    chat = world.chat("courses")
    chat.say("cancel C101", "I have been sick since Friday", "yes")

    card = words(signed_in(supervisor).get(f"/approvals/{chat.approvals[0].id}/"))
    world.wait(minutes=30)
    chat.decide()
    world.wait(days=30)

    assert "What the customer says Cannot be checked Reason illness I have been sick since Friday" in card
    assert [effect.tool for effect in school.ledger] == ["cancel_course"]
    assert_reproduced(chat)


def test_staff_correct_and_edit_a_list_of_records(transactional_db, world, school, signed_in, supervisor):
    world.eager = True
    chat, staff = world.chat("courses"), signed_in(supervisor)
    chat.say(*GROUP)
    form = fields(staff.get(url("correct", chat.id)))
    staff.post(
        url("correct", chat.id),
        form | {"reason": "typo", "r1-pupils": form["r1-pupils"].replace("Lee", "Li")},
    )
    assert "Mei Li (date of birth: May 3, 2010); Raj" in chat.replies[-1]

    chat.say("yes")
    pupil = {"name": "Mei Li", "born": "2010-05-03"}
    assert chat.act(Edit(approval=chat.approvals[0].id, values={"pupils": [pupil]}, by=SAM)) is None
    assert "Shall I take 1 place for Mei Li" in chat.replies[-1]


def test_personal_records_are_masked_and_replaced_in_a_case(world, school, signed_in, engineer):
    chat = world.chat("courses")
    chat.say(*GROUP, "remove Raj", "yes")

    turns = [reverse("traces:turn", args=(trace.turn,)) + "?open=all" for trace in chat.traces]
    pages = [words(signed_in(engineer).get(page)) for page in (url("detail", chat.id), *turns)]
    shown = " ".join([*pages, assert_reproduced(chat)])

    planted = ("Kevin", "Smith", "Raj", "12 April", "April 12", "2001-04-12", "2010-05-03", "November 23")
    assert [each for each in planted if each in shown] == []
