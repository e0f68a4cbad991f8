"""What the customer is told when the remote system refuses, delays, throttles or answers late."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from console.demo.backends import Response
from tests.adapters.tools.scripted import Scripted, answer
from tests.pipeline.steps import (
    InterceptedTools,
    awaiting,
    events,
    intended,
    once,
    refund,
    refunded,
    times_said,
)
from tests.pipeline.test_conversations import LEAD
from tests.pipeline.test_idempotency import (
    DONE,
    FAILED,
    STUCK,
    UNSURE,
    describe_writes,
    hang_writes,
    reported,
    settle,
)
from tests.traces.replay.steps import assert_everything_replays_exactly
from tests.world import SAM
from traces.diagnosis.diagnose import diagnose
from traces.diagnosis.queries import SentenceRecords
from traces.why.build import explain
from turns.adapters.tools import HttpTools
from turns.core.contracts.evidence import Observation
from turns.core.contracts.inputs import WriteOutcome
from turns.core.engine.outcomes import BACKOFF
from turns.core.engine.retry_step import can_retry
from turns.pipeline.submit import submit
from turns.pipeline.wait import refusal_of, trace_of
from turns.privacy.erasure import erase
from turns.store.models import Job, Message, Pause
from turns.store.resources import resource_state

pytestmark = pytest.mark.any_database

PAID = answer(200, {"refund_id": "RF0000001", "status": "succeeded"})
BUSY = answer(429, {"error": "slow down"}, Retry_After=30)
CORRECTED = "The refund of $200.00 on order #W1000003 did go through after all."


@pytest.fixture
def payments(world):
    """Refunds go to a scripted API that can neither deduplicate nor be looked up."""
    with Scripted() as server:
        server.settings = {"WARRANT_CONNECTION_SHOP_URL": server.url}
        tools = HttpTools(server.settings)
        describe_writes(world, "http: {lookup: none}")
        world.swap(tools=Split(world.tools, tools))
        yield server
        tools.close()


class Split:
    def __init__(self, reads, writes):
        self.reads, self.writes = reads, writes

    def call(self, name, tool, arguments, key=None):
        return (self.writes if key else self.reads).call(name, tool, arguments, key)

    def __getattr__(self, name):
        return getattr(self.writes, name)


def keys(server):
    return [arrival.headers["Idempotency-Key"] for arrival in server.arrivals if arrival.method == "POST"]


def late_success(chat):
    attempt = chat.attempts[0]
    seen = Observation(tool=attempt.tool, arguments=attempt.write.values, status="success", key=attempt.key)
    stored = submit(chat.id, WriteOutcome(observation=seen), chat.world.ports, attempt.turn)
    chat.world.settle()
    refusal = refusal_of(trace_of(stored))
    return refusal and refusal.code


@pytest.mark.parametrize(
    ("body", "told"),
    [({"success": False, "error": "order is locked"}, FAILED), ({"status": "pending"}, STUCK)],
)
def test_a_200_is_not_told_as_done_against_its_body(world, payments, body, told):
    payments.will(answer(200, body))
    chat = refund(world)
    chat.say("yes")
    assert reported(chat) == [told]


@pytest.mark.parametrize(("end", "told"), [(PAID, DONE), (answer(200, {"status": "failed"}), FAILED)])
def test_unfinished_work_is_followed_at_its_location(world, payments, end, told):
    payments.will(answer(202, Location="/jobs/7"), answer(503), answer(200, {"status": "running"}), end)
    chat = refund(world)
    chat.say("yes")
    world.wait(minutes=1)
    assert reported(chat) == [UNSURE, told]
    assert [arrival.target for arrival in payments.arrivals] == ["/issue_refund", *["/jobs/7"] * 3]


@pytest.mark.parametrize(
    "error", [Response(400, {"error": "no such route"}), Response(422, {"error": "in progress"})]
)
def test_errors_to_resends_and_lookups_do_not_free_the_order_for_a_second_refund(world, error):
    def around(request, proceed):
        if request.is_write and not world.shop.ledger:
            proceed()
            return Response(502, {})
        return error if request.is_write or request.method == "GET" else proceed()

    chat = refund(world)
    world.around = around
    chat.say("yes")
    world.wait(minutes=5)
    assert reported(chat) == [UNSURE, STUCK]
    again = refund(world)
    again.say("yes")
    world.wait(seconds=10)
    assert "has to wait" in again.replies[-1]
    assert refunded(world) == [200]


@pytest.mark.parametrize("taken_over", [False, True])
def test_a_success_after_a_failure_is_raised_and_corrected_once(world, payments, taken_over):
    payments.will(answer(422, {"error": "no"}))
    chat = refund(world)
    chat.say("yes")
    if taken_over:
        chat.take_over()
    assert [late_success(chat), late_success(chat)] == [None, "ALREADY_SETTLED"]

    assert CORRECTED in chat.replies[-1]
    assert (chat.attempts[0].contradicted, chat.attempts[0].status) == (True, "success")
    assert chat.state.control == "person"
    assert not can_retry(chat.state, chat.requests[0], chat.state.playbook)
    chat.hand_back()
    assert times_said(chat, CORRECTED) == 1


def test_a_failure_that_was_not_told_yet_is_never_told(world, payments):
    payments.will(answer(422, {"error": "no"}))
    chat = refund(world)
    world.swap(tools=InterceptedTools(world.ports.tools, lambda send: (chat.take_over(), send())[1]))
    chat.say("yes")
    late_success(chat)
    chat.hand_back()
    assert (reported(chat), times_said(chat, CORRECTED)) == ([], 1)


def test_the_correction_passes_the_validator_in_chinese(world, payments):
    payments.settings["WARRANT_CONNECTION_CRM_URL"] = payments.url
    payments.will(answer(422, {"error": "no"}))
    chat = world.chat("leads")
    assert "没有成功" in chat.say(LEAD, "确认")
    late_success(chat)
    assert "需要更正：需求登记已经完成" in chat.replies[-1]


def test_a_persons_mistaken_success_is_corrected(world):
    chat = refund(world)
    hang_writes(world)
    chat.say("yes")
    world.wait(minutes=5)
    settle(chat, happened=True)
    attempt = chat.attempts[0]
    seen = Observation(tool=attempt.tool, arguments={}, status="failure", key=attempt.key, via="lookup")
    chat.act(WriteOutcome(observation=seen))
    assert "has not been made after all" in chat.replies[-1]


@pytest.mark.parametrize("as_date", [False, True])
def test_an_approved_write_is_retried_when_retry_after_allows(world, payments, as_date):
    chat = awaiting(world)
    wait = format_datetime(datetime.now(UTC) + timedelta(seconds=100), usegmt=True) if as_date else 100
    payments.will(answer(429, Retry_After=wait), PAID)
    chat.decide()
    world.wait(seconds=80)
    assert (len(keys(payments)), "Nothing has been done yet" in chat.replies[-1]) == (1, True)
    world.wait(seconds=21)
    assert (keys(payments), reported(chat)) == ([chat.attempts[0].key] * 2, [DONE])
    assert len(chat.approvals) == 1


def test_a_write_survives_an_expired_token_and_an_outage_of_the_token_endpoint(world, payments):
    with Scripted() as issuer:
        issuer.will(answer(200, {"access_token": "old"}), answer(503), answer(200, {"access_token": "new"}))
        oauth = {"OAUTH_ENDPOINT": issuer.url, "CLIENT_ID": "warrant", "CLIENT_SECRET": "s3cret-value"}
        payments.settings |= {f"WARRANT_CONNECTION_SHOP_{name}": value for name, value in oauth.items()}
        payments.will(answer(401), PAID)
        chat = refund(world)
        chat.say("yes")
        world.wait(minutes=1)
    assert [arrival.headers["Authorization"] for arrival in payments.arrivals] == ["Bearer old", "Bearer new"]
    assert reported(chat) == [DONE]


@pytest.mark.parametrize(("seconds", "sends"), [(0, len(BACKOFF) + 1), (600, len(BACKOFF) + 1), (86400, 1)])
def test_retries_are_bounded(world, payments, seconds, sends):
    payments.will(answer(429, Retry_After=seconds))
    chat = refund(world)
    chat.say("yes")
    world.wait(hours=3)
    assert (len(keys(payments)), reported(chat), Job.objects.count()) == (sends, [FAILED], 0)


@pytest.mark.parametrize("in_flight", [False, True])
def test_a_stop_ends_the_retries(world, payments, in_flight):
    payments.will(BUSY, PAID)
    chat = refund(world)
    if in_flight:
        world.swap(
            tools=InterceptedTools(world.ports.tools, lambda send: (chat.say("never mind"), send())[1])
        )
    chat.say("yes")
    if not in_flight:
        assert "won't go ahead" in chat.say("never mind")
    world.wait(hours=1)
    assert (len(keys(payments)), chat.state.requests) == (1, ())


def meanwhile(world, interruption):
    world.swap(tools=InterceptedTools(world.ports.tools, once(interruption, lambda send: send())))


@pytest.mark.parametrize(
    ("text", "sends", "told"),
    [
        ("any news?", 2, DONE),
        ("thanks", 2, DONE),
        ("no", 1, FAILED),
        ("make it $100", 1, FAILED),
        ("hold on", 1, FAILED),
    ],
)
def test_a_message_during_a_throttled_send_ends_the_retries_only_if_it_objects(
    world, payments, text, sends, told
):
    payments.will(BUSY, PAID)
    chat = refund(world)
    meanwhile(world, lambda: chat.say(text))
    chat.say("yes")
    world.wait(minutes=1)
    assert (len(keys(payments)), reported(chat)) == (sends, [told])
    assert_everything_replays_exactly()


@pytest.mark.parametrize(("text", "sends"), [("any news?", 2), ("never mind", 1)])
def test_a_retry_waits_for_what_was_written_to_a_person_during_the_send(world, payments, text, sends):
    payments.will(BUSY, PAID)
    chat = awaiting(world)
    meanwhile(world, lambda: (chat.take_over(), chat.say(text)))
    chat.decide()
    world.wait(minutes=1)
    assert len(keys(payments)) == 1
    chat.hand_back()
    world.wait(minutes=1)
    assert len(keys(payments)) == sends


def test_a_retry_waits_out_a_pause(world, payments):
    payments.will(BUSY, PAID)
    chat = refund(world)
    chat.say("yes")
    Pause.objects.create(tool=Pause.EVERY_TOOL)
    world.wait(minutes=1)
    assert len(keys(payments)) == 1
    Pause.objects.all().delete()
    world.wait(seconds=5)
    assert (reported(chat), len(events(chat, "intend"))) == ([DONE], 1)


def test_a_read_waits_as_long_as_it_is_asked_to(world, payments):
    payments.will(BUSY)
    world.swap(tools=world.ports.tools.writes)
    world.chat().say("refund $200 on order W1000003, ada.park@example.com")
    world.wait(seconds=29)
    assert len(payments.arrivals) == 1
    world.wait(seconds=2)
    assert len(payments.arrivals) == 2


def test_retries_and_corrections_can_be_explained_and_replayed(world, payments):
    payments.will(BUSY, answer(200, {"success": False}))
    chat = awaiting(world)
    chat.decide()
    world.wait(minutes=1)
    late_success(chat)

    assert "after all" in chat.replies[-1]
    for message in Message.objects.filter(role="assistant"):
        assert [chain.text for chain in explain(message).sentences if not chain.unbroken] == []
    assert diagnose(SentenceRecords(Message.objects.get(text__contains="has to wait"), 0), {}).layer is None
    assert_everything_replays_exactly()


def test_a_write_that_lands_days_after_a_late_settlement_is_still_found(world):
    chat = refund(world)
    held = hang_writes(world)
    chat.say("yes")
    world.wait(minutes=5)
    world.time += timedelta(days=2)
    settle(chat, happened=False)
    world.wait(minutes=2)
    world.time += timedelta(days=5)
    world.settle()
    held[0][1]()
    world.wait(days=1)
    assert CORRECTED in chat.replies[-1]


@pytest.mark.parametrize(("happened", "holds"), [(False, ["contradicted"]), (True, [])])
def test_a_success_after_the_conversation_was_erased_is_counted_once(world, payments, happened, holds):
    payments.will(PAID)
    chat = intended(world)
    resource = chat.attempts[0].write.resource

    def slowly(send):
        world.wait(minutes=1)
        settle(chat, happened)
        world.wait(minutes=2)
        assert erase(chat.id, SAM, world.time)
        return send()

    world.swap(tools=InterceptedTools(world.ports.tools, slowly))
    world.settle()
    after = resource_state(resource, 0)
    assert (float(after.total), [hold.cause for hold in after.holds]) == (200, holds)
