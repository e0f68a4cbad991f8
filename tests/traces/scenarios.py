"""Conversations, run through the real pipeline, for the pages to explain."""

import re
from html import unescape

from django.db import connection

from console.demo.backends.wire import failure
from tests.conftest import lift_guard
from tests.world import ADA, KIM, SAM
from traces.turn.build import build_report, load_turn
from traces.why.build import explain
from turns.core.contracts.inputs import CloseRequest, Edit, OperatorReply, StartTask
from turns.core.contracts.model_calls import ModelCall
from turns.core.contracts.replies import Draft, Passage
from turns.core.replies import templates
from turns.store.append_only import install_guard
from turns.store.models import Input, Message

FALSE_CLAIM = "Your refund of $999.00 has been sent."


def cancelling(world, order="W1000001", chat=None):
    chat = chat or world.chat()
    chat.say(f"Hi, please cancel my order {order}", f"It's {ADA}", "I ordered it by mistake")
    return chat


def confirmed(world, order="W1000001"):
    chat = cancelling(world, order)
    chat.say("Yes please")
    return chat


def approved(world):
    chat = confirmed(world)
    chat.decide()
    return chat


def approved_twice(world):
    chat = confirmed(world, "W1000005")
    chat.decide()
    chat.say("any news?")
    chat.decide(by=KIM)
    return chat


def rejected(world):
    chat = confirmed(world)
    chat.decide(approve=False)
    return chat


def expired(world):
    chat = confirmed(world)
    world.wait(hours=5)
    return chat


def blocked(world):
    chat = world.chat()
    chat.say(f"Cancel order W1000003, my e-mail is {ADA}")
    return chat


def render_false_claim(parts, voice, seconds):
    call = ModelCall(model="small", prompt="f00d", raw=FALSE_CLAIM, input_tokens=321, output_tokens=12)
    rest = templates.render(parts, voice).passages[1:]
    return Draft(passages=(Passage(text=FALSE_CLAIM), *rest), method="model", calls=(call,))


def vetoed(world):
    world.swap(render=render_false_claim)
    chat = world.chat()
    chat.say("I want a refund")
    return chat


def throw(*arguments):
    raise RuntimeError("broken step")


def crashed(world, port="decide"):
    world.swap(**{port: throw})
    chat = world.chat()
    chat.say("I want a refund")
    return chat


def parked(world):
    chat = crashed(world)
    world.wait(minutes=5)
    return chat


def lose_answers_to_writes(world):
    def around(request, proceed):
        answer = proceed()
        return None if request.is_write else answer

    world.around = around


def unanswered(world):
    lose_answers_to_writes(world)
    chat = confirmed(world, "W1000002")
    world.wait(minutes=1)
    return chat


def outcome_after_hand_back(world):
    """The outcome arrives while a person is in control, and is reported after the hand-back."""
    chat = confirmed(world)
    chat.take_over()
    chat.decide()
    chat.hand_back()
    return chat


def interrupted(world):
    chat = world.chat()
    chat.post(f"Cancel order W1000003, my e-mail is {ADA}")
    chat.say("how long do refunds take?")
    return chat


def many_topics(world):
    chat = world.chat()
    chat.say("hello", "W1000003", "where is my order", "nobody@example.com", ADA, "refund $5000 on W1000003")
    chat.say("all of it", "no", "make it $20", "also cancel W2000001", "never mind", "yes", "thanks")
    chat.say("blah", "let me talk to a person")
    return chat


def lead(world):
    chat = world.chat("leads")
    chat.say("😀我想采购打印机", "👨‍👩‍👧 我们单位在上海，电话就不留了", "微信号是 abc_12345")
    return chat


def corrected_lead(world):
    chat = lead(world)
    chat.correct("organization_region", "北京")
    assert chat.replies
    chat.say("确认")
    return chat


def failed(world):
    world.around = lambda request, proceed: failure(422, "too late") if request.is_write else proceed()
    chat = confirmed(world, "W1000002")
    assert "did not go through" in chat.replies[-1]
    return chat


def awaiting_a_refund(world):
    chat = world.chat()
    chat.say(f"Refund $700 on W1000007, {ADA}", "yes")
    return chat


def lowered(world):
    chat = awaiting_a_refund(world)
    chat.act(Edit(approval=chat.approvals[-1].id, values={"amount": "600"}, by=SAM, comment="Only the lid"))
    assert chat.replies
    chat.say("yes")
    return chat


def asked_and_closed(world):
    chat = awaiting_a_refund(world)
    chat.act(OperatorReply(text="Was it damaged?", by=SAM, approval=chat.approvals[-1].id))
    chat.say("The lid was cracked")
    chat.act(CloseRequest(scope="r1", note="Refunded at the till", by=SAM))
    return chat


def started_by_staff(world):
    chat = world.chat()
    chat.act(StartTask(task="refund", values={"email": ADA, "order_id": "W1000003", "amount": "20"}, by=SAM))
    assert chat.replies
    chat.say("yes")
    return chat


ALL = [
    lowered,
    asked_and_closed,
    started_by_staff,
    approved,
    approved_twice,
    rejected,
    expired,
    failed,
    blocked,
    vetoed,
    parked,
    unanswered,
    outcome_after_hand_back,
    interrupted,
    many_topics,
    corrected_lead,
]


def messages(chat, role="assistant"):
    return list(Message.objects.filter(conversation_id=chat.id, role=role).order_by("number"))


def chain_of(chat, words):
    """The latest message with a sentence that holds these words, and that sentence's chain."""
    found = [(m, chain) for m in messages(chat) for chain in explain(m).sentences if words in chain.text]
    assert found, chat.replies
    return found[-1]


def turns_of(chat):
    inputs = Input.objects.filter(conversation_id=chat.id).order_by("number")
    return list(dict.fromkeys(inputs.values_list("turn", flat=True)))


def report_of(chat, index=-1):
    return build_report(load_turn(turns_of(chat)[index]))


def lose(rows):
    """Delete history rows directly, bypassing the append-only guard."""
    lift_guard(connection)
    assert rows.delete()[0]
    connection.check_constraints()
    install_guard(connection)


def marks(response):
    return [unescape(found) for found in re.findall("<mark>(.*?)</mark>", response.text, re.S)]
