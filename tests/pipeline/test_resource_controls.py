"""Rejections, approval rules, limits and running totals hold in every conversation."""

import re

import pytest

from console.demo.examples import example_source
from tests.guarded import Guarded
from tests.pipeline.steps import awaiting, refund, refunded
from tests.world import KIM, LEE, SAM
from traces.replay.run import replay_one
from turns.core.contracts.inputs import ControlChange, Decision
from turns.pipeline.pause import pause, resume
from turns.privacy.erasure import erase
from turns.store.models import HoldRecord
from turns.store.playbooks import active_id
from turns.store.resources import lift_hold, resource_state

SUPERVISOR = LEE.replace(supervises=True)
RULE = "when: refunds_with_this_one > 500"


def vote(chat, approve=True, by=SAM, **rest):
    return chat.act(Decision(approval=chat.approvals[-1].id, approve=approve, by=by, **rest))


def rejected(world, reason="suspected_fraud"):
    chat = awaiting(world, 800)
    vote(chat, False, reason=reason)
    return chat


def activate(world, *changes):
    source = example_source("retail")
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    world.load(source)


@pytest.mark.parametrize("reason", ["suspected_fraud", "wrong_details"])
def test_a_rejected_request_is_not_queued_again_and_a_person_is_offered(world, reason):
    first = rejected(world, reason)
    assert first.replies[-1].endswith("Would you like to talk to a colleague about it?")
    again = refund(world, 800)

    assert "was not approved earlier" in again.say("yes")
    assert again.approvals == []
    again.say("yes please")
    assert again.state.control_reason == "PERSON_REQUESTED"


def test_any_other_write_needs_a_supervisor_until_the_hold_is_lifted(world):
    rejected(world)
    chat = awaiting(world, 100)
    assert vote(chat) == "SUPERVISORS_ONLY"
    vote(chat, by=SUPERVISOR)
    awaiting(world, 50)
    refund(world, 20, "W1000007").say("yes")
    assert refunded(world) == [100, 20]

    lift_hold(HoldRecord.objects.get(), SUPERVISOR, world.time)
    refund(world, 30).say("yes")
    assert refunded(world) == [100, 20, 30]


def test_a_hold_reaches_what_was_already_queued_or_waiting_to_start(world):
    queued = awaiting(world, 600)
    pause("issue_refund", "")
    waiting = refund(world, 100)
    waiting.say("yes")
    rejected(world)
    resume("issue_refund")
    vote(queued)
    world.wait(seconds=10)

    assert refunded(world) == []
    assert [chat.approvals[-1].approval.supervisors_only for chat in (queued, waiting)] == [True, True]


def test_after_wrong_details_the_corrected_request_is_queued_as_usual_and_ends_the_hold(world):
    rejected(world, "wrong_details")
    assert vote(awaiting(world, 80)) is None
    refund(world, 10).say("yes")
    assert refunded(world) == [80, 10]


def test_a_new_request_beside_an_open_one_meets_the_lower_threshold(world):
    chat = refund(world, 50, "W1000007")
    chat.say("no")
    activate(world, (RULE, "when: running_total > 100"))

    assert "review" in chat.say("refund $300 on order W1000003", "yes")
    assert refunded(world) == []
    vote(chat)
    assert refunded(world) == [300]
    assert replay_one(chat.id, None).divergence is None


def test_a_waiting_write_does_not_start_under_replaced_rules(world):
    pause("issue_refund", "")
    chat = refund(world, 300)
    chat.say("yes")
    activate(world, (RULE, "when: running_total > 100"))
    resume("issue_refund")
    world.wait(seconds=10)
    assert (refunded(world), chat.approvals[-1].status) == ([], "pending")


@pytest.mark.parametrize("rule", ["when: running_total > 100", "when: running_total > 800"])
def test_an_approval_stands_when_the_new_rules_ask_for_no_more(world, rule):
    chat = awaiting(world)
    activate(world, (RULE, rule))
    vote(chat)
    assert refunded(world) == [700]


def test_an_approval_is_asked_for_again_when_the_new_rules_want_more_people(world):
    chat = awaiting(world)
    activate(world, ("with_this_one > 2000", "with_this_one > 600"))
    vote(chat)
    assert (refunded(world), chat.approvals[-1].approval.needed) == ([], 2)
    vote(chat)
    vote(chat, by=KIM)
    assert refunded(world) == [700]


def test_a_threshold_that_moved_into_a_fact_is_applied(world):
    chat = refund(world, 300)
    fact = "\nfacts:\n  review_above: {type: money, value: '100.0'}\n"
    activate(world, (RULE, "when: running_total > review_above"), ("\nfacts:\n", fact))
    assert "review" in chat.say("yes")
    assert not chat.approvals[-1].approval.supervisors_only


