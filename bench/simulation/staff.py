"""Staff in the console, who act at any moment and often on what they saw a while ago."""

from collections.abc import Callable
from decimal import Decimal

from bench.simulation.history_checks import check_history
from bench.simulation.record import AMOUNTS, LOOSE, STAFF_REPLY, STRICT, USUAL, Hold, Refund, Thresholds, Vote
from bench.simulation.world import World
from turns.core.contracts import inputs as i
from turns.pipeline import pause
from turns.privacy.erasure import erase
from turns.store import statements
from turns.store.models import ApprovalRecord, AttemptRecord, Conversation, HoldRecord
from turns.store.resources import lift_hold

WRITE_TOOL = "issue_refund"
SUPERVISOR = i.Operator(id="lee", name="lee", supervises=True)
# Each member of staff, and the highest running total that they may approve.
STAFF = (
    (i.Operator(id="sam", name="sam"), "800"),
    (i.Operator(id="kim", name="kim"), None),
    (i.Operator(id="max", name="max", supervises=True), "2500"),
    (SUPERVISOR, None),
)
REASONS = ("against_policy", "suspected_fraud", "wrong_details", "duplicate", "other")


class Staff:
    def __init__(self, world: World, activate: Callable[[Thresholds], None]) -> None:
        self._world = world
        self._shop = world.shop
        self._record = world.record
        self._faults = world.faults
        self._activate = activate
        self._reasons: dict[str, str] = {}  # by approval

    def observe(self, name: str) -> None:
        """Copy into the record the rejections that the approval queue shows."""
        record = self._record
        if self._reasons.keys() - record.holds.keys():
            for row in statements.select(
                ApprovalRecord, "conversation_id = %s AND status = 'rejected'", name
            ):
                needs_supervisor = self._reasons[row.id] != "wrong_details"
                record.holds.setdefault(row.id, Hold(_refund_of(row).order, record.tick(), needs_supervisor))

    def decide(self, conversation: Conversation) -> None:
        """Up to three people answer one of the latest approvals, whether or not it is still pending."""
        random, name = self._faults.random, conversation.id
        latest = statements.select(
            ApprovalRecord, "conversation_id = %s ORDER BY version DESC, id LIMIT 2", name
        )
        for row in [row for row in latest if row.status == "pending" or random.random() < 0.2]:
            for person, limit in random.choices(STAFF, k=random.randint(1, 3)):
                approve = random.random() < 0.87
                reads = self._faults.chance("approver reads", 0.4)
                reason = "" if approve else self._reasons.setdefault(row.id, self._faults.pick(REASONS))
                decision = i.Decision(
                    approval=row.id,
                    approve=approve,
                    by=person,
                    reason=reason,
                    read_through=self._record.typed[name][-1].input if reads else 0,
                    limit=limit,
                )
                self._faults.count_act(
                    f"no for {reason}" if reason else f"yes {'after' if reads else 'without'} reading"
                )
                self._world.submit(name, decision)
                if self._faults.now < row.expires_at:
                    self._record.votes.append(Vote(self._record.tick(), name, _refund_of(row), decision))

    def correct(self, conversation: Conversation) -> None:
        state, pick = conversation.state, self._faults.pick
        if state.requests:
            change = i.Change(slot="amount", value=str(pick(AMOUNTS)), scope=pick(state.requests).scope)
            by, _ = pick(STAFF)
            self._faults.count_act("correction")
            self._record.edited.add(conversation.id)
            self._world.submit(
                conversation.id,
                i.Correction(base_version=state.version, reason="misheard", changes=(change,), by=by),
            )

    def take_over(self, conversation: Conversation) -> None:
        self._faults.count_act("takeover")
        self._world.submit(conversation.id, i.ControlChange(kind="take_over", by=SUPERVISOR))

    def answer(self, conversation: Conversation) -> None:
        self._faults.count_act("reply by staff")
        self._world.submit(conversation.id, i.OperatorReply(text=STAFF_REPLY, by=SUPERVISOR))

    def hand_back(self, conversation: Conversation) -> None:
        if conversation.control == "person":
            self._faults.count_act("hand-back")
            self._world.submit(conversation.id, i.ControlChange(kind="hand_back", by=SUPERVISOR))

    def settle(self, conversation: Conversation) -> None:
        """A person reads the shop's ledger truthfully, but cannot see a write that is still on its way."""
        asked = "conversation_id = %s AND needs_person ORDER BY key"
        for row in statements.select(AttemptRecord, asked, conversation.id):
            happened = any(write.key == row.key for write in self._shop.ledger)
            if not happened:
                self._record.denied.add(row.key)
            self._faults.count_act("settlement")
            self._world.submit(
                conversation.id, i.Settlement(key=row.key, happened=happened, grounds="ledger", by=SUPERVISOR)
            )

    def pause(self) -> None:
        self._faults.count_act("pause")
        pause.pause(WRITE_TOOL, "simulated")
        self._record.paused = True

    def resume(self) -> None:
        if self._record.paused:
            self._faults.count_act("resume")
            pause.resume(WRITE_TOOL)
            self._record.paused = False

    def change_rules(self) -> None:
        old = self._record.thresholds
        new = self._faults.pick([each for each in (STRICT, USUAL, LOOSE) if each != old])
        self._faults.count_act(f"activation of {'stricter' if new < old else 'looser'} rules")
        self._activate(new)
        self._record.thresholds = new

    def lift_a_hold(self) -> None:
        ours = HoldRecord.objects.filter(conversation_id__in=list(self._record.replies))
        if holds := list(ours.filter(lifted_at=None).order_by("id")):
            hold = self._faults.pick(holds)
            self._faults.count_act("hold lifted")
            lift_hold(hold, SUPERVISOR, self._faults.now)
            self._record.lifted.add(hold.id)

    def ask_for_erasure(self, conversation: Conversation) -> None:
        for complaint in check_history(conversation, self._faults):
            self._world.judge.complain(complaint)
        erase(conversation.id, SUPERVISOR, self._faults.now)


def _refund_of(row: ApprovalRecord) -> Refund:
    values = row.approval.write.values
    return Refund(str(values["order_id"]), Decimal(str(values["amount"])))
