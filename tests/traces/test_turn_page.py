import re

import pytest
from django.urls import reverse

from tests.traces import scenarios
from tests.traces.scenarios import marks, report_of, turns_of
from turns.core.contracts.extraction import EventCandidate, Extraction, QuoteCandidate
from turns.core.engine.decide import decide
from turns.pipeline import run as pipeline_run
from turns.pipeline import write
from turns.store.commit import ConflictError
from turns.store.prompts import store_prompt

pytestmark = pytest.mark.any_database


@pytest.fixture
def page(signed_in, engineer):
    client = signed_in(engineer)
    return lambda turn, **query: client.get(reverse("traces:turn", args=[turn]), query)


def text_of(answer):
    return " ".join(line.says for line in answer.lines)


def statuses(run):
    return [(stage.name, stage.status) for stage in run.stages]


def opened(response):
    return re.findall(r'data-stage="(\w+)" data-status="(\w+)" open', response.text)


@pytest.mark.parametrize("scenario", scenarios.ALL)
def test_every_turn_answers_both_questions_and_each_link_has_a_target(world, page, scenario):
    for index, turn in enumerate(turns_of(chat := scenario(world))):
        report, html = report_of(chat, index), page(turn).text
        assert text_of(report.action)
        assert text_of(report.reply)
        for line in (*report.action.lines, *report.reply.lines):
            assert line.anchor is None or f'id="{line.anchor}"' in html


def test_a_turn_that_acted_says_why_and_shows_the_write(world, page):
    chat = scenarios.approved(world)
    report = report_of(chat)
    assert report.action.question == "Why did it act?"
    assert [line.says for line in report.action.lines] == [
        "The customer confirmed the action, and it was approved.",
        "The cancellation of order #W1000001 succeeded.",
    ]
    assert text_of(report.reply) == "The write has a receipt."
    assert [entry.number for entry in report.trace] == [5, None, 6]
    assert [call.key for call in report.calls] == [chat.attempts[0].key]
    assert opened(page(report.id)) == []
    assert len(opened(page(report.id, open="all"))) > 5


def test_it_opens_at_the_gate_that_blocked(world, page):
    report = report_of(scenarios.blocked(world))
    assert report.action.question == "Why didn't it act?"
    assert "order status was “delivered”" in text_of(report.action)
    assert opened(page(report.id)) == [("decide", "blocked")]
    (plan,) = report.trace[0].runs[0].stages[-1].detail["plans"]
    assert [(step["status"], step["stop"]) for step in plan["steps"][8:11]] == [
        ("done", None),
        ("failed", "ORDER_NOT_PENDING"),
        ("pending", None),
    ]


@pytest.mark.parametrize(
    ("scenario", "index", "why"),
    [
        (scenarios.confirmed, 0, "still needed the email"),
        (scenarios.confirmed, 2, "must say yes to a summary"),
        (scenarios.confirmed, 3, "waiting for approval, with 0 of 1 given"),
        (scenarios.approved_twice, 4, "waiting for approval, with 1 of 2 given"),
        (scenarios.rejected, -1, "An approver rejected"),
        (scenarios.expired, -1, "Nobody decided"),
        (scenarios.parked, -1, "kept failing"),
    ],
)
def test_it_says_why_it_did_not_act(world, scenario, index, why):
    answer = report_of(scenario(world), index).action
    assert not answer.happened
    assert why in text_of(answer)


@pytest.mark.parametrize(
    ("scenario", "index", "why"),
    [
        (scenarios.interrupted, 0, "something newer was waiting"),
        (scenarios.outcome_after_hand_back, -2, "A person has the conversation"),
        (scenarios.approved_twice, 4, "nothing new to tell"),
        (scenarios.crashed, 0, "crashed at the stage “Decide”"),
    ],
)
def test_it_says_why_there_was_no_reply(world, scenario, index, why):
    answer = report_of(scenario(world), index).reply
    assert answer.question == "Why no reply?"
    assert why in text_of(answer)


def test_an_input_that_no_worker_has_tried_is_shown_waiting(world, page):
    chat = world.chat()
    turn = chat.post("hello").turn
    assert [(entry.waiting, entry.runs) for entry in report_of(chat).trace] == [(True, ())]
    assert "waiting to be processed" in page(turn).text


def test_a_vetoed_draft_is_shown_with_its_words_marked_and_its_model_call(world, page):
    store_prompt("f00d", "You word replies.")
    response = page(report_of(scenarios.vetoed(world)).id)
    assert opened(response) == [("word", "vetoed")]
    assert "$999.00" in marks(response)
    assert "321 tokens in, 12 out" in response.text
    assert "You word replies." in response.text