def test_a_rule_on_something_that_the_older_request_never_asked_goes_to_a_supervisor(world):
    chat = refund(world, 300)
    slot = "\nslots:\n  channel: {type: text, label: channel, ask: Where did you buy it?}\n"
    activate(world, (RULE, "when: channel == 'outlet'"), ("\nslots:\n", slot))
    chat.say("yes")
    assert (chat.approvals[-1].approval.rule, vote(chat)) == ("RULES_REPLACED", "SUPERVISORS_ONLY")


def test_a_vote_does_not_count_once_the_running_total_has_passed_its_limit(world):
    activate(world, (RULE, "when: running_total > 100"))
    chats = [awaiting(world, 250) for _ in range(3)]
    for chat in chats:
        vote(chat, limit="300")
    assert refunded(world) == [250]


def test_erasure_keeps_the_total_the_revision_and_the_hold(world):
    activate(world, (RULE, "when: running_total > 500"))
    paid = refund(world, 400)
    paid.say("yes")
    resource = paid.attempts[0].write.resource
    fraud = awaiting(world, 450)
    vote(fraud, False, reason="suspected_fraud")
    before = resource_state(resource, 0)
    assert erase(paid.id, SUPERVISOR, world.time)
    assert erase(fraud.id, SUPERVISOR, world.time)

    assert resource_state(resource, 0) == before.replace(holds=(before.holds[0].replace(arguments=""),))
    assert "was not approved earlier" in refund(world, 450).say("yes")
    lift_hold(HoldRecord.objects.get(), SUPERVISOR, world.time)
    assert "review" in refund(world, 401).say("yes")


@pytest.mark.parametrize("handed_over", [False, True])
@pytest.mark.parametrize(("most", "paid"), [(100, []), (400, [300])])
def test_an_older_request_that_the_active_gates_refuse_needs_a_supervisor(world, handed_over, most, paid):
    chat = refund(world, 300)
    activate(world, ("require: amount <= refundable", f"require: amount <= refundable && amount <= {most}"))
    if handed_over:
        chat.act(ControlChange(kind="take_over", by=SAM, new_playbook=active_id("retail")))
        chat.hand_back()
        assert "Shall I refund" in chat.replies[-1]
    chat.say("yes")
    assert refunded(world) == paid
    if not paid:
        assert (chat.approvals[-1].approval.rule, vote(chat)) == ("GATES_REPLACED", "SUPERVISORS_ONLY")
        vote(chat, by=SUPERVISOR)
        assert refunded(world) == [300]


def add_gate_to_lookup(world, most):
    report = "      - report: Order {order_id} ({goods}) shows"
    gate = f"      - gate:\n          PRIVATE: {{require: paid < {most}, say: Please ring us.}}\n"
    activate(world, (report, gate + report))


@pytest.mark.parametrize(("most", "is_shown"), [(100, False), (1000, True)])
def test_a_lookup_under_an_older_version_must_pass_the_active_gates(world, most, is_shown):
    chat = awaiting(world, 800)
    add_gate_to_lookup(world, most)
    assert ("shows as" in chat.say("where is order W1000003")) == is_shown
    assert (chat.state.control == "person") != is_shown
    assert replay_one(chat.id, None).divergence is None


@pytest.mark.parametrize(("most", "is_shown"), [(100, False), (1000, True)])
def test_an_agents_read_under_an_older_version_must_pass_the_active_gates(world, most, is_shown):
    chat = Guarded(world)
    chat.call("cancel_pending_order", order_id="#W1000002", reason="no longer needed")
    add_gate_to_lookup(world, most)
    report = chat.call("get_order_details", order_id="#W1000003")
    assert (report.status == "succeeded", bool(report.result)) == (is_shown, is_shown)


@pytest.mark.parametrize("asked", ["refund $20 on order {}", "refund $90000 on order {}", "cancel order {}"])
@pytest.mark.parametrize(("order", "is_own"), [("W1000007", True), ("W2000002", False)])
def test_a_new_gate_on_whose_record_it_is_covers_every_reply_under_an_older_version(
    world, asked, order, is_own
):
    activate(world, ("require: order.user_id == customer.user_id", "require: order.user_id != ''"))
    chat = awaiting(world, 800)
    activate(world)
    chat.say(asked.format(order))
    assert (chat.state.control == "person") != is_own
    assert replay_one(chat.id, None).divergence is None


def test_an_older_version_with_no_identity_shows_nothing_once_the_active_one_has_it(world):
    identity = re.search(r"(?m)^identity: .*\n", example_source("retail"))[0]
    activate(world, (identity, ""))
    chat = awaiting(world, 800)
    world.swap(identity_check=lambda: "verify")
    activate(world)
    assert "shows as" not in chat.say("where is order W1000003")
    assert chat.state.control == "person"
