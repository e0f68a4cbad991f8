"""Customers and staff, who act at any moment and often on what they saw a while ago."""

from contextlib import suppress

from bench.simulation.faults import Faults
from bench.simulation.shop import Shop
from turns.channels.handing import note_handed
from turns.contracts import inputs as i
from turns.runner.ports import Ports
from turns.runner.submitting import BacklogError, submit
from turns.store.models import ApprovalRecord, AttemptRecord, Conversation, Message

YES = "yes"
STAFF = tuple(i.Operator(id=name, name=name) for name in ("sam", "kim", "lee"))
_AMOUNTS = (20, 40, 60, 90, 150, 300, 400, 700, 2100)


class People:
    def __init__(self, conversations: list[str], shop: Shop, faults: Faults, ports: Ports) -> None:
        self.conversations = conversations
        self.wrote_off: set[str] = set()  # keys of writes that a person said had not happened
        self.accepted = 0
        self._shop = shop
        self._faults = faults
        self._ports = ports
        self._last_read = dict.fromkeys(conversations, "")

    def act(self) -> None:
        conversation = self._faults.pick(self.conversations)
        acts = (self.talk, self.burst, self.decide, self.correct, self.take_over, self.hand_back, self.settle)
        # Staff turn up more often when they are needed, or few writes would ever be reached.
        reviewing = ApprovalRecord.objects.filter(conversation_id=conversation, status="pending").exists()
        handed_over = Conversation.objects.filter(id=conversation, control="person").exists()
        weights = (60, 4, 150 if reviewing else 3, 3, 2, 150 if handed_over else 0, 6)
        [act] = self._faults.dice.choices(acts, weights)
        act(conversation)

    def talk(self, conversation: str) -> None:
        dice, pick = self._faults.dice, self._faults.pick
        if dice.random() < 0.9:
            replies = Message.objects.filter(conversation_id=conversation, role=Message.Role.ASSISTANT)
            for message in replies.order_by("-number")[:1]:
                note_handed([message])
                self._last_read[conversation] = message.text
        order, amount = pick(list(self._shop.left)), pick(_AMOUNTS)
        asides = (
            YES,
            "no",
            "never mind",
            "any news?",
            f"make it ${amount}",
            "make it $9000",
            order,
            "refund",
        )
        if dice.random() < 0.18:
            text = pick(asides)
        else:
            text = YES if "Shall I" in self._last_read[conversation] else f"refund ${amount} on order {order}"
        self._submit(conversation, i.CustomerMessage(text=text))
        # The impatient agree to a summary that has not reached them.
        if dice.random() < 0.1:
            self._submit(conversation, i.CustomerMessage(text=YES))

    def burst(self, conversation: str) -> None:
        for _ in range(self._faults.dice.randint(2, 4)):
            self.talk(conversation)

    def decide(self, conversation: str) -> None:
        """Up to three people answer one of the latest approvals, whether or not it is still pending."""
        dice = self._faults.dice
        latest = ApprovalRecord.objects.filter(conversation_id=conversation).order_by("-version", "id")[:2]
        for approval in [row for row in latest if row.status == "pending" or dice.random() < 0.2]:
            for person in dice.choices(STAFF, k=dice.randint(1, 3)):
                self._submit(
                    conversation, i.Decision(approval=approval.id, approve=dice.random() < 0.85, by=person)
                )

    def correct(self, conversation: str) -> None:
        state, pick = Conversation.objects.get(id=conversation).state, self._faults.pick
        if state.requests:
            change = i.Change(slot="amount", value=str(pick(_AMOUNTS)), scope=pick(state.requests).scope)
            self._submit(
                conversation,
                i.Correction(
                    base_version=state.version, reason="misheard", changes=(change,), by=pick(STAFF)
                ),
            )

    def take_over(self, conversation: str) -> None:
        self._submit(conversation, i.ControlChange(kind="take_over", by=STAFF[0]))

    def hand_back(self, conversation: str) -> None:
        if Conversation.objects.filter(id=conversation, control="person").exists():
            self._submit(conversation, i.ControlChange(kind="hand_back", by=STAFF[0]))

    def settle(self, conversation: str) -> None:
        """A person reads the shop's ledger truthfully, but cannot see a write that is still on its way."""
        for row in AttemptRecord.objects.filter(conversation_id=conversation, needs_person=True).order_by(
            "key"
        ):
            happened = any(refund.key == row.key for refund in self._shop.ledger)
            if not happened:
                self.wrote_off.add(row.key)
            self._submit(
                conversation, i.Settlement(key=row.key, happened=happened, grounds="ledger", by=STAFF[0])
            )

    def _submit(self, conversation: str, payload: i.Payload) -> None:
        with suppress(BacklogError):
            submit(conversation, payload, self._ports)
            self.accepted += 1
