from console.playbooks import review_run
from console.playbooks.drafts import open_draft
from tests.console.conversations.pages import HTMX, fields, words
from tests.console.playbooks.pages import (
    CASE,
    COUNTER,
    STRICTER,
    activate,
    active_source,
    post,
    refund,
    reviewed,
    save,
    url,
)
from tests.world import ADA
from traces.models import KeptCase
from turns.store.models import AuditEntry


def talked(world, *texts):
    chat = world.chat("counter")
    chat.say(*texts)
    return chat


def audited():
    return list(AuditEntry.objects.filter(act="playbook").order_by("id").values_list("actor", "detail"))


def test_a_review_shows_the_diff_and_the_replay_and_activation_records_who_and_why(world, drafter, activator):
    differing = talked(world, refund(40), "yes")
    talked(world, refund(5), "yes")
    save(drafter, STRICTER)
    assert "<ins>20</ins>" in activator.get(url("review", "d1")).text
    review = reviewed(activator, "d1")
    assert "1 of 2 conversations differ: 1 refund would now need approval" in words(review)
    assert f'href="/turns/{differing.traces[1].turn}/"' in review.text

    page = words(activate(activator, "d1", review))
    assert active_source() == STRICTER
    assert "Version 2 Active Activated by supervisor" in page
    assert "Drafted by engineer" in page
    assert open_draft("counter") is None
    ((actor, detail),) = audited()
    assert actor == "supervisor"
    assert detail.startswith("version 2; from d1; 1 of 2 conversations differed")


def test_a_replay_goes_in_batches_and_rounds_and_counts_each_conversation_once(world, activator, monkeypatch):
    monkeypatch.setattr(review_run, "BATCH_SECONDS", 0)
    monkeypatch.setattr(review_run, "ROUND", 2)
    for _ in range(3):
        talked(world, refund(40), "yes")
    save(activator, STRICTER)
    page = activator.get(url("review", "d1"))
    while "1 of 2…" not in words(page):
        page = post(activator, url("review", "d1"), fields(page), headers=HTMX)
        assert 'hx-trigger="load"' in page.text
    assert "must be reviewed first" in words(activate(activator, "d1", page))
    page = reviewed(activator, "d1")
    assert "the newest 2 of 3 conversations" in words(page)
    assert "3 of 3 conversations differ" in words(
        post(activator, url("review", "d1"), fields(page), headers=HTMX)
    )


def test_only_the_text_that_was_reviewed_is_activated(drafter, activator):
    save(drafter, STRICTER)
    review = reviewed(activator, "d1")
    save(drafter, COUNTER.replace("amount > 100", "amount > 999"))
    assert "must be reviewed first" in words(activate(activator, "d2", review))
    assert "must be reviewed first" in words(activate(activator, "d1", reviewed(drafter, "d1")))
    assert active_source() == COUNTER
    assert "engineer has saved a later draft" in words(activator.get(url("review", "d1")))
    activate(activator, "d1", review)
    assert active_source() == STRICTER
    assert open_draft("counter").number == 2


def test_a_review_expires_when_another_version_is_activated(world, activator):
    save(activator, STRICTER)
    review = reviewed(activator, "d1")
    world.load(COUNTER + "# a colleague's\n")
    assert "The active version changed" in words(activate(activator, "d1", review))
    assert (active_source(), audited()) == (COUNTER + "# a colleague's\n", [])


def test_open_requests_are_listed_masked_and_finish_on_their_version(world, drafter, activator):
    chat = talked(world, refund(40))
    save(drafter, STRICTER)
    assert f"{ADA} Refund Awaiting confirmation Version 1" in words(activator.get(url("review", "d1")))
    masked = words(drafter.get(url("review", "d1")))
    assert "Refund Awaiting confirmation" in masked
    assert ADA not in masked
    activate(activator, "d1", open="finish")
    assert "review" in chat.say("yes")  # the active version's stricter rule applies too
    chat.decide()
    assert "I have refunded $40.00" in chat.replies[-1]


def test_requests_handed_to_a_person_lose_their_consent_and_the_customer_is_told(world, activator):
    waiting, finished = talked(world, refund(200), "yes"), talked(world, refund(5), "yes")
    elsewhere = world.chat("retail")
    elsewhere.say("cancel my order")
    save(activator, STRICTER)
    assert "1 conversation goes to a person" in words(activate(activator, "d1", open="hand_over"))
    world.settle()
    assert waiting.replies[-1] == "A colleague will take over from here."
    assert [approval.status for approval in waiting.approvals] == ["superseded"]
    assert [chat.state.control for chat in (waiting, finished, elsewhere)] == [
        "person",
        "assistant",
        "assistant",
    ]
    assert "The playbook was replaced" in words(activator.get("/attention/"))
    page = words(activator.get(url("playbook")))
    assert "With a person" in page
    assert "Hand 1 conversation" not in page


def test_an_approval_is_cancelled_too_where_a_person_had_taken_over_already(world, activator):
    chat = talked(world, refund(200), "yes")
    chat.take_over()
    world.load(STRICTER)
    post(activator, url("hand_over"), fields(activator.get(url("playbook"))))
    world.settle()
    assert [approval.status for approval in chat.approvals] == ["superseded"]


def test_a_request_that_ends_before_its_hand_over_is_worked_is_left_alone(world, activator):
    chat = talked(world, refund(40))
    world.load(STRICTER)
    chat.post("never mind, forget it")
    post(activator, url("hand_over"), fields(activator.get(url("playbook"))))
    world.settle()
    assert chat.traces[-1].stages.refusal.code == "NOT_OPEN"
    assert chat.state.control == "assistant"


def test_going_back_is_one_step_and_a_second_click_does_not_undo_it(world, activator):
    world.load(STRICTER)
    talked(world, refund(40))
    form = fields(activator.get(url("playbook")))
    page = words(post(activator, url("go_back"), form, follow=True))
    assert "Hand 1 conversation to a person" in page
    post(activator, url("go_back"), form)
    assert (active_source(), audited()) == (COUNTER, [("supervisor", "version 1; went back")])


def test_a_case_that_fails_is_shown_and_must_be_owned_before_activation(activator):
    KeptCase.objects.create(playbook="counter", name="a small refund goes straight out", source=CASE)
    assert "1 of 1 case passes" in words(reviewed(activator, "v1"))
    save(activator, STRICTER)
    review = reviewed(activator, "d1")
    assert "decision Expected [write issue_refund]" in words(review)
    assert "because cases fail" in words(activate(activator, "d1", review))
    assert active_source() == COUNTER
    activate(activator, "d1", review, despite_cases="on")
    assert "1 of 1 cases failed" in audited()[0][1]


def test_a_review_marks_the_differences_that_are_not_this_drafts_doing(world, activator):
    talked(world, refund(40), "yes")
    world.load(STRICTER)
    save(activator, STRICTER + "# a remark\n")
    assert "under the active version too" in words(reviewed(activator, "d1"))
