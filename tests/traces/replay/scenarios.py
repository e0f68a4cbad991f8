"""One conversation for each kind of thing that can be recorded."""

from dataclasses import replace

from tests.pipeline.steps import InterceptedTools, ScriptedRenderer, awaiting, confirm, job, refund
from tests.pipeline.test_generated_steps import CHAIN, Calibrated, Model, judge_that_says
from tests.world import ADA, LEE, SAM
from turns.core.contracts import inputs as i
from turns.core.contracts.evidence import Observation
from turns.core.readers.default_reader import read_without_model
from turns.core.validation import validate
from turns.pipeline.retry_step import retry_of
from turns.store import switches
from turns.store.models import Pause

SCENARIOS = {}


def scenario(play):
    SCENARIOS[play.__name__] = play
    return play


@scenario
def an_approver_asks_edits_and_approves(world):
    chat = awaiting(world)
    approval = chat.approvals[0].id
    chat.act(i.OperatorReply(text="What is wrong with it?", approval=approval, by=SAM))
    chat.say("it arrived broken")
    chat.act(i.Edit(approval=approval, values={"amount": "600"}, by=SAM))
    assert chat.replies
    assert "refunded $600.00" in chat.say("yes")
    assert chat.decide(approval=chat.approvals[0]) == "NOT_PENDING"
    return chat


@scenario
def a_rejected_step_is_retried_and_then_expires(world):
    chat = awaiting(world)
    chat.decide(approve=False)
    assert chat.act(retry_of(chat.id, "r1", LEE)) is None
    assert chat.replies
    chat.say("yes")
    world.wait(days=2)
    assert [approval.status for approval in chat.approvals] == ["rejected", "expired"]
    return chat


@scenario
def corrections_and_a_takeover(world):
    chat = refund(world)
    assert chat.correct("amount", "150", "r1", base_version=0) == "STALE_VERSION"
    assert chat.correct("amount", "150", "r1") is None
    chat.act(i.Retraction(message="msg_1", scope="r1", slot="amount", by=LEE))
    chat.take_over()
    chat.say("My neighbour Wilhelmina will collect it")
    chat.act(i.OperatorReply(text="Thank you, Wilhelmina may.", by=SAM))
    chat.act(i.CloseRequest(scope="r1", note="by phone", by=SAM))
    assert chat.act(i.StartTask(task="order_status", values={"order_id": "W1000002"}, by=SAM)) is None
    return chat


@scenario
def an_unknown_outcome_is_settled_by_a_person(world):
    class Silent(InterceptedTools):
        def resend(self, name, tool, arguments, key):
            return Observation(tool=name, arguments=arguments, status="unknown", key=key, via="resend")

        look_up = resend

        def call(self, name, tool, arguments, key=None):
            return self.resend(name, tool, arguments, key) if key else self.tools.call(name, tool, arguments)

    chat = refund(world)
    world.swap(tools=Silent(world.tools, None))
    chat.say("yes")
    world.wait(minutes=5)
    assert chat.act(i.Settlement(key=chat.attempts[0].key, happened=True, grounds="ledger", by=SAM)) is None
    return chat


@scenario
def a_draft_is_dropped_and_a_yes_precedes_the_summary(world):
    chat = world.chat()
    for text in ("I want a refund", f"$20 on W1000003, {ADA}"):
        chat.post(text)
    world.settle()
    assert chat.act("yes") == "QUESTION_NOT_SEEN"
    assert "dropped" in [trace.stages.fate for trace in chat.traces]
    return chat


@scenario
def the_customer_withdraws_before_the_write_starts(world):
    chat = confirm(refund(world))
    assert job(chat, "write")
    chat.say("never mind")
    assert world.shop.ledger == []
    return chat


@scenario
def switches_are_changed(world):
    switches.set_mode("issue_refund", switches.ToolMode.APPROVE_EVERYTHING, "")
    chat = awaiting(world, 20)
    switches.switch("issue_refund", off=True)
    chat.decide()
    switches.switch("issue_refund", off=False)
    switches.switch("get_order_details", off=True)
    world.wait(seconds=5)
    chat.say("where is order W1000002?")
    switches.switch("get_order_details", off=False)
    world.wait(minutes=1)
    switches.switch(Pause.ASSISTANT, off=True)
    chat.say("hello?")
    assert chat.state.control_reason == "ASSISTANT_PAUSED"
    return chat


@scenario
def another_conversation_has_moved_money(world):
    refund(world, 400).say("yes")
    return awaiting(world, 400)


@scenario
def a_model_reads_and_drafts_false_claims(world):
    def read(context, seconds):
        return read_without_model(context).replace(method="model")

    world.swap(read=read, render=ScriptedRenderer(["I have refunded you.", "Shall I refund $5.00?"]))
    chat = refund(world)
    assert [attempt.passed for attempt in chat.traces[0].stages.tries] == [False, False, True]
    return chat


@scenario
def generated_steps_drift_off_topic(world):
    world.load(CHAIN)
    world.swap(generate=Model(), judge=judge_that_says(True), repository=Calibrated())
    chat = world.chat("chain")
    assert "one payment" in chat.say("review my order W1000001")
    world.swap(judge=judge_that_says(False))
    chat.say("review my order W1000002")
    assert chat.requests[1].stop.reason == "OFF_TOPIC"
    return chat


@scenario
def the_channel_vouches_and_an_input_is_parked(world):
    chat = world.chat("leads")
    assert chat.act(i.Identification(values={"phone": "13800138000"}, voucher="site")) is None
    assert "已提交" in chat.say("想买打印机，单位在上海", "确认")
    world.swap(decide=lambda context: 1 / 0)
    chat.post("你好")
    world.wait(minutes=30)
    assert chat.traces[-1].result == "parked"
    return chat


@scenario
def a_customer_known_by_name_picks_from_lists(world):
    def read(context, seconds):
        return read_without_model(context).replace(method="model" if "first" in context.text else "rules")

    world.swap(read=read)
    chat = world.chat()
    chat.say("I want to return something", "I don't know my email", "Ada Park", "94110", "I don't know")
    chat.say("W1000003", "the first", "to my gift card", "yes")
    assert chat.requests[0].confirmation, chat.replies
    return chat


def the_validator_throws(world):
    """The case format cannot express this."""
    throws = iter([True, False, True, True, True])
    ports = replace(world.ports, render=ScriptedRenderer(["What is the order number?"]))
    world.ports = replace(ports, validate=lambda *said: 1 / 0 if next(throws, False) else validate(*said))
    chat = world.chat()
    chat.say(f"cancel my order, {ADA}", "hello")
    assert chat.traces[-1].stages.fate == "withheld"
    return chat
