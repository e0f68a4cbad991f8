import re
from datetime import timedelta
from functools import partialmethod

import pytest
from django.core.management import call_command
from prometheus_client.parser import text_string_to_metric_families

from tests import ROOT
from tests.traces import scenarios
from tests.world import ADA, LEE
from turns.core.contracts.evidence import Observation
from turns.privacy.erasure import erase


@pytest.fixture
def scrape(api, engineer):
    client = api(engineer)

    def scrape():
        answer = client.get("/metrics", headers={"Accept": "text/plain;version=0.0.4"})
        assert answer["Content-Type"].startswith("text/plain; version=0.0.4")
        samples = (each for family in text_string_to_metric_families(answer.text) for each in family.samples)
        return {
            " ".join((each.name, *each.labels.values())).removeprefix("warrant_"): each.value
            for each in samples
        }

    return scrape


def test_counters_say_what_happened_and_outlast_erasure_and_reindexing(world, scrape):
    chat = world.chat()
    chat.say(f"Refund $25 on order W1000003, {ADA}", "yes")
    assert scrape()["turns_total"] == scrape()["stage_seconds_count validate"] == 2
    scenarios.vetoed(world)
    found = scrape()
    assert (found["writes_total success"], found["writes_total failure"]) == (1, 0)
    assert found["vetoes_total completion"] == 1
    assert found["stage_seconds_sum write"] > 0
    [model] = [name.split()[1] for name in found if name.startswith("model_calls_total")]
    assert (found[f"model_calls_total {model}"], found[f"model_input_tokens_total {model}"]) == (2, 642)
    assert erase(chat.id, LEE, world.time)
    assert scrape() == found
    call_command("reindex")
    assert scrape() == found


def test_ages_show_what_is_waiting(world, scrape):
    chat = scenarios.confirmed(world)
    world.wait(minutes=5)
    chat.post("hello?")
    world.time += timedelta(seconds=40)
    ages = [f"oldest_{name}_age_seconds" for name in ("approval", "input", "job")]
    assert [scrape()[name] for name in ages] == [340, 40, 40]
    chat.decide()
    assert [scrape()[name] for name in ages] == [0, 0, 0]


def test_an_unknown_write_counts_once_however_often_it_is_looked_up(world, scrape):
    chat = world.chat()
    chat.say(f"Refund $25 on order W1000003, {ADA}")
    world.swap(tools=SilentAfterWrites(world.tools))
    chat.say("yes")
    world.wait(minutes=20)
    found = scrape()
    assert chat.attempts[0].tries > 1
    assert (found["writes_total unknown"], found["oldest_unknown_write_age_seconds"]) == (1, 1200)


class SilentAfterWrites:
    def __init__(self, tools):
        self.tools = tools

    def call(self, name, tool, arguments, key=None, via="call"):
        if key is None:
            return self.tools.call(name, tool, arguments)
        return Observation(tool=name, arguments=arguments, status="unknown", key=key, via=via)

    resend = partialmethod(call, via="resend")
    look_up = partialmethod(call, via="lookup")


def test_the_alert_rules_name_only_metrics_and_labels_that_exist(world, scrape):
    scenarios.vetoed(world)
    found = {f"warrant_{name}" for name in scrape()}
    used = re.findall(
        r'(warrant_\w+)(?:\{\w+=~?"([^"]+)")?', (ROOT / "deploy/alerts.yaml").read_text("utf-8")
    )
    wanted = {f"{name} {label}".strip() for name, labels in used for label in labels.split("|")}
    assert wanted
    assert wanted - found - {name.split()[0] for name in found} == set()
