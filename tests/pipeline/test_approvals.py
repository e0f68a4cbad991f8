from datetime import timedelta

from console.demo.examples import example_source
from tests.pipeline.steps import awaiting, events, job, refunded, times_said, values
from tests.world import ADA, KIM, LEE, SAM
from turns.core.contracts.inputs import Decision, Restored, Wake
from turns.store.jobs import schedule
from turns.store.models import Conversation, Job, Pause


def test_a_risky_write_waits_for_a_person_and_then_happens_once(world):
    chat = awaiting(world)
    assert world.shop.write_requests == 0

    assert chat.decide() is None
    assert chat.decide(by=KIM) == "NOT_PENDING"
    assert refunded(world) == [700]
    assert times_said(chat, "I have refunded $700.00") == 1


def test_two_approvers_must_be_two_people(world):
    chat = awaiting(world, 2500, "W1000007")
    chat.decide(by=SAM)
    assert chat.decide(by=SAM) == "ALREADY_VOTED"
    assert refunded(world) == []

    chat.decide(by=KIM)
    assert refunded(world) == [2500]


def test_after_a_rejection_no_retry_path_makes_the_call(world):
    chat = awaiting(world)
    chat.decide(approve=False)

    assert chat.decide(by=KIM) == "NOT_PENDING"
    chat.say("yes")
    chat.take_over()
    chat.hand_back()
    chat.act(Wake())
    chat.act(Restored())
    for kind, subject in (("work", chat.id), ("write", chat.approvals[0].id), ("wake", chat.approvals[0].id)):
        schedule(chat.id, kind, subject, world.time, world.time)
    world.wait(days=2)

    [request] = chat.requests
    assert (request.lifecycle, request.steps[-1], request.stop.reason) == (
        "rejected",
        "rejected",
        "APPROVAL_REJECTED",
    )
    assert world.shop.write_requests == 0
    assert times_said(chat, "was not approved") == 1


def test_the_executor_itself_demands_an_approval_of_those_exact_arguments(world):
    chat = awaiting(world)
    chat.post(Decision(approval=chat.approvals[0].id, approve=True, by=SAM))
    world.run(job(chat, "work"))
    head = Conversation.objects.filter(id=chat.id)
    honest, [request] = head.get().state_json, chat.state.requests
    other = request.approval.replace(write=request.approval.write.replace(arguments={}))

    head.update(state_json=chat.state.replace(requests=(request.replace(approval=other),)).model_dump_json())
    world.run(job(chat, "write"))
    head.update(state_json=honest)

    assert world.shop.write_requests == 0


def test_past_its_deadline_an_approval_is_expired_though_no_sweep_has_run(world):
    chat = awaiting(world)
    Job.objects.all().delete()
    world.time += timedelta(hours=4)

    assert chat.decide() == "NOT_PENDING"
    assert (chat.approvals[0].status, chat.requests[0].lifecycle) == ("expired", "expired")
    assert world.shop.write_requests == 0


def test_a_decision_accepted_in_time_counts_however_late_it_is_worked(world):
    chat = awaiting(world)
    chat.post(Decision(approval=chat.approvals[0].id, approve=True, by=SAM))
    world.time += timedelta(hours=5)
    world.settle()
    assert refunded(world) == [700]


def test_the_customer_hears_of_an_expiry_without_asking(world):
    chat = awaiting(world)
    world.wait(hours=5)
    assert times_said(chat, "nobody was able to review") == 1


def test_an_order_that_ships_while_its_cancellation_waits_is_not_cancelled(world):
    chat = world.chat()
    chat.say(f"cancel W1000001, ordered by mistake, {ADA}", "yes")
    world.store.orders["#W1000001"]["status"] = "processed"
    chat.decide()

    assert (chat.approvals[0].status, chat.approvals[0].reason) == ("superseded", "ORDER_NOT_PENDING")
    assert "It shows as processed" in chat.replies[-1]
    assert world.shop.write_requests == 0


def test_changing_the_order_number_cancels_confirmation_and_approval_and_nothing_else(world):
    chat = awaiting(world)
    reply = chat.say("sorry, I meant W1000007")

    [request] = chat.requests
    assert (request.confirmation, request.approval, chat.approvals[0].status) == (None, None, "superseded")
    assert (values(request), values(chat.state)) == (
        {"order_id": "#W1000007", "amount": "700.00"},
        {"email": ADA},
    )
    assert chat.decide() == "NOT_PENDING"
    assert world.shop.write_requests == 0
    assert reply.endswith("Shall I refund $700.00 on order #W1000007?")


def test_a_no_while_approval_waits_withdraws_the_request(world):
    chat = awaiting(world)
    chat.say("no")
    assert chat.decide() == "NOT_PENDING"
    assert world.shop.write_requests == 0


def test_whoever_corrected_a_value_cannot_approve_the_write(world):
    chat = awaiting(world)
    chat.correct("amount", "600", scope="r1", by=LEE)
    assert "Shall I refund $600.00" in chat.replies[-1]
    chat.say("yes")

    assert chat.decide(by=LEE) == "OWN_CORRECTION"
    chat.decide(by=SAM)
    assert refunded(world) == [600]


def test_a_value_that_only_the_approval_rule_reads_is_judged_again_before_the_write(world):
    source = example_source("retail").replace(
        "when: refunds_with_this_one > 500", 'when: reason == "no longer needed"'
    )
    world.load(source.replace("collect: [amount]", "collect: [amount, reason]"))
    pause = Pause.objects.create(tool="*", reason="drill")
    chat = world.chat()
    chat.say(f"refund $200 on order W1000003, ordered by mistake, {ADA}", "yes")
    assert events(chat, "intend")

    chat.correct("reason", "no longer needed", scope="r1")
    pause.delete()
    world.wait(seconds=10)

    assert [record.status for record in chat.approvals] == ["pending"]
    assert world.shop.write_requests == 0
