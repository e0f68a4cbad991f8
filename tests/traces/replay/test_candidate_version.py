from io import StringIO
from unittest.mock import Mock

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.pipeline.steps import awaiting, refund
from tests.pipeline.test_generated_steps import CHAIN, Model
from tests.traces.replay.steps import candidate, edited
from tests.world import ADA, LEE
from traces.replay import replay, replay_one, summarise
from turns.core.playbook.loader import parse_playbook
from turns.privacy.erasure import erase
from turns.privacy.masking import Masker
from turns.store.models.personal import masked_by

RULE = "LARGE: {when: running_total > 500, why: It is large., expires: 4h}"
STRICTER = ("running_total > 500", "running_total > 100")
REWORDED = ("Shall I refund {amount} on", "May I refund {amount} on")
CONFIRM = "      - confirm: Shall I refund {amount}"

CHANGES = {
    "1 refund would no longer need approval": ("total > 500", "total > 900"),
    "1 refund would need other approvers, or another number of them": (RULE, RULE[:-1] + ", approvers: 2}"),
    "1 refund would now expire while waiting for approval": (RULE, RULE.replace("4h", "10m")),
    "1 refund would have another deadline for approval": (RULE, RULE.replace("4h", "5h")),
    "1 refund would now be refused (TOO_MUCH)": ("amount <= paid", "amount <= 100"),
    "1 refund would now ask for the day of delivery": (CONFIRM, f"      - collect: day\n{CONFIRM}"),
    "1 refund would be sent differently (amount)": (
        "- write: issue_refund\n",
        "- write: issue_refund\n        with: {amount: paid}\n",
    ),
    "1 conversation would only be worded differently": REWORDED,
    "1 conversation would be understood differently": ("W[0-9]{7}", "X[0-9]{7}"),
    "1 conversation would make a lookup that was never recorded (get_order_details)": (
        CONFIRM,
        f"      - {{read: get_order_details, as: other, with: {{order_id: \"'#W1'\"}}}}\n{CONFIRM}",
    ),
}


@pytest.fixture(autouse=True)
def short_playbook(world):
    world.load(edited())


def test_each_kind_of_difference_is_said_in_plain_words(world):
    chat = awaiting(world)
    world.wait(minutes=30)
    chat.decide()
    said = [summarise(replay(candidate(change))).headline for change in CHANGES.values()]
    assert said == [f"1 of 1 conversation differs: {words}" for words in CHANGES]


def test_a_change_of_flow_is_found_after_a_rewording_and_nothing_is_written(world):
    chats = [refund(world, amount, order) for amount, order in ((200, "W1000003"), (300, "W1000007"))]
    for chat in chats:
        chat.say("yes")
    world.chat().say("hello")
    world.around = lambda request, proceed: pytest.fail("the shop was called")
    with CaptureQueriesContext(connection) as queries:
        summary = summarise(replay(candidate(STRICTER, REWORDED)))
    assert summary.headline == "2 of 3 conversations differ: 2 refunds would now need approval"
    assert {each.divergence.turn for each in summary.groups[0].results} == {c.traces[1].turn for c in chats}
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_an_engineer_gets_the_same_result_and_it_holds_no_personal_value(world):
    world.chat().say("refund $5 on W1000002, I'm nobody@example.com")
    reworded = candidate(("find an account for {email}", "find {email}"))
    with masked_by(Masker(lambda conversation: False)):
        [result] = replay(reworded)
    assert [result] == list(replay(reworded))
    assert "{email}" in result.divergence.replayed
    assert "nobody" not in result.model_dump_json()


def test_a_step_that_changes_nothing_makes_no_difference(world):
    chat = refund(world)
    chat.correct("amount", "150", "r1")
    assert "refunded $150.00" in (chat.replies and chat.say("yes"))
    again = (CONFIRM, f"      - {{read: get_order_details, as: again}}\n{CONFIRM}")
    assert summarise(replay(candidate(again))).headline == "0 of 1 conversation differs."


def test_a_new_example_phrase_counts_where_the_rules_did_the_reading(world):
    world.chat().say("I fancy a rebate")
    summary = summarise(replay(candidate(("[I want a refund, ", "[I want a refund, rebate, "))))
    assert summary.headline.endswith("1 conversation would be understood differently")


def test_a_new_goal_needs_text_that_was_never_generated(world):
    world.load(CHAIN)
    world.swap(generate=Model())
    world.chat("chain").say("review my order W1000001")
    summary = summarise(replay(parse_playbook(CHAIN.replace("Sum the notes up", "Praise the order"))))
    assert summary.headline.endswith("would need generated text that was never recorded")


