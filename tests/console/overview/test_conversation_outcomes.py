from datetime import date

import pytest
from django.core.management import call_command

from console.demo.drills.run import play_demo_drills
from console.overview.figures import Overview
from console.overview.period import Period
from tests.console.overview.pages import rows_behind
from tests.traces import scenarios
from tests.world import ADA, LEE
from traces.models import Total
from traces.totals.waits import percentile, rounded_wait
from turns.privacy.erasure import erase
from turns.store.models import Conversation

MARCH = Period(date(2026, 3, 1), date(2026, 3, 31))
REFUND = f"Refund $25 on order W1000003, {ADA}"
GIBBERISH = "zxqv blorp wug"


def outcomes(world, period=MARCH):
    figures = Overview(period, world.time).conversations().figures
    return {figure.code: figure.turns for figure in figures if figure.turns}


@pytest.mark.parametrize(
    ("texts", "at_once", "later"),
    [
        ([REFUND, "yes", "thanks, bye"], "resolved", "resolved"),
        ([GIBBERISH, REFUND, "yes"], "resolved", "resolved"),
        ([REFUND, "yes", GIBBERISH], "open", "not_understood"),
        ([REFUND, "yes", "I want a refund"], "open", "abandoned"),
        ([REFUND], "open", "abandoned"),
        (["hello"], "open", "abandoned"),
        ([REFUND, "never mind, forget it"], "withdrawn", "withdrawn"),
        ([REFUND, "yes", "let me talk to a person"], "handed_over", "handed_over"),
    ],
)
def test_a_conversation_counts_once_by_how_it_ended(world, texts, at_once, later):
    world.chat()  # its customer never writes
    world.chat().say(*texts)
    assert outcomes(world) == {at_once: 1}
    world.wait(minutes=31)
    assert outcomes(world) == {later: 1}


def test_waiting_for_an_approver_is_not_abandoning(world):
    world.wait(hours=8)  # so that it is decided on the next day
    chat = scenarios.confirmed(world)
    world.wait(hours=3)
    assert outcomes(world) == {"open": 1}
    chat.decide(approve=False)
    assert outcomes(world, Period(date(2026, 3, 2), date(2026, 3, 2))) == {"declined": 1}
    assert outcomes(world, Period(date(2026, 3, 3), date(2026, 3, 3))) == {}


def test_dead_ends_lower_the_resolved_share_and_lead_to_their_conversations(
    world, signed_in, supervisor, monkeypatch
):
    world.chat().say(REFUND, "yes")
    left = [world.chat() for _ in range(3)]
    for chat in left:
        chat.say("I want a refund")
    world.wait(hours=1)
    resolved, _, _, abandoned, *_ = Overview(MARCH, world.time).headlines()
    assert (resolved.shown, abandoned.shown) == ("25%", "75%")
    reader = signed_in(supervisor)
    assert f'href="/conversations/{left[0].id}/">I want a refund' in reader.get(abandoned.url).text
    monkeypatch.setattr("console.overview.rows.BATCH", 2)
    assert sorted(row["Conversation"] for row in rows_behind(reader, abandoned.url)) == sorted(
        chat.id for chat in left
    )
    erase(left[0].id, LEE, world.time)
    assert outcomes(world) == {"resolved": 1, "abandoned": 2}


def test_the_list_masks_for_engineers_and_they_cannot_export_a_search_for_words(world, signed_in, engineer):
    world.chat().say(REFUND)
    reader = signed_in(engineer)
    page = reader.get("/overview/open/").text
    assert "Refund" in page
    assert ADA not in page
    assert reader.get("/turns/export.csv", {"q": ADA}).status_code == 403


def test_exported_turns_have_their_figures_and_no_text(world, signed_in, supervisor, monkeypatch):
    chat = scenarios.confirmed(world)
    world.wait(seconds=95)
    chat.decide()
    monkeypatch.setattr("console.overview.turn_export.BATCH", 2)
    rows = rows_behind(signed_in(supervisor), "/turns/")
    assert sorted(row["Turn"] for row in rows) == sorted(scenarios.turns_of(chat))
    assert rows[0]["Approval wait (s)"] == "95"
    assert "ada" not in str(rows).lower()


def test_drills_are_left_out_even_after_a_reindex(transactional_db, world):
    play_demo_drills()
    assert Conversation.objects.count() == 4
    call_command("reindex")
    assert not Total.objects.exists()


def test_conversations_of_an_earlier_release_are_counted_after_a_reindex(world, signed_in, supervisor):
    scenarios.blocked(world)
    Conversation.objects.update(outcome="unindexed")
    Total.objects.filter(tag__startswith="conversations:").delete()
    assert "warrant reindex" in signed_in(supervisor).get("/overview/").text
    call_command("reindex")
    assert "warrant reindex" not in signed_in(supervisor).get("/overview/").text
    assert outcomes(world) == {"declined": 1}


def test_percentiles_are_by_nearest_rank():
    waits = {10: 10, 60: 9, 7200: 1, 5: 0}
    assert [percentile(waits, percent) for percent in (50, 55, 95, 96)] == [10, 60, 60, 7200]
    assert percentile({5: 0}, 50) is None
    assert [rounded_wait(seconds) for seconds in (59, 95, 700, 5000, 90_500)] == [59, 96, 720, 5040, 90_000]
