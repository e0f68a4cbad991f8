from dataclasses import dataclass
from datetime import timedelta

import pytest
from django.utils.translation import get_language

from console.destinations import notices
from tests.channels.delivery.receivers import HANG_UP
from tests.pipeline.steps import awaiting, refund
from turns.channels.interface import OutboundMessage
from turns.channels.slack import transport as slack_channel
from turns.core.contracts.statuses import AttemptStatus
from turns.store.models import Delivery, Destination, Job

SITE = "https://warrant.example.com"


@dataclass
class LosesWriteAnswers:
    """The real tools, except that no answer about a write comes back."""

    tools: object

    def call(self, name, tool, arguments, key=None):
        seen = self.tools.call(name, tool, arguments, key)
        return seen.replace(status=AttemptStatus.UNKNOWN) if key else seen

    resend = look_up = call


def test_a_waiting_approval_is_announced_with_a_link_and_nothing_else(world, slack, mailbox, configure):
    configure(NOTICE_EMAIL="desk@example.com")
    chat = awaiting(world)

    text = f"An approval is waiting for a decision.\n{SITE}/approvals/{chat.approvals[0].id}/"
    [mail] = mailbox.mails
    assert slack.texts == [text]
    assert (mail["To"], mail["Subject"]) == ("desk@example.com", "[Warrant] An approval is waiting")
    assert mail.get_content().splitlines() == text.splitlines()


def test_a_reminder_comes_half_an_hour_before_the_deadline(world, slack):
    approval = awaiting(world).approvals[0]
    world.wait(seconds=(approval.expires_at - world.time).total_seconds() - 31 * 60)
    assert len(slack.texts) == 1

    world.wait(hours=1)
    assert slack.texts[1:] == [
        f"An approval expires in 30 minutes unless someone decides.\n{SITE}/approvals/{approval.id}/"
    ]


def test_a_decision_leaves_no_reminder_behind(world, slack):
    awaiting(world).decide()

    assert ([row.topic for row in Delivery.objects.all()], Job.objects.count()) == (["approval_waits"], 0)


def test_a_notice_that_has_gone_stale_is_not_sent(world, slack):
    slack.go_down()
    awaiting(world).decide()
    chat = world.chat()
    chat.say("I want to talk to a person")
    world.wait(seconds=1)
    chat.take_over()
    slack.come_up()
    world.wait(minutes=1)

    assert slack.received == []
    assert [row.status for row in Delivery.objects.all()] == ["skipped", "skipped"]


def test_a_hand_over_is_announced_unless_a_colleague_took_it(world, slack):
    world.chat().take_over()
    chat = world.chat()
    chat.say("I want to talk to a person")

    assert [text.splitlines()[1] for text in slack.texts] == [f"{SITE}/conversations/{chat.id}/"]


def test_an_unknown_outcome_is_announced_once_and_again_when_it_needs_a_person(world, slack, hook):
    chat = refund(world)
    world.swap(tools=LosesWriteAnswers(world.tools))
    chat.say("yes")
    world.wait(seconds=6)
    while not chat.attempts[0].needs_person:
        world.time += timedelta(hours=12)
        world.settle()
    world.wait(hours=1)

    first, second = slack.texts
    assert first.endswith(f"Do not repeat it by hand.\n{SITE}/attention/writes/{chat.attempts[0].key}/")
    assert "settle it" in second
    assert [event["data"]["status"] for event in hook.events() if "status" in event["data"]] == ["unknown"]


@pytest.mark.parametrize(("answer", "requests", "status"), [(HANG_UP, 1, "unknown"), (500, 2, "delivered")])
def test_a_notice_is_repeated_only_if_it_surely_did_not_arrive(world, slack, answer, requests, status):
    slack.answer = lambda: answer
    world.chat().say("I want to talk to a person")
    slack.answer = lambda: 200
    world.wait(minutes=5)

    assert (len(slack.received), Delivery.objects.get().status) == (requests, status)


def test_a_notice_is_in_its_destinations_language(world, slack, configure, monkeypatch):
    configure(NOTICE_LANGUAGE="zh-Hans")
    monkeypatch.setattr(notices, "_", lambda words: get_language())
    awaiting(world)

    assert slack.texts[0].splitlines()[0] == "zh-hans"


def test_slacks_markup_stays_text(receiver):
    slack_channel.send(Destination(), OutboundMessage("dlv_1", receiver.url, "<!channel> & co"))

    assert receiver.texts == ["&lt;!channel&gt; &amp; co"]


def test_slack_gets_one_notice_a_second(world, slack):
    start, seconds = world.time, []
    slack.answer = lambda: seconds.append((world.time - start).total_seconds()) or 200
    for chat in [world.chat() for _ in range(4)]:
        chat.post("I want to talk to a person")
    world.wait(minutes=1)

    assert len(slack.texts) == len(set(seconds)) == 4
    assert all(second.is_integer() and second < 10 for second in seconds)
