# ruff: noqa: E501
# The tables keep each case on one line.
"""Kinds of message that phrase matching alone gets wrong. Each is read with and without the encoder."""

import pytest

from tests.core.readers.conversations import LEADS, OPENING, RETAIL, TODAY, during, ground, notation, rows
from turns.core.contracts.state import Question
from turns.core.readers.default_reader import read_without_model
from turns.core.readers.interface import ReaderContext

FIRST_WORDS = """
My husband wanted me to cancel W1000002 but I still want it -> order_id=#W1000002
my neighbour reckons I should return W1000002 -> order_id=#W1000002
I was about to cancel W1000002 but then it turned up -> order_id=#W1000002
my wife has gone off it, please cancel W1000002 -> start:cancel_order | order_id=#W1000002
cancel W1000002 — actually, don't -> withdraw:cancel_order
return W1000002. Hmm, no, forget it -> withdraw:return_items
I want a refund on W1000002... wait, never mind -> withdraw:refund
I'd like to cancel my newsletter subscription -> unsupported
please cancel my magazine subscription -> unsupported
I need to cancel my doctor's appointment -> unsupported
I want to change my password -> unsupported
I'd like to cancel my headphones -> start:cancel_order
Can I still return something after 30 days? -> question:returns
am I allowed to return things without the box? -> question:returns
Don't cancel W1000002, but do tell me where it is -> withdraw:cancel_order | order_id=#W1000002 | start:order_status
Thank you. Now please change the speaker -> start:change_items
Thanks! Now I need a hand with something else ->
Thanks, you've been lovely -> thank
I don't want to talk to a robot -> person
I'm sick of this bot -> person
just get me an actual human being already -> person
I'd like to lodge a complaint -> person
please erase all my personal data -> person
I spoke to an agent yesterday ->
我要投诉 -> person
删除我的信息 -> person
不想跟机器人说话 -> person
请把我的资料都删掉 -> person
Erase everything you hold on me -> person
Please return W1000002... on second thought I'll hang on to it -> withdraw:return_items
go ahead with the cancellation after all -> start:cancel_order
Due to life changes I no longer need my things. -> reason=no longer needed
What is the total refund across all the cancellations and returns? -> start:amounts
I need refunds for both orders -> start:refund
Can I cancel just the office items and keep the hiking ones? -> start:cancel_order
I need to cancel the charger and the jacket -> start:cancel_order
No email here! Noah Patel, zip 10108. -> decline:email | full_name=Noah Patel | zip=10108
我们要给9号仓库买3台服务器 -> need=给9号仓库买3台服务器
"""
ASKED_REASON = """
I never said it was a mistake ->
nobody made a mistake ->
Who told you I don't need it? ->
I don't think it was a mistake ->
no it was a mistake -> reason=ordered by mistake
I didn't look because it was a mistake -> reason=ordered by mistake
"""
AT_A_SUMMARY = """
Yes, wonderful! -> affirm
Correct, carry on. -> affirm
Yes, that's the only item. Go ahead. -> affirm
Yes, those are all the items. Please proceed. -> affirm
That sounds perfect, thank you so much for your help! -> affirm
Yes, please go ahead and cancel order #W1234567. I really appreciate it. -> affirm
Yes. What is your phone number? -> affirm
Leave the order as it is -> withdraw
I'm good, thanks -> deny
Yes, and please email me the shipping label -> affirm
Yes please, and send me a confirmation email -> affirm
Yes, and email me when it's done -> affirm | grant:mail
Yes, send me the confirmation first -> ?conditional
Yes, send me a gift card -> ?conditional
Yes, and please do the same for my other things. -> ?conditional
Yes, and please do the same for my orders. -> affirm
Yes, go ahead with the cancellation after all -> affirm
Yes, I need it after all -> ?conditional
Yes, I need it -> ?conditional
yes, I want the order -> ?conditional
Yes, I want the cancellation -> affirm
I don't want the cancellation after all -> withdraw:cancel_order
"""
ASKED_PHONE = """
电话13800138000，别再打了 -> phone=13800138000 | refuse:call
13800138000，电话不方便接 -> phone=13800138000 | refuse:call
13800138000，以后不要再打过来了 -> phone=13800138000 | refuse:call
"""
ASKED_NEED = """
我们要给9号仓库买3台服务器 -> need=给9号仓库买3台服务器
给2号楼装15个摄像头 -> need=给2号楼装15个摄像头
投诉管理系统 -> need=投诉管理系统
"""
SUMMARY = during("cancel_order", "confirm", order_id="#W1234567", reason="no longer needed")
ROWS = rows(
    (OPENING.replace(opened=1, asked=Question(kind="offer", since=1)), FIRST_WORDS),
    (during("cancel_order", "reason"), ASKED_REASON),
    (SUMMARY, AT_A_SUMMARY),
    (during("exchange_items", "email"), "I'd like the refund on a gift card -> describe"),
    (during("request_contact", "phone", need="服务器"), ASKED_PHONE),
    (during("request_contact", "need"), ASKED_NEED),
)
QUOTED = "Shall I cancel order #W7654321 for ben@example.com? Or say no."
ROWS += [
    (SUMMARY, f"Yes\n\nOn Mon, 2 Mar 2026 at 10:00, Shop <help@example.com> wrote:\n> {QUOTED}", "affirm"),
    (SUMMARY, f"On 2 March, Shop\n<help@example.com> wrote:\r\n> {QUOTED}\r\n\r\nyes please\r\n", "affirm"),
    (
        SUMMARY,
        f"Yes.\n\nBest regards,\nAda Park\n\n-----Original Message-----\nFrom: Shop\n{QUOTED}",
        "affirm",
    ),
    (SUMMARY, f"Yes\n\nSent from my iPhone\n\nFrom: help@example.com\nSent: Monday\n{QUOTED}", "affirm"),
    (SUMMARY, "No\n\n> yes", "deny"),
    (SUMMARY, "> Shall I?\n> yes", ""),
    (SUMMARY, "Automatic reply: yes, I am away and will return your message", ""),
    (OPENING, "I am out of the office until 9 March and will reply to your e-mail when I return.", ""),
    (OPENING, "I'm away next week and want to return your product", "start:return_items"),
    (OPENING, "this is an automated reply, get me a human", "person"),
    (OPENING, "I am out of the office this week, so please cancel my order", "start:cancel_order"),
]


@pytest.mark.parametrize("uses_encoder", [False, True])
@pytest.mark.parametrize(("state", "text", "expected"), ROWS)
def test_a_message_is_read_as_it_was_meant(state, text, expected, uses_encoder, request):
    playbook = RETAIL if text[0].isascii() and text[-1].isascii() else LEADS
    encoder = request.getfixturevalue("encoder") if uses_encoder else None
    context = ReaderContext(text, state, playbook, TODAY, encoder=encoder)
    understanding = ground(read_without_model(context), context)
    assert (notation(understanding, playbook), understanding.rejections) == (expected, ())
