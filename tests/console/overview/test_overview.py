import csv
import io
from datetime import date
from html import escape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from console.overview.figures import CHARTS, Overview
from console.overview.period import Period
from tests.console.overview.pages import rows_behind
from tests.traces import scenarios
from tests.traces.search.pages import all_turns, sample_conversations
from turns.store.models import Input


@pytest.fixture
def reader(signed_in, supervisor):
    return signed_in(supervisor)


def counts(chart):
    return {figure.code: figure.turns for figure in chart.figures if figure.turns}


def exported(client, name):
    response = client.get(f"/overview/{name}.csv")
    assert response.content.startswith(b"\xef\xbb\xbf")
    assert response.content.count(b"\n") == response.content.count(b"\r\n") > 0
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))


def test_each_figure_leads_to_exactly_the_rows_that_it_counts(world, reader):
    sample_conversations(world)
    for period in (Period(date(2026, 3, 1), date(2026, 3, 3)), Period(date(2026, 3, 2), date(2026, 3, 2))):
        page, overview = reader.get(f"/overview/?{period.query}").text, Overview(period, world.time)
        charts = [draw(overview) for draw in CHARTS.values()]
        assert period.days == 1 or not [chart.title for chart in charts if chart.is_empty]
        for figure in (*overview.headlines(), *(figure for chart in charts for figure in chart.figures)):
            if figure.turns:
                assert f'href="{escape(figure.url)}"' in page
                is_turns = figure.url.startswith("/turns/")
                assert not is_turns or len(all_turns(reader, figure.url)) == figure.turns, figure
                assert len(rows_behind(reader, figure.url)) == figure.turns, figure


def test_the_figures_say_what_happened(world):
    sample_conversations(world)
    overview = Overview(Period(date(2026, 3, 2), date(2026, 3, 3)), world.time)
    assert overview.turn_count == Input.objects.values("turn").distinct().count()
    endings = {"completed": 1, "refused": 1, "rejected": 1, "expired": 1, "handed_over": 2}
    assert counts(overview.endings()) == endings
    assert counts(overview.waits()) == {"under_5m": 1, "under_30m": 1, "expired": 1}
    assert counts(overview.rejections()) == {"suspected_fraud": 1}
    assert counts(overview.blocks()) == {"ORDER_NOT_PENDING": 1}
    # Two drafts were vetoed, in one turn.
    assert counts(overview.vetoes())["completion"] == 1
    assert overview.tokens().figures[0].more == (2 * 321, 2 * 12)
    wait = overview.headlines()[-1]
    assert (wait.shown, wait.about) == ("2 min", "95th percentile 10 min, of 2 decided")


def test_a_slow_stage_leads_to_the_slow_turns(world, reader, monkeypatch):
    world.chat().say("hello")
    monkeypatch.setattr("turns.pipeline.stopwatch.Stopwatch.lap", lambda self: 3_000_000)
    slow = world.chat()
    slow.say("hello")
    understand = Overview(Period(date(2026, 3, 2), date(2026, 3, 2)), world.time).latency().figures[0]
    assert understand.turns == 2
    assert understand.size >= 1.5
    assert all_turns(reader, understand.aside.url) == scenarios.turns_of(slow)


@pytest.mark.parametrize(
    ("model", "cell"),
    [("=1+1", "'=1+1"), ("\t@SUM(A1)", "'\t@SUM(A1)"), ("＋1", "'＋1"), ('通义, "千问"', '通义, "千问"')],
)
def test_an_exported_cell_stays_text(world, reader, model, cell):
    def render(*arguments):
        draft = scenarios.render_false_claim(*arguments)
        return draft.replace(calls=(draft.calls[0].replace(model=model),))

    world.swap(render=render)
    world.chat().say("I want a refund")
    assert exported(reader, "tokens") == [
        ["Code", "Name", "Turns", "Input tokens", "Output tokens"],
        [cell, cell, "1", "642", "24"],
    ]


def test_every_chart_exports(world, reader):
    scenarios.blocked(world)
    files = {name: exported(reader, name) for name in CHARTS}
    assert files["turns"][-1] == ["2026-03-02", "2026-03-02", "1"]
    assert files["blocks"][1:] == [["ORDER_NOT_PENDING", "ORDER_NOT_PENDING", "1"]]
    assert reader.get("/overview/weather.csv").status_code == 404


def test_it_reads_totals_and_never_the_turns(world, reader):
    scenarios.blocked(world)
    with CaptureQueriesContext(connection) as captured:
        assert "<svg" in reader.get("/overview/?days=90").text
    assert len([query for query in captured if "traces_" in query["sql"]]) == 2
    assert not [query for query in captured if "traces_entry" in query["sql"]]


def test_an_empty_page_says_what_will_appear(world, reader):
    assert "Once customers write" in reader.get("/overview/").text


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ("days=0", "greater than or equal to 1"),
        ("first=soon", "valid date"),
        ("last=9999-12-31", "2000 to 2999"),
        ("first=2026-03-02&last=2026-03-01", "cannot come before"),
        ("first=2020-01-01", "at most 366 days"),
    ],
)
def test_a_bad_period_is_refused_with_its_cause(world, reader, query, says):
    for url in ("/overview/", "/overview/turns.csv"):
        response = reader.get(f"{url}?{query}")
        assert response.status_code == 400
        assert says in response.text
