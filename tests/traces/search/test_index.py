from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import Sum
from django.test.utils import CaptureQueriesContext

from tests.traces import scenarios
from tests.traces.search.pages import sample_conversations
from traces.index.update import forget
from traces.models import Entry, Total
from traces.totals.update import TotalsDelta
from turns.store.models import Trace


def index():
    totals = Total.objects.values_list("day", "tag").annotate(Sum("turns"), Sum("amount"))
    return list(Entry.objects.order_by("id").values()), {row for row in totals if row[2] or row[3]}


def test_a_rebuild_gives_the_same_index_whatever_state_it_was_in(world):
    sample_conversations(world)
    scenarios.unanswered(world)
    scenarios.corrected_lead(world)
    scenarios.interrupted(world)
    live = index()
    assert len(live[0]) == Trace.objects.values("turn").distinct().count()

    call_command("reindex")
    assert index() == live

    Entry.objects.filter(id=live[0][0]["id"]).delete()
    Entry.objects.filter(id=live[0][1]["id"]).update(terms="outcome:failed")
    Total.objects.filter(tag="outcome:replied").update(turns=999)
    Total.objects.create(day=date(2020, 1, 1), tag="outcome:failed", lane=3, turns=1, amount=5)
    call_command("reindex")
    assert index() == live

    Entry.objects.all().delete()
    Total.objects.all().delete()
    call_command("reindex")
    assert index() == live


def test_removing_a_conversation_restores_the_index_and_totals(world):
    scenarios.blocked(world)
    before = index()
    chat = scenarios.approved(world)
    assert index() != before
    forget(chat.id)
    assert index() == before


def test_totals_hold_nothing_that_a_customer_typed(world):
    scenarios.approved(world)
    tags = " ".join(Total.objects.values_list("tag", flat=True)).lower()
    assert "outcome:completed" in tags
    assert not [word for word in ("ada.park", "w1000001", "mistake", "cnv_", "apr_") if word in tags]


def test_a_trace_costs_two_statements(world):
    chat = world.chat()
    with CaptureQueriesContext(connection) as captured:
        chat.say("hello")
    assert len([query for query in captured if "traces_" in query["sql"]]) == 2


def test_a_trace_and_its_entry_are_written_together_or_not_at_all(world, monkeypatch):
    monkeypatch.setattr(TotalsDelta, "add_to", scenarios.throw)
    world.chat().say("hello")
    assert not Trace.objects.exists()
    assert not Entry.objects.exists()


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time.")
@pytest.mark.django_db(transaction=True)
def test_overlapping_transactions_add_to_one_total_without_waiting():
    def add():
        tally = TotalsDelta()
        tally.turns["outcome:replied"] = 1
        tally.add_to(date(2026, 3, 2))

    def add_or_give_up():
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute("SET LOCAL lock_timeout = '2s'")
                add()
        finally:
            connection.close()

    with transaction.atomic(), ThreadPoolExecutor(1) as other:
        add()
        other.submit(add_or_give_up).result()
    add()
    assert list(Total.objects.order_by("lane").values_list("lane", "turns")) == [(0, 2), (1, 1)]