def test_rejected_evidence_is_shown_with_its_reason(world, page):
    invented = Extraction(
        quotes=(QuoteCandidate(id="q", text="order W1000009"),),
        events=(EventCandidate(kind="inform", quote="q", subject="order_id", value="W1000009"),),
    )
    world.swap(read=lambda *context: invented)
    chat = world.chat()
    chat.say("hello")
    response = page(turns_of(chat)[0])
    assert opened(response) == [("evidence", "blocked")]
    assert "The quote is not in the customer&#x27;s message." in response.text


@pytest.mark.parametrize(("port", "stage"), [("read", "understand"), ("decide", "decide")])
def test_a_crash_is_placed_at_its_stage_and_later_stages_did_not_run(world, page, port, stage):
    report = report_of(scenarios.crashed(world, port))
    found = statuses(report.trace[0].runs[0])
    assert {status for _, status in found[found.index((stage, "crashed")) + 1 :]} == {"skipped"}
    assert opened(page(report.id)) == [(stage, "crashed")]
    assert "RuntimeError: broken step" in page(report.id).text


def test_a_crash_that_a_later_try_got_past_stays_on_the_page(world):
    chat = scenarios.crashed(world)
    world.swap(decide=decide)
    world.wait(seconds=5)
    report = report_of(chat)
    assert [run.result for run in report.trace[0].runs] == ["crashed", "committed"]
    assert report.reply.happened


def test_a_try_lost_to_a_conflict_keeps_its_lookups_and_its_gates(world, page, monkeypatch):
    def lose_once(*arguments):
        monkeypatch.undo()
        raise ConflictError("planned on version 0, but it is now 1")

    monkeypatch.setattr(pipeline_run, "commit", lose_once)
    report = report_of(scenarios.blocked(world))
    lost, kept = report.trace[0].runs
    assert statuses(lost) == [*statuses(kept)[:-1], ("commit", "conflict")]
    assert lost.stages[3].detail["observation"].tool == "find_user_id_by_email"
    assert "but it is now 1" in page(report.id).text


def test_each_attempt_at_a_write_is_listed_under_one_key(world):
    (call,) = report_of(scenarios.unanswered(world)).calls
    seen = [(m.observation.via, m.observation.status) for m in call.moments if m.observation]
    assert (seen[0], seen[-1], call.status) == (("call", "unknown"), ("lookup", "success"), "success")


def test_previous_and_next_go_by_when_turns_began(world):
    scenarios.lose_answers_to_writes(world)
    chat = scenarios.confirmed(world, "W1000002")
    chat.say("any news?")
    world.wait(minutes=1)
    turns = turns_of(chat)
    reports = [report_of(chat, index) for index in range(len(turns))]
    assert [report.previous for report in reports] == [None, *turns[:-1]]
    assert [report.next for report in reports] == [*turns[1:], None]


def test_a_write_that_was_stopped_is_not_shown_as_started_or_as_a_lost_input(
    world, monkeypatch, page, signed_in, support
):
    monkeypatch.setattr(write.resources, "take", lambda *arguments, **options: 1 / 0)
    monkeypatch.setattr(write, "submit", lambda *arguments: None)  # the stop is the turn's last commit
    chat = scenarios.confirmed(world, "W1000002")
    world.wait(minutes=1)

    report = report_of(chat)
    stop = report.trace[-1]
    assert (stop.says, statuses(stop.runs[0])) == ("Stopped before a write", [("start", "blocked")])
    assert "could not be started, and nothing was sent" in text_of(report.action)
    assert "so it was started" not in page(report.id).text
    attention = signed_in(support).get("/attention/").text
    assert ("Stopped before a write" in attention, "on an input" in attention) == (True, False)


def test_a_refused_second_identity_is_why_it_did_not_act(world):
    chat = scenarios.confirmed(world, "W1000002")
    chat.say("my email is ben.okafor@example.com")
    assert text_of(report_of(chat).action) == (
        "The conversation already belongs to a customer, and another identity was given."
    )


def test_a_model_that_failed_is_named_before_the_message_that_was_not_understood(world):
    world.swap(read=lambda context, seconds: Extraction(fallback="HTTP 401"))
    chat = world.chat()
    chat.say("undo that thing")
    report = report_of(chat)
    for answer in (report.action, report.reply):
        assert answer.lines[0].says.endswith("so the default reader did: HTTP 401")
    assert "not understood" in text_of(report.action)
