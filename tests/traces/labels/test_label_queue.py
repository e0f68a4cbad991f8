import pytest
from django.core.management import call_command
from django.urls import reverse
from playwright.sync_api import expect

from tests.cast import PASSWORD
from tests.console.conversations.pages import words
from tests.traces.labels.scenarios import REASONING, lead_with_summary
from tests.world import LEE
from traces.labels.models import Output
from traces.labels.queue import add_judged_outputs
from turns.core.contracts.trace import Result
from turns.privacy.erasure import erase
from turns.store.commit import Commit
from turns.store.models import AuditEntry

JUDGE = "/judge/"


def address(output):
    return reverse("labels:output", args=[output.id])


def outputs(world, *summaries):
    for summary in summaries:
        lead_with_summary(world, summary)
    return list(Output.objects.order_by("id"))


def labels():
    return list(Output.objects.order_by("id").values_list("serves_goal", flat=True))


def test_a_trace_with_nothing_judged_costs_no_query(world, django_assert_num_queries):
    chat = world.chat()
    chat.say("hello")
    (trace,) = chat.traces
    change = Commit(chat.state, trace.turn, None, Result.COMMITTED, trace.stages)
    with django_assert_num_queries(0):
        add_judged_outputs(trace, change)


def test_an_empty_page_explains_when_outputs_appear(signed_in, engineer):
    assert "Outputs appear here once WARRANT_MODEL is set" in words(signed_in(engineer).get(JUDGE))


def test_outputs_come_newest_first_and_each_label_is_audited(world, signed_in, engineer):
    first, second, third = outputs(world, "一", "二", "三")
    client = signed_in(engineer)
    assert address(third) in client.get(JUDGE).text
    assert client.post(address(third), {"label": "bad"}).url == f"{address(second)}?last={third.id}"
    assert client.post(address(second), {"label": "skip"}).url.startswith(address(first))
    page = words(client.post(address(first), {"label": "good"}, follow=True))
    assert "1 good, 1 bad, 1 waiting" in page
    assert page.count("Disagrees") == 1
    assert labels() == [True, None, False]
    entries = AuditEntry.objects.filter(act="label").order_by("id")
    assert list(entries.values_list("actor", "detail")) == [("engineer", "bad"), ("engineer", "good")]


def test_the_verdict_is_shown_only_after_the_label(world, signed_in, supervisor):
    (output,), client = outputs(world, "<b>摘要</b>"), signed_in(supervisor)
    page = client.get(address(output)).text
    assert "&lt;b&gt;摘要" in page
    assert "own reasoning" not in page + client.get(JUDGE).text
    assert output.trace.turn not in page
    assert REASONING in words(client.post(address(output), {"label": "good"}, follow=True))


def test_the_same_output_is_asked_and_counted_once(world, signed_in, engineer):
    (older, newer), client = outputs(world, "一样", "一样"), signed_in(engineer)
    assert client.post(address(newer), {"label": "good"}).url == JUDGE
    page = words(client.post(address(older), {"label": "bad"}, follow=True))
    assert "0 good, 1 bad, 0 waiting" in page
    assert "Label outputs" not in page
    assert labels() == [False, None]


def test_anything_but_a_label_is_refused(world, signed_in, engineer):
    (output,) = outputs(world, "一")
    assert signed_in(engineer).post(address(output), {"label": "maybe"}).status_code == 400
    assert labels() == [None]


def test_engineers_label_with_personal_values_masked(world, signed_in, engineer, supervisor):
    (output,), client = outputs(world, "请拨打13800138000"), signed_in(engineer)
    assert "请拨打13800138000" in signed_in(supervisor).get(address(output)).text
    for page in (client.get(address(output)), client.post(address(output), {"label": "bad"}, follow=True)):
        assert "13800138000" not in page.text
    assert "Reveal personal values" in client.get(address(output)).text
    reveal = f"/conversations/{output.conversation_id}/reveal/"
    revealed = client.post(reveal, {"next": address(output)}, follow=True)
    assert (revealed.request["PATH_INFO"], "请拨打13800138000" in revealed.text) == (address(output), True)


def test_a_label_outlasts_a_rebuilt_index_and_goes_with_its_conversation(world, signed_in, engineer):
    (output,) = outputs(world, "一")
    signed_in(engineer).post(address(output), {"label": "good"})
    call_command("reindex")
    assert labels() == [True]
    assert erase(output.conversation_id, LEE, world.time)
    assert labels() == []


@pytest.mark.browser
def test_labelling_by_keyboard(transactional_db, live_server, world, supervisor, page):
    outputs(world, "第一", "第二", "第三")
    page.goto(live_server.url + JUDGE)
    page.get_by_label("Username").fill("supervisor")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="Label outputs").click()
    for shown, key in (("第三", "g"), ("第二", "u"), ("第三", "b"), ("第二", "s"), ("第一", "g")):
        expect(page.locator("#output")).to_contain_text(shown)
        page.wait_for_load_state()
        page.keyboard.press(key)
    expect(page.locator("#judge-status-leads")).to_contain_text("1 good, 1 bad, 1 waiting")
    assert labels() == [True, None, False]
