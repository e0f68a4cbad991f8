import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command

from console.demo.examples import example_source
from console.site import environment
from tests.pipeline.identity.steps import ASKED, CANCEL, STATUS, asked, last_code, recipients, wrong
from tests.world import ADA, SAM
from traces.replay.run import replay_one
from turns.core.contracts.inputs import Identification, Operator, StartTask
from turns.privacy.erasure import erase
from turns.store.models import IssuedCode

BEN = "ben.okafor@example.com"


def test_the_default_is_to_verify(monkeypatch):
    monkeypatch.delenv("WARRANT_TYPED_IDENTITY")
    assert environment.typed_identity() == "verify"
    monkeypatch.setenv("WARRANT_TYPED_IDENTITY", "off")
    with pytest.raises(ImproperlyConfigured, match="verify or trust"):
        environment.typed_identity()


def test_a_lookup_is_shown_once_the_code_is_entered_and_one_code_serves_the_conversation(world, mailbox):
    chat = asked(world)
    assert recipients(mailbox) == [ADA]
    assert "Order #W1000004" in chat.say(last_code(mailbox))
    assert "Shall I cancel" in chat.say("Cancel order W1000002, I ordered it by mistake")
    assert "is cancelled" in chat.say("yes")
    assert len(mailbox.mails) == 1


@pytest.mark.parametrize(
    "text",
    [
        CANCEL,
        f"Cancel order W1000004, I ordered it by mistake. I'm {ADA}",
        f"Where is order W9999999? I'm {ADA}",
        f"Show my profile, I'm {ADA}",
        f"Change the shipping address on W1000002. I'm {ADA}",
    ],
)
def test_nothing_is_looked_up_or_done_in_a_turn_before_the_code(world, mailbox, text):
    chat = asked(world, text)
    assert chat.say("yes") == ASKED
    assert not [step for trace in chat.traces for step in trace.stages.passes if step.observed]
    assert (chat.state.customer, chat.approvals, world.shop.ledger) == (None, [], [])


def test_a_task_that_staff_start_waits_for_the_code_too(world, mailbox):
    chat = world.chat()
    chat.act(StartTask(task="order_status", values={"email": ADA, "order_id": "W1000004"}, by=SAM))
    assert chat.replies[-1].endswith(ASKED)


def test_a_channel_that_vouches_needs_no_code_even_after_one_was_asked_for(world, mailbox):
    chat = asked(world)
    chat.act(Identification(values={"email": ADA}, voucher="site"))
    assert "Order #W1000004" in chat.replies[-1]


def test_the_trust_setting_needs_no_code(world, mailbox, settings):
    settings.TURNS_TYPED_IDENTITY = "trust"
    assert "Order #W1000004" in world.chat().say(STATUS)
    assert mailbox.mails == []


def test_by_name_and_zip_the_code_goes_to_the_address_on_record_which_is_not_shown(world, mailbox):
    chat = world.chat()
    chat.say("Where is order W1000004?", "I don't remember my email", "Ada Park")
    assert chat.say("94110").endswith(ASKED)
    assert recipients(mailbox) == [ADA]
    assert "Order #W1000004" in chat.say(last_code(mailbox))
    assert "example.com" not in " ".join(chat.replies)


@pytest.mark.parametrize(
    ("real", "made_up"),
    [(f"I'm {ADA}", "I'm nobody@example.com"), ("I'm Ada Park, zip 94110", "I'm Ada Park, zip 10001")],
)
def test_every_reply_is_the_same_whether_or_not_the_account_exists(world, mailbox, real, made_up):
    def replies(identity):
        chat = asked(world, f"Where is order W1000004? {identity}")
        chat.say(wrong(last_code(mailbox)), "resend")
        world.wait(minutes=11)
        chat.say("111111")
        chat.say(*[wrong(last_code(mailbox))] * 3)
        return chat.replies, chat.state.control_reason

    assert replies(real) == replies(made_up)
    assert recipients(mailbox) == [ADA] * 3


def test_ones_own_code_does_not_open_another_account(world, mailbox):
    chat = asked(world, f"Where is order W1000004? I'm {BEN}")
    reply = chat.say(f"{last_code(mailbox)}, but my email is {ADA}")
    assert reply.endswith(ASKED)
    assert recipients(mailbox) == [BEN, ADA]


def test_a_code_works_only_in_its_own_conversation(world, mailbox):
    other = asked(world)
    asked(world)
    assert "not the right code" in other.say(last_code(mailbox))


def test_a_supervisors_correction_proves_nothing(world, mailbox):
    chat = asked(world, f"Where is order W1000004? I'm {BEN}")
    chat.correct("email", ADA)
    assert chat.replies[-1].endswith(ASKED)


def test_an_expired_code_is_refused_and_replaced(world, mailbox):
    chat = asked(world)
    world.wait(minutes=10)
    assert "has expired" in chat.say(last_code(mailbox))
    assert len(mailbox.mails) == 2
    assert "Order #W1000004" in chat.say(last_code(mailbox))


@pytest.mark.parametrize("words", ["resend", "I didn't get the code", "no code came", "Send it again please"])
def test_a_resent_code_replaces_the_first(world, mailbox, words):
    chat = asked(world)
    first = last_code(mailbox)
    assert chat.say(words) == chat.replies[0]
    assert "not the right code" in chat.say(first)
    assert "Order #W1000004" in chat.say(last_code(mailbox))