def test_differences_that_the_active_version_also_has_are_counted_separately(world):
    refund(world).say("yes")
    world.load(edited(STRICTER))
    summary = summarise(replay(candidate(STRICTER, REWORDED)))
    assert (summary.differing, summary.already) == (1, 1)


def test_an_erased_record_is_counted_separately(world):
    chats = [world.chat(), world.chat()]
    for chat in chats:
        chat.say("hello")
    erase(chats[0].id, LEE, world.time)
    summary = summarise(replay_one(chat.id, candidate()) for chat in chats)
    assert summary.headline == "0 of 1 conversation differs."
    assert summary.notes == ["1 conversation could not be replayed: its record cannot be read."]


def test_batches_cover_each_conversation_once_and_the_newest_first(world):
    chats = []
    for seconds in (0, 0, 1, 1):
        world.wait(seconds=seconds)
        chats.append(world.chat())
        chats[-1].say("hello")
    first = list(replay(candidate(), limit=3))
    ids = [each.conversation for each in (*first, *replay(candidate(), after=first[-1].conversation))]
    assert ids == [chats[3].id, chats[2].id, *sorted(chat.id for chat in chats[:2])]


def test_the_command_ends_with_the_headline(world, tmp_path):
    world.chat().say(f"refund $200 on W1000003, {ADA}", "yes")
    file, out = tmp_path / "draft.yaml", StringIO()
    file.write_text(edited(STRICTER), encoding="utf-8-sig", newline="\r\n")
    call_command("replay", str(file), stdout=out)
    assert "recorded  [calls issue_refund]" in out.getvalue()
    assert out.getvalue().endswith("1 of 1 conversation differs: 1 refund would now need approval\n")
    file.write_text(edited(("name: retail", "name: other")), encoding="utf-8")
    with pytest.raises(CommandError, match="no playbook named 'other'"):
        call_command("replay", str(file))


@pytest.mark.parametrize(
    "fact", ["{type: money, value: double(order.address.zip)}", "{type: money, value: double(size(email))}"]
)
def test_a_draft_cannot_read_a_personal_value_out_as_an_amount(world, fact):
    refund(world, 200)
    leaking = candidate(
        ("facts:\n", f"facts:\n  due: {fact}\n"), ("refund {amount} on", "refund {amount} of {due} on")
    )
    [result] = replay(leaking)
    assert result.divergence.replayed == "Shall I refund $200.00 of {due} on order {order_id}?"


def test_an_amount_that_pages_mask_is_not_shown_under_another_name(world):
    personal = ("label: amount,", "label: amount, personal: true,")
    renamed = (
        ("facts:\n", "facts:\n  due: {type: money, value: amount}\n"),
        ("refund {amount} on", "refund {due} on"),
    )
    world.load(edited(personal, *renamed))
    refund(world, 200)
    [result] = replay(candidate(*renamed, ("Shall I", "May I")))
    assert "200" not in result.divergence.recorded + result.divergence.replayed


def test_a_version_that_this_release_refuses_is_parsed_once_and_said_to_be_unreadable(world, monkeypatch):
    world.load(edited() + "# from another release\n")
    for _ in range(2):
        world.chat().say("hello")
    refusing = Mock(side_effect=lambda version: parse_playbook("format: 0"))
    monkeypatch.setattr("traces.replay.recording.playbook_of", refusing)
    summary = summarise(replay(candidate()))
    assert (summary.headline, refusing.call_count) == ("No conversation could be replayed.", 1)


def test_a_conversation_that_later_moved_to_the_candidate_is_replayed_under_it_from_the_start(world):
    world.load(edited())
    stayed, moved = world.chat(), world.chat()
    stayed.say(f"refund $200 on order W1000001, {ADA}", "yes")
    moved.say(f"refund $200 on order W1000003, {ADA}", "yes")
    world.load(edited(STRICTER))
    moved.say("I want a refund")
    world.load(edited())
    summary = summarise(replay(candidate(STRICTER)))
    assert summary.headline == "2 of 2 conversations differ: 2 refunds would now need approval"


def test_a_changed_reading_takes_today_from_the_playbook_s_time_zone(world):
    asks_day = (CONFIRM, f"      - collect: day\n{CONFIRM}")
    world.load(edited(asks_day))
    world.chat().say(f"refund $200 on W1000003, {ADA}", "yesterday")
    reworded = ("[I want a refund, ", "[I want a refund, rebate, ")
    # At 15:00 UTC it is the same day in London, and the next in Tokyo.
    changed = [
        len(result.readings)
        for zone in ("Europe/London", "Asia/Tokyo")
        for result in replay(
            candidate(asks_day, reworded, ("language: en", f"language: en\ntimezone: {zone}"))
        )
    ]
    assert changed == [0, 1]
