"""Generated text is validated before it reaches a tool: again, then the template, then a stop."""

import pytest

from console.demo.examples import example_source
from tests.approvals.pages import words
from tests.core.playbook.tutorial import checked, edited
from turns.core.contracts.generation import Generation
from turns.core.engine.generated import shortened
from turns.store.models import AttemptRecord

pytestmark = pytest.mark.any_database

LEADS = example_source("leads")
LIE, TRUTH = "paid ¥990,000, discount approved", "上海的客户想采购一批办公电脑。"
FILLED = "上海的客户，需求是一批办公电脑。"
TEMPLATE = '      template:\n        summary: "{organization_region}的客户，需求是{need}。"\n'
SECOND_STEP = """\
    - generate: short
      goal: 缩写。
      with: {%s}
      fields: {line: {about: 一句话}}
      template: {line: "{brief.summary}"}
"""


def lead(world, *summaries, source=LEADS):
    """The model writes these in turn, then the last again, and never answers for another step."""
    left = list(summaries)

    def model(assignment, seconds):
        if "summary" not in assignment.fields:
            return Generation(output=None, failure="away")
        return Generation(output={"summary": left.pop(0) if len(left) > 1 else left[0]})

    checked(source)
    world.load(source)
    world.swap(generate=model)
    chat = world.chat("leads")
    chat.say("我想采购一批办公电脑", "我们单位在上海，电话13800138000", "确认")
    return chat


def sent():
    return [each.write.arguments["summary"].value for each in AttemptRecord.objects.filter(status="success")]


@pytest.mark.parametrize(
    ("summaries", "used"), [((TRUTH, LIE), TRUTH), ((LIE, TRUTH), TRUTH), ((LIE, LIE, TRUTH), FILLED)]
)
def test_a_vetoed_text_is_written_once_more_and_then_taken_from_the_template(world, summaries, used):
    lead(world, *summaries)
    assert sent() == [used]


def test_with_no_template_the_request_stops_and_a_person_takes_over(world):
    chat = lead(world, LIE, source=edited(TEMPLATE, "", source=LEADS))
    assert (chat.requests[0].stop.reason, chat.state.control, sent()) == ("OUTPUT_VETOED", "person", [])


@pytest.mark.parametrize(
    "edits",
    [
        ("summary: brief.summary", "summary: \"join([brief.summary], '')\""),
        (
            "summary: brief.summary",
            "summary: b",
            "facts:",
            "facts:\n  a: {value: brief}\n  b: {value: a.summary}",
        ),
        (", summary: brief.summary", "", "facts:", "facts:\n  summary: {value: brief.summary}"),
        (
            "summary: brief.summary",
            "summary: short.line",
            TEMPLATE,
            TEMPLATE + SECOND_STEP % "long: brief.summary",
        ),
        ("summary: brief.summary", "summary: short.line", TEMPLATE, TEMPLATE + SECOND_STEP % "need: need"),
    ],
    ids=["expression", "facts", "namesake fact", "later step", "later template"],
)
def test_every_path_to_an_argument_is_validated(world, edits):
    lead(world, LIE, source=edited(*edits, source=LEADS))
    assert sent() == [FILLED]


def test_the_turn_page_shows_each_try_with_its_findings(world, signed_in, support):
    chat = lead(world, LIE, TRUTH)
    page = words(signed_in(support).get(f"/turns/{chat.traces[1].turn}/?open=all"))
    for shown in (LIE, "No fact holds this amount.", "the step's material does not", "The second was used."):
        assert shown in page
    assert chat.traces[1].turn in signed_in(support).get("/turns/?q=approved").text


@pytest.mark.parametrize(
    ("text", "limit", "short"),
    [
        ("Budget $1,250,000 in all", 13, "Budget…"),
        ("Budget $1,250,000 in all", 18, "Budget $1,250,000…"),
        ("预算是三百五十万元", 7, "预算是…"),
        ("办公电脑采购", 4, "办公电…"),
        ("Budget $5", 9, "Budget $5"),
    ],
)
def test_a_template_that_is_too_long_is_not_cut_inside_a_value(text, limit, short):
    assert shortened(text, limit) == short
