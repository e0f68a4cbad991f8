import json

import pytest
from django.apps import apps

from console.demo.examples import example_source
from console.site.repeated_forms.models import SentForm
from tests.console.conversations.pages import begin_chat, fields, words
from tests.console.playbooks.pages import CASE, COUNTER, STRICTER, Tester, refund, save, url
from tests.world import ADA
from traces.models import KeptCase
from turns.core.contracts.generation import Generation, Judgement
from turns.store import switches
from turns.store.models import AuditEntry, Conversation

PENDING = '{"status": "pending"}'


@pytest.fixture
def calls(world):
    """Every request that reaches the shop."""
    seen = []
    world.around = lambda request, proceed: (seen.append(request), proceed())[1]
    return seen


def rows():
    return {
        model: model._base_manager.count()
        for model in apps.get_models()
        if model not in (AuditEntry, SentForm)
    }


def test_a_draft_runs_to_its_end_and_leaves_nothing_but_the_audit_of_its_lookups(world, activator):
    save(activator, STRICTER)
    before, tester = rows(), Tester(activator, url("dry_run", "d1"))
    assert "which shows as pending?" in tester.say(refund(40))
    assert "You play the approver Refund of $40.00" in tester.say("yes")
    assert "This write would go out now" in tester.send(act="approve")
    assert "I have refunded" not in tester.send(act="unknown")
    said = tester.send(act="success", result='{"refund_id": "R-77"}')
    assert "I have refunded $40.00 on order #W1000001. The reference is R-77." in said
    assert "Refund Completed" in said
    assert (world.shop.write_requests, rows()) == (0, before)
    assert AuditEntry.objects.filter(act="reveal", actor="supervisor", detail__contains="get_order").exists()


@pytest.mark.parametrize(
    ("acts", "standing"),
    [(["reject"], "Rejected"), (["wait"], "Expired"), (["approve", "failure"], "Failed")],
)
def test_the_tester_chooses_how_it_goes_wrong(activator, acts, standing):
    tester = Tester(activator, url("dry_run", "v1"))
    tester.say(refund(200), "yes")
    assert f"Refund {standing}" in [tester.send(act=act) for act in acts][-1]


def test_an_engineer_reaches_no_real_record_and_answers_each_lookup_once(drafter, calls):
    tester = Tester(drafter, url("dry_run", "v1"))
    assert "You answer this lookup get_order_details" in tester.say(refund(40))
    assert '"status": "EXAMPLE"' in fields(tester.page)["result"]
    assert tester.say("hello?") == "Answer the lookup first."
    assert "line 1 column 2" in tester.send(act="success", result="{status}")
    assert "which shows as pending?" in tester.send(act="success", result=PENDING)
    assert "This write would go out now" in tester.say("yes")
    assert calls == []


def test_a_gate_that_blocks_is_named_and_a_lookup_that_timed_out_is_asked_again(drafter):
    tester = Tester(drafter, url("dry_run", "v1"))
    tester.say(refund(40))
    assert "Skip ahead" in tester.send(act="unknown")
    assert "You answer this lookup" in tester.send(act="wait")
    assert "Blocked by CANCELLED" in tester.send(act="success", result='{"status": "cancelled"}')


def test_a_suggested_result_has_the_fields_that_the_playbook_reads_or_is_that_of_a_case(drafter):
    condition = 'order.lines.exists(l, l.kind == "goods") && order.buyer.name.startsWith("A")'
    save(drafter, COUNTER.replace('order.status != "cancelled"', condition))

    def suggested():
        tester = Tester(drafter, url("dry_run", "d1"))
        tester.say(refund(40))
        return json.loads(fields(tester.page)["result"])

    assert suggested() == {"lines": [{"kind": "goods"}], "buyer": {"name": "EXAMPLE"}, "status": "EXAMPLE"}
    KeptCase.objects.create(playbook="counter", name="small", source=CASE)
    assert suggested() == {"order_id": "#W1000001", "status": "pending"}


def test_a_read_that_a_draft_has_changed_is_not_sent_because_it_may_be_a_write(activator, calls):
    read = "effect: read, public: true, arguments: {order_id: {}}"
    save(activator, COUNTER.replace(read, read + ", http: {method: POST, path: /cancel_pending_order}"))
    assert "You answer this lookup" in Tester(activator, url("dry_run", "d1")).say(refund(40))
    assert calls == []
    Tester(activator, url("dry_run", "v1")).say(refund(40))
    assert len(calls) == 1


def test_a_paused_lookup_is_not_sent(activator, calls):
    switches.switch("get_order_details", off=True, reason="overloaded")
    assert "You answer this lookup" in Tester(activator, url("dry_run", "v1")).say(refund(40))
    assert calls == []


def test_a_write_for_signed_in_customers_can_be_tried(activator):
    save(
        activator, COUNTER.replace("        as: refund\n", "        as: refund\n        identity: vouched\n")
    )
    assert "signed in" in Tester(activator, url("dry_run", "d1")).say(refund(40)).partition("Assistant")[2]
    tester = Tester(activator, url("dry_run", "d1"))
    tester.send(act="sign_in", **{"identity.email": ADA})
    assert "This write would go out now" in tester.say(refund(40), "yes")


def test_a_trial_belongs_to_its_tester_and_its_text(drafter, activator):
    save(activator, STRICTER)
    tester = Tester(activator, url("dry_run", "v1"))
    for other in (
        Tester(drafter, tester.address, tester.page),
        Tester(activator, url("dry_run", "d1"), tester.page),
    ):
        assert other.say("hello") == "This dry run has expired. Start again."


def test_support_may_try_a_version_but_not_a_draft(drafter, signed_in, support):
    save(drafter, STRICTER)
    assert [signed_in(support).get(url("dry_run", ref)).status_code for ref in ("v1", "d1")] == [200, 403]


def test_outside_the_demo_the_chat_page_is_a_trial_of_the_active_version(world, activator):
    world.load(STRICTER)
    for page in (
        activator.get("/chat/", {"playbook": "counter"}),
        activator.post("/chat/", {"playbook": "counter"}),
    ):
        assert "Dry run of counter · Version 2" in words(page)
    assert not Conversation.objects.exists()


def test_outside_the_demo_a_chat_begun_earlier_cannot_be_typed_into(world, activator, settings):
    settings.DEMO = True
    chat = begin_chat(world, activator, "counter")
    settings.DEMO = False
    assert activator.post(f"/chat/{chat.id}/", {"text": refund(200)}).status_code == 403
    assert Conversation.objects.get().accepted == 0


def test_a_trial_says_when_a_template_stood_in_and_when_the_judge_objects(world, drafter):
    world.load(example_source("leads"))
    address, lead = url("dry_run", "v1", name="leads"), "想买打印机，单位在上海，电话13917246835"
    assert "Brief: No model is set." in Tester(drafter, address).say(lead)
    world.swap(
        generate=lambda *_: Generation(output={"summary": "今天天气很好。"}),
        judge=lambda *_: Judgement(judge="j", serves_goal=False, why="It is about the weather."),
    )
    assert "The judge objects: It is about the weather." in Tester(drafter, address).say(lead)


def test_the_tester_presses_a_choice(activator):
    tester = Tester(activator, url("dry_run", "v1"))
    tester.say(refund(40))
    assert 'name="choice" value="c1-1"' in tester.page.text
    assert tester.send(choice="c1-9") == "That is no longer waiting."
    assert "This write would go out now" in tester.send(choice="c1-1")
