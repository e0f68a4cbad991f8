import json

from tests.traces.labels.scenarios import CHAIN, lead, review
from turns.core.lint import check_playbook


def test_the_manuals_chain_hands_each_steps_output_to_the_next(world, model, server):
    check_playbook(CHAIN, "review.yaml")
    chat = review(world)
    assert "Order #W1000001 shows as pending. Keep it clean and dry." in chat.replies[-1]
    assert [request.job for request in server.requests] == ["generation", "judgement"] * 2
    assert json.loads(server.requests[2].question)["material"] == {"products": ["A kettle"]}


def test_it_runs_with_no_model(world):
    assert "Each product's leaflet says how to care for it." in review(world).replies[-1]


def test_a_leads_summary_reaches_the_crm_and_the_model_sees_no_contact(world, model, server):
    chat = lead(world)
    chat.say("确认")
    assert chat.attempts[0].write.values["summary"] == "上海的客户要采购电脑。"
    assert chat.requests[0].lifecycle == "completed"
    assert ["13800138000" in request.text for request in server.requests] == [False, False]


def test_with_no_model_the_summary_is_the_templates(world):
    chat = lead(world)
    chat.say("确认")
    assert chat.attempts[0].write.values["summary"] == "上海的客户，需求是一批办公电脑。"
