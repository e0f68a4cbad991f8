"""None of these tests has a database, so any query would fail it."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from console.demo.backends import Shop, serve
from console.demo.examples import example_source
from tests.world import ADA
from turns.adapters.tools import HttpTools
from turns.core.contracts.statuses import AttemptStatus, ControlMode, Lifecycle
from turns.core.contracts.trace import Result
from turns.core.playbook.loader import parse_playbook
from turns.pipeline.dry_run.conversation import DryRun, Memory, NothingPendingError
from turns.pipeline.dry_run.fakes import ReadsOnly, WriteRefusedError
from turns.pipeline.ports import Ports
from turns.pipeline.submit import BadTextError

RETAIL = parse_playbook(example_source("retail"))


@pytest.fixture(scope="module")
def ports():
    shop = serve(Shop.sample())
    tools = HttpTools({"WARRANT_CONNECTION_SHOP_URL": shop.url})
    yield Ports(tools=tools, wake=pytest.fail, now=lambda: datetime(2026, 3, 2, 15, tzinfo=UTC))
    tools.close()
    shop.close()


@pytest.fixture
def waiting(ports):
    dry_run = DryRun(RETAIL, ports)
    dry_run.say(f"Cancel order W1000001, I'm {ADA}, I ordered it by mistake")
    dry_run.say("yes")
    return dry_run


def test_a_whole_request_runs_without_changing_the_shop(waiting, ports):
    assert [approval.write.tool for approval in waiting.approvals] == ["cancel_pending_order"]
    waiting.decide(approve=True)
    assert "is cancelled" in waiting.fake_outcome(AttemptStatus.SUCCESS, {}).text
    assert [request.lifecycle for request in waiting.requests] == [Lifecycle.COMPLETED]
    order = ports.tools.call(
        "get_order_details", RETAIL.tools["get_order_details"], {"order_id": "#W1000001"}
    )
    assert order.result["status"] == "pending"


def test_its_memory_carries_it_from_one_web_request_to_the_next(waiting, ports):
    resumed = DryRun(RETAIL, ports, Memory.model_validate_json(waiting.memory.model_dump_json()))
    assert resumed.memory == waiting.memory
    assert resumed.decide(approve=False).text == waiting.decide(approve=False).text
    assert [line.role for line in resumed.memory.transcript] == ["customer", "assistant"] * 2 + ["assistant"]


def test_time_passes_until_an_approval_expires(waiting):
    assert waiting.wait(timedelta(hours=3)) == []
    assert len(waiting.wait(timedelta(days=2))) == 1
    assert waiting.requests[0].lifecycle is Lifecycle.EXPIRED
    with pytest.raises(NothingPendingError):
        waiting.decide(approve=True)


def test_an_unknown_outcome_can_be_followed_by_a_known_one(waiting):
    waiting.decide(approve=True)
    assert "is cancelled" not in waiting.fake_outcome(AttemptStatus.UNKNOWN).text
    waiting.fake_outcome(AttemptStatus.FAILURE)
    assert waiting.requests[0].lifecycle is Lifecycle.FAILED


def test_a_crash_is_parked_and_shown(ports):
    dry_run = DryRun(RETAIL, replace(ports, read=lambda *context: 1 / 0))
    change = dry_run.say("hello")
    assert (change.result, change.stages.error) == (Result.PARKED, "ZeroDivisionError: division by zero")
    assert dry_run.state.control is ControlMode.PERSON


def test_a_text_that_would_be_refused_is_refused(ports):
    with pytest.raises(BadTextError):
        DryRun(RETAIL, ports).say(" ")


def test_its_tools_refuse_a_write(ports):
    tools, write = ReadsOnly(ports.tools), ("issue_refund", RETAIL.tools["issue_refund"], {}, "key")
    for send in (tools.call, tools.resend):
        with pytest.raises(WriteRefusedError):
            send(*write)
