"""Run varied conversations through the real pipeline."""

import io
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from random import Random

from django.core.management import call_command
from django.utils import timezone

from approvals import queue
from bench.customers import STAFF, Channel
from console.demo.examples import example_source
from console.site.wiring import ports
from console.widget.models import Rating
from traces.diagnosis.flags import raise_flag
from traces.totals.queries import midnight
from turns.core.contracts.inputs import AgentCall, AgentDraft, Identification, OperatorReply
from turns.core.playbook.loader import parse_playbook
from turns.store import playbooks
from turns.store.models import Conversation, Message

CONVERSATIONS = 200
WAITING = 60  # approvals: more than a page

_FULL_REFUND = ("I need a full refund for order {order}", "{email}", "yes")
# Each with how often it comes up.
_RETAIL = {
    ("Hi, where is my order?", "{email}", "{order}", "ok, thanks"): 30,
    ("I want to cancel my order", "{email}", "It's {order}, I ordered it by mistake", "Yes"): 15,
    ("I'd like $9 back on {order}, the lid arrived cracked. I'm {email}", "Make it $8", "Yes please"): 15,
    ("Please change the address on {order}. I'm {email}", "8 Sample Road, Austin, TX 78701", "yes"): 10,
    ("Hello", "How long do refunds take?", "Do you take PayPal?", "Thanks, bye"): 7,
    ("Who won the football on Sunday?", "Are you hiring in the warehouse?"): 3,
    ("My order {order} arrived broken", "I want to talk to a person"): 8,
    ("Refund $90,000 on {order}, {email}", "Never mind, forget it"): 3,
    ("Do you match other shops' prices?", "How long is the warranty?"): 5,
    ("I want to return something", "{email}"): 4,
    _FULL_REFUND: 9,
}
_LEADS = ("你好，我们想采购一批实验室设备", "单位在杭州", "138 0013 8000，不过别打电话", "确认")


@dataclass
class Clock:
    time: datetime = field(default_factory=lambda: midnight(timezone.now().date()) - timedelta(days=1))

    def now(self) -> datetime:
        self.time += timedelta(milliseconds=50)
        return self.time


def seed_conversations() -> None:
    """Every approval is decided and every hand-over answered, but nobody hands a conversation back."""
    clock, rng = Clock(), Random(1)
    channel = Channel(clock.now, encoder=ports().encoder, articles=ports().articles)
    call_command("articles", "load", "retail", "example:retail", stdout=io.StringIO())
    source = example_source("leads").replace("name: leads", "name: unused")
    playbooks.activate(parse_playbook(source), source)
    for number in range(CONVERSATIONS):
        clock.time += timedelta(hours=22) / CONVERSATIONS
        if number % 10 == 0:
            _play(channel, "leads", _LEADS, rng)
        elif number % 10 == 5:
            _play_agent(channel, rng)
        else:
            texts = rng.choices([*_RETAIL], [*_RETAIL.values()])[0]
            conversation = _play(channel, "retail", texts, rng, is_frozen=number % 10 == 7)
            _staff_respond(channel, conversation, rng)
            last = Message.objects.filter(conversation_id=conversation, role="assistant").latest("number")
            if number % 4 == 1:
                rated = {"conversation_id": conversation, "message_id": last.id}
                Rating.objects.create(**rated, is_up=rng.random() < 0.7, created_at=clock.now())
            if number == 1:
                raise_flag(last, 0, STAFF[0].name, "This looks wrong.")


def _staff_respond(channel: Channel, conversation: str, rng: Random) -> None:
    for by in STAFF:
        channel.vote(conversation, by, approve=rng.random() < 0.8)
    if Conversation.objects.get(id=conversation).control == "person":
        channel.submit(conversation, OperatorReply(text="Sorry about that. I'll sort it out.", by=STAFF[0]))


def _play_agent(channel: Channel, rng: Random) -> None:
    conversation, customer = channel.start(agent=True), channel.tools.new_customer(rng)
    channel.submit(conversation, Identification(values={"email": customer.email}, voucher="website"))
    channel.say(conversation, f"Where is order {customer.order}?")
    channel.submit(
        conversation, AgentCall(tool="get_order_details", arguments={"order_id": f"#{customer.order}"})
    )
    for text in ("I have cancelled it for you.", "Which item are you waiting for?"):
        channel.submit(conversation, AgentDraft(text=text))


def fill_the_queue() -> None:
    """Pending approvals depend on staffing, not on history, so both database sizes get the same number."""
    channel, rng = Channel(), Random(2)
    while queue.waiting(timezone.now()).count() < WAITING:
        _play(channel, "retail", _FULL_REFUND, rng, min_total=500)


def _play(
    channel: Channel,
    playbook: str,
    texts: tuple[str, ...],
    rng: Random,
    min_total: int = 0,
    is_frozen: bool = False,
) -> str:
    conversation, customer = (
        channel.start(playbook),
        channel.tools.new_customer(rng, min_total=min_total),
    )
    if is_frozen:
        channel.tools.frozen.add(f"#{customer.order}")
    for text in texts:
        channel.say(conversation, text.format(email=customer.email, order=customer.order))
    return conversation
