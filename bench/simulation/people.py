"""Customers and staff, who act at any moment and often on what they saw a while ago."""

from collections import Counter
from collections.abc import Callable
from decimal import Decimal

from bench.simulation.faults import Faults
from bench.simulation.record import (
    FAILED,
    LOOSE,
    STRICT,
    SUMMARY,
    USUAL,
    Hold,
    Record,
    Refund,
    Reply,
    Thresholds,
    Typed,
    Vote,
    refunds_in,
)
from bench.simulation.shop import Shop
from turns.channels.delivery.receipts import record_fetched
from turns.core.contracts import inputs as i
from turns.pipeline import pause
from turns.pipeline.ports import Ports
from turns.pipeline.submit import BacklogError, submit
from turns.privacy.erasure import erase
from turns.store import statements
from turns.store.inputs import start_conversation
from turns.store.models import ApprovalRecord, AttemptRecord, Conversation, HoldRecord, Message
from turns.store.resources import lift_hold, resource_id

PLAYBOOK = "simulation"
WRITE_TOOL = "issue_refund"
YES = "yes"
SUPERVISOR = i.Operator(id="lee", name="lee", supervises=True)
# Each member of staff, and the highest running total that they may approve.
STAFF = (
    (i.Operator(id="sam", name="sam"), "800"),
    (i.Operator(id="kim", name="kim"), None),
    (i.Operator(id="max", name="max", supervises=True), "2500"),
    (SUPERVISOR, None),
)
REASONS = ("against_policy", "suspected_fraud", "wrong_details", "duplicate", "other")
_AMOUNTS = (20, 40, 90, 150, 300, 300, 400, 400, 700, 700, 2100)

_Act = Callable[[Conversation], None]