def test_three_wrong_codes_hand_over_and_a_hand_back_resets_the_count(world, mailbox):
    chat = asked(world)
    code = last_code(mailbox)
    assert "A colleague will take over" in chat.say(*[wrong(code)] * 3)
    assert (chat.say(code), chat.state.proof, chat.state.control_reason) == ("", None, "TOO_MANY_WRONG_CODES")
    chat.hand_back()
    assert "Order #W1000004" in chat.say(last_code(mailbox))


def test_guesses_that_arrive_together_get_no_more_tries(world, mailbox):
    chat = asked(world)
    code = last_code(mailbox)
    stored = [chat.post(text) for text in (*[wrong(code)] * 3, code)]
    assert [each.arrival.payload.code.result for each in stored] == ["wrong"] * 4


def test_a_conversation_gets_four_codes(world, mailbox):
    chat = asked(world)
    chat.say(*["resend"] * 4)
    assert (len(mailbox.mails), chat.state.control_reason) == (4, "TOO_MANY_CODES")


def test_an_address_is_limited_across_conversations_and_erasure_does_not_reset_that(world, mailbox):
    chats = [asked(world) for _ in range(5)]
    assert all(erase(chat.id, Operator(id="1", name="lee"), world.time) for chat in chats)
    assert not IssuedCode.objects.exists()
    asked(world, "Where is order W1000004? I'm Ada Park, zip 94110")
    assert len(mailbox.mails) == 5
    for _ in range(2):
        world.wait(minutes=61)
        for _ in range(5):
            asked(world)
    assert len(mailbox.mails) == 10


def test_codes_that_the_owner_used_do_not_count_against_them(world, mailbox):
    for _ in range(6):
        assert "Order #W1000004" in asked(world).say(last_code(mailbox))


def test_a_code_is_sent_once_the_mail_server_is_back(world, mailbox):
    mailbox.on_recipient = "451 Later"
    chat = asked(world)
    mailbox.on_recipient = "250 OK"
    world.wait(seconds=20)
    assert "Order #W1000004" in chat.say(last_code(mailbox))


def test_with_no_mail_server_a_person_takes_over_and_loading_says_so(world, capsys):
    chat = world.chat()
    assert "A colleague will take over" in chat.say(STATUS)
    assert (chat.state.control_reason, chat.state.customer) == ("NO_MAIL_SERVER", None)
    call_command("playbook", "load", "example:retail")
    assert "a person takes over" in capsys.readouterr().err
    call_command("playbook", "load", "example:leads")
    assert "a person takes over" not in capsys.readouterr().err


def test_a_playbook_with_no_lookup_needs_no_code(world):
    chat = world.chat("leads")
    assert "已提交" in chat.say("你好，我们想采购一批实验室设备", "单位在杭州", "138 0013 8000", "确认")


def test_an_outcome_is_mailed_to_a_proven_address(world, mailbox):
    chat = asked(world, CANCEL)
    chat.say(last_code(mailbox), "yes")
    chat.decide()
    world.wait(minutes=3)
    assert "is cancelled" in mailbox.mails[-1].get_content()


def test_an_approval_from_before_codes_goes_through_but_is_not_mailed(world, mailbox, settings):
    settings.TURNS_TYPED_IDENTITY = "trust"
    chat = world.chat()
    chat.say(CANCEL, "yes")
    settings.TURNS_TYPED_IDENTITY = "verify"
    assert "still waiting" in chat.say("Any news?")
    chat.decide()
    world.wait(minutes=3)
    assert ([each.tool for each in world.shop.ledger], mailbox.mails) == (["cancel_pending_order"], [])
    assert chat.say("Where is order W1000004?").endswith(ASKED)


def test_changing_an_approval_from_before_codes_needs_one(world, mailbox, settings):
    settings.TURNS_TYPED_IDENTITY = "trust"
    chat = world.chat()
    chat.say(f"Refund $600 on order W1000003, I'm {ADA}", "yes")
    settings.TURNS_TYPED_IDENTITY = "verify"
    assert chat.say("Actually, make it $90,000").endswith(ASKED)
    assert chat.approvals[-1].status == "superseded"


def test_a_summary_from_before_codes_is_put_again_after_one(world, mailbox, settings):
    settings.TURNS_TYPED_IDENTITY = "trust"
    chat = world.chat()
    chat.say(f"Refund $40 on order W1000003, I'm {ADA}")
    settings.TURNS_TYPED_IDENTITY = "verify"
    assert chat.say("yes").endswith(ASKED)
    assert "Shall I refund $40.00" in chat.say(last_code(mailbox))
    assert world.shop.ledger == []
    assert "I have refunded $40.00" in chat.say("yes")


def test_a_chinese_playbook_asks_and_writes_in_chinese(world, mailbox):
    world.load(example_source("retail").replace("language: en", "language: zh"))
    chat = world.chat()
    assert chat.say(STATUS).endswith("请问六位验证码是多少？")
    chat.say("没收到")
    assert [mail["Subject"] for mail in mailbox.mails] == ["您的验证码"] * 2
    assert "验证码不正确" in chat.say(f"验证码是{wrong(last_code(mailbox))}")
    assert "验证码正确" in chat.say(f"验证码是{last_code(mailbox)}。")


@pytest.mark.parametrize("address", ["ada.park@example.com", "nobody@example.com"])
def test_when_a_stranger_has_used_up_the_limit_the_owner_reaches_a_person(world, mailbox, address):
    *strangers, owner = [asked(world, f"Where is order W1000004? I'm {address}") for _ in range(6)]
    assert {chat.state.control for chat in strangers} == {"assistant"}
    assert owner.state.control_reason == "TOO_MANY_CODES"
    assert owner.replies[-1].endswith("A colleague will take over from here.")
    assert replay_one(owner.id, None).divergence is None
