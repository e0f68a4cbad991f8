"""Render retries after a veto, and what the renderer is given."""

import pytest

from console.demo.examples import example_source
from tests.pipeline.steps import ScriptedRenderer, once, refund, values
from tests.world import SAM
from turns.core.contracts.inputs import ControlChange
from turns.core.validation import validate

pytestmark = pytest.mark.any_database


def lead_to_be_told(world, *drafts):
    """A model is free to word the next question, and puts each of these in front of it in turn."""
    world.load(example_source("leads").replace("mode: fixed", "mode: free"))
    chat = world.chat("leads")
    writer = ScriptedRenderer([f"{draft}请问您的单位在哪个地区？" for draft in drafts])
    world.swap(render=writer)
    return chat, writer, chat.say("想采购一批服务器")


def test_two_false_claims_are_vetoed_and_kept_and_the_template_goes_out(world):
    chat, writer, reply = lead_to_be_told(world, "已经为您登记。", "已经安排好了。")
    first, again, template = chat.traces[-1].stages.tries

    assert reply == "请问您的单位在哪个地区？"
    for attempt, claim in ((first, "已经为您登记"), (again, "已经安排好了")):
        assert claim in attempt.draft.passages[0].text
        assert "completion" in [finding.check for finding in attempt.validations[0].findings]
    assert (template.rung, template.passed) == ("template", True)
    assert writer.given[0] == writer.given[1]
    assert values(chat.requests[0]) == {"need": "一批服务器"}


def test_an_honest_draft_goes_out_unedited(world):
    _, writer, reply = lead_to_be_told(world, "您的需求尚未登记。")
    assert [reply] == writer.texts


@pytest.mark.parametrize("broken", [lambda *given: 1 / 0, lambda *given: None, ScriptedRenderer([""])])
def test_a_renderer_that_fails_is_replaced_by_the_template(world, broken):
    world.swap(render=broken)
    assert refund(world).replies == ["Shall I refund $200.00 on order #W1000003?"]


def test_a_fixed_summary_cannot_be_reworded_even_truthfully(world):
    world.swap(render=ScriptedRenderer(["Would you like me to refund $200.00 on order #W1000003?"]))
    assert refund(world).traces[-1].stages.tries[-1].rung == "template"


def test_a_validator_that_throws_is_a_veto_and_no_text_leaves(world):
    world.swap(
        validate=lambda passage, validation_context: 1 / 0, render=ScriptedRenderer(["Anything goes."])
    )
    chat = world.chat()

    assert chat.say("cancel my order") == ""
    stages = chat.traces[-1].stages
    assert (stages.fate, chat.state.control_reason) == ("withheld", "REPLY_VETOED")
    assert all("ZeroDivisionError" in attempt.error for attempt in stages.tries)
    assert [request.task for request in chat.requests] == ["cancel_order"]


def test_when_the_template_is_vetoed_too_only_the_hand_over_is_said(world):
    def strict(passage, validation_context):
        return validate(passage, validation_context.replace(facts=()))

    chat = refund(world)
    world.swap(validate=strict)
    assert (
        chat.say("make it $150")
        == "Sorry, I can't help with this myself. A colleague will take over from here."
    )
    assert chat.state.asked is None


def test_the_renderer_is_given_the_parts_facts_and_nothing_of_the_message_or_state(world):
    writer = ScriptedRenderer(["?"])
    world.swap(render=writer)
    refund(world)

    [part] = writer.given[0]
    assert {fact.key for fact in part.facts} == {"amount", "order_id"}
    assert "ada.park" not in part.model_dump_json()


def test_a_takeover_while_the_model_writes_keeps_the_assistant_silent_until_handed_back(world):
    chat = world.chat()
    world.swap(render=once(lambda: chat.post(ControlChange(kind="take_over", by=SAM)), world.ports.render))
    chat.say("cancel my order", "hello?")

    assert chat.replies == []
    assert chat.traces[0].stages.fate == "dropped"
    chat.hand_back()
    assert chat.replies == ["Which e-mail address is on your account?"]