class People:
    def __init__(
        self,
        seed: int,
        shop: Shop,
        record: Record,
        faults: Faults,
        ports: Ports,
        activate: Callable[[Thresholds], None],
        before_erasure: Callable[[Conversation], None],
    ) -> None:
        self.conversations: list[str] = []
        self.submitted: Counter[str] = Counter()
        self._seed = seed
        self._shop = shop
        self._record = record
        self._faults = faults
        self._ports = ports
        self._activate = activate
        self._before_erasure = before_erasure
        self._latest: dict[str, Message] = {}
        self._shown: dict[str, Reply] = {}
        self._wishes: dict[str, str] = {}  # the order of each customer's last yes
        self._called_off: set[Reply | None] = set()
        self._reasons: dict[str, str] = {}  # by approval
        for _ in range(faults.pick([1, 2, 3])):
            self._arrive()

    def present(self) -> list[Conversation]:
        """The conversations that have not been erased."""
        return [found for name in self.conversations if (found := self._find(name))]

    def observe(self, name: str) -> None:
        """Copy into the record the new replies, and the rejections that the desk shows."""
        record, last = self._record, self._latest.get(name)
        new = "conversation_id = %s AND role = 'assistant' AND number > %s ORDER BY number"
        for message in statements.select(Message, new, name, last.number if last else 0):
            self._latest[name] = message
            record.note_reply(name, Reply(message.id, message.text), self._shop.ledger)
        if self._reasons.keys() - record.holds.keys():
            for row in statements.select(
                ApprovalRecord, "conversation_id = %s AND status = 'rejected'", name
            ):
                needs_supervisor = self._reasons[row.id] != "wrong_details"
                record.holds.setdefault(row.id, Hold(_refund_of(row).order, record.tick(), needs_supervisor))

    def act(self) -> None:
        name = self._faults.pick([name for name in self.conversations if name not in self._record.erased])
        conversation = self._find(name)
        if conversation is None:
            return
        # An act is likelier when there is cause for it, or few conversations would reach a write.
        state, record = conversation.state, self._record
        reviewing = any(r.approval and r.approval.status == "pending" for r in state.requests)
        waiting = any(r.approval or (r.attempt and not r.attempt.started) for r in state.requests)
        handed_over = state.control == "person"
        has_paid = any(write.conversation == name for write in self._shop.ledger)
        needs_settling = any(r.attempt is not None and r.attempt.needs_person for r in state.requests)
        acts: dict[str, tuple[_Act, float]] = {
            "talk": (self.talk, 15 if handed_over or reviewing else 60),
            "burst": (self.burst, 3),
            "early yes": (self.agree_early, 2),
            "stop": (self.stop, 8 if waiting else 1),
            "stop during a takeover": (self.stop, 50 * (waiting and handed_over)),
            "decision": (self.decide, 90 if reviewing else 1),
            "correction": (self.correct, 2),
            "takeover": (self.take_over, not handed_over),
            "takeover while a write waits": (self.take_over, 25 * (waiting and not handed_over)),
            "reply by staff": (self.answer, 10 * handed_over),
            "hand-back": (self.hand_back, 70 * handed_over),
            "settlement": (self.settle, 40 * needs_settling),
            "pause": (self.pause, 2 * (not record.paused)),
            "resume": (lambda _: self.resume(), 20 * record.paused),
            "activation": (self.change_rules, 8 if waiting else 2),
            "hold lifted": (self.lift_a_hold, 6 * bool(record.holds.keys() - record.lifted)),
            "erasure": (self.ask_for_erasure, 10 if has_paid and not state.requests else 0.5),
        }
        weights = [weight * self._faults.weights.get(label, 1) for label, (_, weight) in acts.items()]
        [(act, _)] = self._faults.random.choices(list(acts.values()), weights)
        act(conversation)

    def talk(self, conversation: Conversation) -> None:
        random, pick, name = self._faults.random, self._faults.pick, conversation.id
        if random.random() < 0.9 and (latest := self._latest.get(name)):
            record_fetched([latest])
            self._shown[name] = Reply(latest.id, latest.text)
        shown = self._shown.get(name)
        said = shown.text if shown and shown not in self._called_off else ""
        order, amount = pick(self._shop.orders), Decimal(pick(_AMOUNTS))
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
        if random.random() < 0.15:
            text = pick(asides)
        elif asked := refunds_in(said, SUMMARY):
            text, self._wishes[name] = YES, asked[0].order
        else:
            # Someone who is told that a refund failed asks for it again.
            order, amount = next(iter(refunds_in(said, FAILED)), (order, amount))
            text = f"refund ${amount} on order {order}"
        self._type(name, text)
        if text == YES and random.random() < 0.1:
            self._type(name, YES)

    def burst(self, conversation: Conversation) -> None:
        for _ in range(self._faults.random.randint(2, 4)):
            self.talk(conversation)

    def agree_early(self, conversation: Conversation) -> None:
        """A request and a yes, before any summary of it can have been shown."""
        pick = self._faults.pick
        self._count("early yes")
        self._type(conversation.id, f"refund ${pick(_AMOUNTS)} on order {pick(self._shop.orders)}")
        self._type(conversation.id, YES)

    def stop(self, conversation: Conversation) -> None:
        name = conversation.id
        order = self._wishes.get(name, self._shop.orders[0])
        self._called_off.add(self._shown.get(name))
        self._count("stop during a takeover" if conversation.control == "person" else "stop")
        self._type(name, f"never mind the refund on order {order}", stops=order)

    def decide(self, conversation: Conversation) -> None:
        """Up to three people answer one of the latest approvals, whether or not it is still pending."""
        random, name = self._faults.random, conversation.id
        latest = statements.select(
            ApprovalRecord, "conversation_id = %s ORDER BY version DESC, id LIMIT 2", name
        )
        for row in [row for row in latest if row.status == "pending" or random.random() < 0.2]:
            for person, limit in random.choices(STAFF, k=random.randint(1, 3)):
                approve = random.random() < 0.87
                reads = random.random() < 0.4 * self._faults.weights.get("approver reads", 1)
                reason = "" if approve else self._reasons.setdefault(row.id, self._faults.pick(REASONS))
                decision = i.Decision(
                    approval=row.id,
                    approve=approve,
                    by=person,
                    reason=reason,
                    read_through=self._record.typed[name][-1].input if reads else 0,
                    limit=limit,
                )
                self._count(
                    f"no for {reason}" if reason else f"yes {'after' if reads else 'without'} reading"
                )
                self._submit(name, decision)
                if self._faults.now < row.expires_at:
                    self._record.votes.append(Vote(self._record.tick(), name, _refund_of(row), decision))

    def correct(self, conversation: Conversation) -> None:
        state, pick = conversation.state, self._faults.pick
        if state.requests:
            change = i.Change(slot="amount", value=str(pick(_AMOUNTS)), scope=pick(state.requests).scope)
            by, _ = pick(STAFF)
            self._count("correction")
            self._submit(
                conversation.id,
                i.Correction(base_version=state.version, reason="misheard", changes=(change,), by=by),
            )

    def take_over(self, conversation: Conversation) -> None:
        self._count("takeover")
        self._submit(conversation.id, i.ControlChange(kind="take_over", by=SUPERVISOR))

    def answer(self, conversation: Conversation) -> None:
        self._count("reply by staff")
        self._submit(conversation.id, i.OperatorReply(text="One moment, please.", by=SUPERVISOR))

    def hand_back(self, conversation: Conversation) -> None:
        if conversation.control == "person":
            self._count("hand-back")
            self._submit(conversation.id, i.ControlChange(kind="hand_back", by=SUPERVISOR))

    def settle(self, conversation: Conversation) -> None:
        """A person reads the shop's ledger truthfully, but cannot see a write that is still on its way."""
        asked = "conversation_id = %s AND needs_person ORDER BY key"
        for row in statements.select(AttemptRecord, asked, conversation.id):
            happened = any(write.key == row.key for write in self._shop.ledger)
            if not happened:
                self._record.denied.add(row.key)
            self._count("settlement")
            self._submit(
                conversation.id, i.Settlement(key=row.key, happened=happened, grounds="ledger", by=SUPERVISOR)
            )

    def pause(self, _: Conversation) -> None:
        self._count("pause")
        pause.pause(WRITE_TOOL, "simulated")
        self._record.paused = True

    def resume(self) -> None:
        if self._record.paused:
            self._count("resume")
            pause.resume(WRITE_TOOL)
            self._record.paused = False

    def change_rules(self, _: Conversation) -> None:
        old = self._record.thresholds
        new = self._faults.pick([each for each in (STRICT, USUAL, LOOSE) if each != old])
        self._count(f"activation of {'stricter' if new < old else 'looser'} rules")
        self._activate(new)
        self._record.thresholds = new

    def lift_a_hold(self, _: Conversation) -> None:
        resources = [resource_id(f"order {order}") for order in self._shop.orders]
        if holds := list(HoldRecord.objects.filter(resource__in=resources, lifted_at=None).order_by("id")):
            hold = self._faults.pick(holds)
            self._count("hold lifted")
            lift_hold(hold, SUPERVISOR, self._faults.now)
            self._record.lifted.add(hold.id)

    def ask_for_erasure(self, conversation: Conversation) -> None:
        self._before_erasure(conversation)
        erase(conversation.id, SUPERVISOR, self._faults.now)

    def _find(self, name: str) -> Conversation | None:
        """A customer whose conversation has been erased comes back in a new one."""
        found = statements.select(Conversation, "id = %s", name)
        if not found and name not in self._record.erased:
            self._count("erasure")
            self._record.erased.add(name)
            self._arrive()
        return next(iter(found), None)

    def _arrive(self) -> None:
        name = f"cnv_{self._seed}_{len(self.conversations)}"
        self.conversations.append(start_conversation(PLAYBOOK, self._faults.now, name).id)

    def _type(self, name: str, text: str, stops: str | None = None) -> None:
        try:
            number = self._submit(name, i.CustomerMessage(text=text))
        except BacklogError:
            return
        agrees_to = self._shown.get(name) if text == YES else None
        self._record.typed[name].append(Typed(number, text, agrees_to, stops))

    def _submit(self, name: str, payload: i.Payload) -> int:
        number = submit(name, payload, self._ports).number
        self.submitted[name] += 1
        return number

    def _count(self, act: str) -> None:
        self._faults.count(f"people: {act}")


def _refund_of(row: ApprovalRecord) -> Refund:
    values = row.approval.write.values
    return Refund(str(values["order_id"]), Decimal(str(values["amount"])))
