"""None of these tests has a database."""

import re

import pytest

from console.demo.examples import example_source
from tests import ROOT
from tests.traces.cases.sample import CASE, run
from traces.cases import run_sources
from turns.core.playbook.loader import parse_playbook

APPROVED = CASE[CASE.index("  - approve") : CASE.index("lookups")]


def test_a_case_passes_and_counts_its_checks():
    result = run()
    assert (result.passed, len(result.passed_checks)) == (True, 8)


@pytest.mark.parametrize(
    ("change", "layer", "line"),
    [
        (("type: money, label", "type: money, max: 100, label"), "understanding", 7),
        (("amount > 100", "amount > 200"), "decision", 13),
        (("Shall I credit", "May I credit"), "wording", 10),
        (("as: receipt", "as: receipt\n        with: {amount: \"'1.00'\"}"), "execution", 17),
        (("as: member", "as: member, with: {email: \"'x@example.com'\"}"), "execution", 5),
        (("Shall I credit {amount}?", "I have credited {amount}."), "wording", 5),
        (("The reference is {receipt.id}.", "Thanks."), "wording", 21),
    ],
)
def test_a_changed_playbook_fails_at_the_first_layer_that_went_wrong(change, layer, line):
    assert [(each.layer, each.line) for each in run(playbook=[change]).failures] == [(layer, line)]


@pytest.mark.parametrize(
    ("change", "layer", "got"),
    [
        (("state: {amount: 150}", "state: {amount: 15}"), "state", "{amount: 150.00}"),
        (("state: {amount: 150}", "state: {amout: null}"), "state", "Did you mean `amount`?"),
        (("start credit, ", ""), "understanding", "start credit"),
        (("active: true", "active: false"), "decision", "[refusal LAPSED]"),
        (("lacks: sorry", "lacks: Credited"), "wording", "I have credited"),
        (("outcome: success", "outcome: unknown"), "wording", "confirm"),
        (("approve: sam", "reject: sam"), "execution", "[]"),
        (("- approve: sam", "- approve: sam\n    of: 2"), "decision", "none"),
    ],
)
def test_a_failure_says_what_happened_instead(change, layer, got):
    [failure] = run(change).failures
    assert failure.layer == layer
    assert got in failure.got


def test_a_wrong_wording_does_not_hide_a_wrong_decision_further_on():
    result = run(playbook=[("Shall I credit", "May I credit"), ("amount > 100", "amount > 200")])
    assert [failure.layer for failure in result.failures] == ["wording", "decision"]


def test_the_case_in_the_manual_passes():
    manual = (ROOT / "docs/reference/cases.md").read_text("utf-8")
    [source] = re.findall("```yaml\n(.*?)```", manual, re.DOTALL)
    assert run_sources({"manual": source}, parse_playbook(example_source("retail"))).results[0].details == ""


def test_time_passes_and_staff_act():
    steps = """\
  - wait: 3h
    expect: {decision: [], wording: ""}
  - wait: 1h
    expect: {decision: [not_done EXPIRED]}
  - input: {kind: start_task, task: credit, values: {amount: 20}}
    expect: {state: {r1.amount: 150, amount: 20}}
"""
    assert run((APPROVED, steps)).details == ""


def test_a_stated_reading_goes_through_the_evidence_check():
    heard = "    heard: [{means: inform amount, quote: $150, value: 1500}]\n    expect:"
    [failure] = run(("    expect:", heard)).failures
    assert failure.layer == "understanding"
    assert "1500" not in failure.got


def test_a_stated_draft_goes_through_the_validator():
    free = [("tasks:", "wording: {modes: {confirm: free}}\ntasks:")]
    lie = ("    expect:", "    drafts: [[I have credited $150.00.]]\n    expect:")
    honest = ("    expect:", "    drafts: [['Shall I go ahead and credit $150.00?']]\n    expect:")
    assert run(lie, playbook=free).passed
    assert run(honest, playbook=free).failures[0].got == "Shall I go ahead and credit $150.00?"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("format: 1", "format: 2"), "a.yaml:1: `format` is not valid. It should be 1."),
        (("playbook: gym", "playbook: spa"), "a.yaml:3: it is a case for `spa`, not `gym`."),
        (
            ("      wording: Shall", "      wordng: Shall"),
            "a.yaml:10: unknown key `wordng`. Did you mean `wording`?",
        ),
        (
            ("[confirm]", "[confrim]"),
            "a.yaml:9: `decision` is not valid. `confrim` is not known here. Did you",
        ),
        (
            ("  - approve: sam", "    approve: sam"),
            "a.yaml:11: this step is not valid. Give each step a dash",
        ),
        (("execution: []", "execution:"), "a.yaml:14: `execution` is empty."),
        (("customer: yes", "customer: order #W123"), "a.yaml:11: `#W123` is read as a comment"),
        (("customer: yes", "customer: " + "y" * 4001), "the limit is 4,000."),
        (
            ("approve: sam", "input: {kind: takeover}"),
            "a.yaml:15: `input` is not valid. Give it a `kind`, one of",
        ),
        (("approve: sam", "input: {kind: edit}"), "a.yaml:15: `values` is missing."),
        (
            ("approve: sam", "approve: sam\n    at: 2026-03-02"),
            "a.yaml:16: `at` is not valid. Write a time with",
        ),
        (("approve: sam", "wait: 999999d"), "a.yaml:15: `wait` is not valid. One step waits for at most"),
        (("A large credit waits for approval", ""), "a.yaml:2: `name` is empty."),
        ((CASE, ""), "a.yaml:1: the case is empty. Start with `format: 1`, `name`, `playbook` and `steps`."),
        ((CASE, "#" * 200_001), "a.yaml:1: the case is over 200,000 characters."),
        ((CASE[CASE.index("    expect") :], ""), "a.yaml:4: no step expects anything"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_a_mistake_is_reported_at_its_line(change, message):
    result = run(change)
    assert not result.passed
    assert message in result.error
