import pytest

from tests.console.conversations.pages import awaiting_approval, fields, url, words
from tests.traces.labels.scenarios import CHAIN, DRIFT, REASONING, WITHOUT_TEMPLATES, review
from turns.adapters.llm.judge import fingerprint_of
from turns.core.contracts.replies import Draft, Passage
from turns.store.models import AuditEntry, Calibration, Input


@pytest.fixture
def staff(transactional_db, world, signed_in, support):
    world.eager = True
    return signed_in(support)


def calibrate_judge():
    counts = {"labelled": 30, "agreed": 30, "bad": 10, "caught": 10}
    Calibration.objects.create(judge=fingerprint_of("scripted"), playbook="review", **counts)


def turn_page(client, chat):
    return words(client.get(f"/turns/{chat.traces[0].turn}/"))


def test_an_off_topic_step_is_shown_where_it_stopped_and_can_be_retried(
    world, staff, model, signed_in, engineer
):
    calibrate_judge()
    model.answers["tip"] = DRIFT
    chat = review(world, WITHOUT_TEMPLATES)
    shown = staff.get(url("detail", chat.id))
    assert "Stopped at step 4. The judge found that the output does not serve" in words(shown)
    assert "Generate notes Done Written by a model, not verified Products – A kettle" in words(shown)
    assert "Generate analysis Off topic" in words(shown)
    assert "Try step 4 again The assistant takes the conversation back." in words(shown)
    assert "Try step" not in words(signed_in(engineer).get(url("detail", chat.id)))
    assert "Try step" not in words(staff.get(url("version", chat.id, chat.state.version)))

    model.answers["tip"] = "Keep it dry."
    page = words(staff.post(url("retry", chat.id, "r1"), fields(shown), follow=True))
    assert "support had a step tried again" in page
    assert "Try step" not in page
    assert "Keep it dry." in chat.replies[-1]
    assert AuditEntry.objects.get(act="retry_step").actor == "support"


def test_a_double_click_is_one_retry_even_if_the_step_fails_again(world, staff):
    chat = review(world, WITHOUT_TEMPLATES)
    form = fields(staff.get(url("detail", chat.id)))
    for _ in range(2):
        page = staff.post(url("retry", chat.id, "r1"), form, follow=True)
    assert "Stopped at step 3. No model is set." in words(page)
    assert Input.objects.filter(kind="retry_step").count() == 1
    staff.post(url("retry", chat.id, "r1"), fields(page))
    assert Input.objects.filter(kind="retry_step").count() == 2


def test_a_rejected_step_is_retried_once_and_asks_the_customer_again(world, staff):
    chat = awaiting_approval(world)
    assert "Try step" not in words(staff.get(url("detail", chat.id)))
    chat.decide(approve=False)
    assert "must confirm again, and someone else must approve" in words(staff.get(url("detail", chat.id)))
    page = words(staff.post(url("retry", chat.id, "r1"), follow=True))
    assert "This tries request r1 again." in page
    assert "Try step" not in page
    assert "Shall I cancel" in chat.replies[-1]
    assert "was waiting to be tried again" in words(staff.post(url("retry", chat.id, "r1"), follow=True))
    assert staff.post(url("retry", chat.id, "r9")).status_code == 404


def test_a_turn_shows_each_attempt_and_why_the_template_was_used(world, model, signed_in, engineer):
    model.answers["tip"] = "Too long. " * 30
    page = turn_page(signed_in(engineer), review(world))
    assert "The model's answers did not fit the step's fields. The step used its template." in page
    assert page.count("did not fit the schema at tip (too_long) Raw output") == 3
    assert "Filled in from a template tip Each product's leaflet" in page
    assert "missing from the record" not in page


def test_a_turn_says_whether_a_verdict_was_binding(world, model, signed_in, supervisor):
    client, model.answers["products"] = signed_in(supervisor), [DRIFT]
    page = turn_page(client, review(world, WITHOUT_TEMPLATES))
    assert "The judge objected, but may not block." in page
    assert f"Bad {REASONING} Only recorded" in page
    calibrate_judge()
    page = turn_page(client, review(world, WITHOUT_TEMPLATES))
    assert f"Generated output Not used products – {DRIFT}" in page
    assert f"Bad {REASONING} Binding" in page
    assert "does not serve the step's goal. The step stopped." in page


def test_a_turn_shows_a_reply_that_the_judge_stopped(world, model, signed_in, engineer):
    calibrate_judge()
    world.load(CHAIN + "wording: {mode: free}\n")
    draft = Draft(passages=(Passage(text="Lovely weather. What is the order number?"),), method="free")
    world.swap(render=lambda *_: draft)
    chat = world.chat("review")
    assert chat.say("review my order") == "What is the order number?"
    assert f"2 drafts were stopped. Stopped by the judge: {REASONING}" in turn_page(signed_in(engineer), chat)
