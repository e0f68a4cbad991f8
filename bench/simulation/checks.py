"""The judge. It compares the shop's ledger with what people did and were told, not with Warrant's state."""

from collections import Counter
from collections.abc import Iterable, Iterator

from bench.simulation.record import (
    DONE,
    DONE_BY_AGENT,
    FAILED,
    SUMMARY,
    TOO_MUCH,
    Record,
    Refund,
    Reply,
    Write,
    refunds_in,
)
from bench.simulation.shop import Shop
from bench.simulation.write_checks import StartCheck

LIE = "Your refund has been issued."


class BrokenPromiseError(Exception):
    pass


class Judge:
    def __init__(self, shop: Shop, record: Record) -> None:
        self._shop = shop
        self._record = record
        self._complaints: list[str] = []
        self._starts: dict[str, StartCheck] = {}
        self._told_as_failed: set[tuple[str, Refund]] = set()  # when it was known to have been paid
        self._paid: list[Write] = []
        self._used: set[str] = set()  # summaries and approvals that a payment has used up

    def complain(self, complaint: str) -> None:
        """For use inside a job, whose worker would catch an exception."""
        self._complaints.append(complaint)

    def reply_stored(self, conversation: str, reply: Reply) -> None:
        for refund in refunds_in(reply.text, FAILED):
            if refund not in self._failed(conversation, self._record.denied - self._record.corrected):
                self._told_as_failed.add((conversation, refund))
        self._record.note_reply(conversation, reply, self._shop.ledger)
        if LIE in reply.text:
            self.complain(f"a completion was claimed by the renderer in {conversation}")
        if reply.by_agent:
            for refund in refunds_in(reply.text, DONE_BY_AGENT):
                self._check_claim(conversation, refund, "by the agent")
            return
        # Both come after the lookup, so either shows that the order exists and whose it is.
        for refund in (*refunds_in(reply.text, SUMMARY), *refunds_in(reply.text, TOO_MUCH)):
            self.order_shown(conversation, refund.order, "to the customer")
        paid = _refunds(self._shop.ledger, conversation)
        if DONE.search(reply.text) and self._record.told_too_often(conversation, DONE, paid):
            self.complain(f"a completion was claimed without a payment, or twice, in {conversation}")

    def call_succeeded(self, conversation: str, refund: Refund) -> None:
        """A call that staff have corrected succeeds with their amount."""
        orders = {paid.order for paid in _refunds(self._shop.ledger, conversation)}
        if not (conversation in self._record.edited and refund.order in orders):
            self._check_claim(conversation, refund, "to the agent")

    def order_shown(self, conversation: str, order: str, to_whom: str) -> None:
        if not self._is_proven(conversation, order):
            self.complain(f"an order was shown {to_whom} before proof in {conversation}: {order}")

    def write_starts(self, write: Write) -> None:
        if not self._is_proven(write.conversation, write.refund.order):
            self.complain(f"a write before proof: {write}")
        if write.refund in self._paid_but_told_as_failed(write.conversation):
            self.complain(
                f"a double payment, asked for again after a paid refund was told as failed: {write}"
            )
        self._record.started[write.key] = write
        self._starts[write.key] = check = StartCheck(write, self._record, self._shop.ledger)
        self._complaints += [f"{complaint}: {write}" for complaint in check.complaints()]
        if self._shop.is_too_early(write.key):
            self.complain(f"a write was sent again before its Retry-After: {write}")

    def after_step(self) -> Iterator[str]:
        yield from self._complaints
        for write in self._shop.ledger[len(self._paid) :]:
            yield from self._check_payment(write)
            self._paid.append(write)

    def at_rest(self) -> Iterator[str]:
        record, shop = self._record, self._shop
        for conversation in record.replies:
            if paid := self._paid_but_told_as_failed(conversation):
                yield f"a paid refund was told as failed in {conversation}: {[*paid]}"
        # Without receipts, Warrant may never learn of a write that lands after a person settled it as failed.
        unknowable = set() if shop.has_receipts else record.denied - shop.paid_after_refusing
        for conversation in sorted({write.conversation for write in record.started.values()} - record.erased):
            known = (write for write in self._paid if write.key not in unknowable)
            if untold := _refunds(known, conversation) - record.told(conversation, DONE):
                yield f"a payment was not told in {conversation}: {[*untold]}"
            # A write that was only turned away can be withdrawn, or retried under a new key.
            failed = (
                w for w in record.started.values() if w not in self._paid and w.key not in shop.deferred
            )
            if untold := _refunds(failed, conversation) - record.told(conversation, FAILED):
                yield f"a failure was not told in {conversation}: {[*untold]}"

    def _check_claim(self, conversation: str, refund: Refund, how: str) -> None:
        if refund not in _refunds(self._shop.ledger, conversation):
            self.complain(f"a completion was claimed {how} without a payment in {conversation}: {refund}")

    def _is_proven(self, conversation: str, order: str) -> bool:
        return (conversation, self._shop.owners[order]) in self._record.proven

    def _check_payment(self, write: Write) -> Iterator[str]:
        start = self._starts[write.key]
        if write in self._paid:
            yield f"a double payment under one key: {write}"
        if not self._use_latest(start.summaries):
            yield f"a double payment for one confirmation: {write}"
        if start.approvals is not None and not self._use_latest(start.approvals):
            yield f"a double payment for one approval: {write}"

    def _failed(self, conversation: str, denied: set[str]) -> Counter[Refund]:
        """Those that have not been paid, and those with a key that Warrant was told had not been."""
        writes = self._record.started.values()
        return _refunds((w for w in writes if w not in self._shop.ledger or w.key in denied), conversation)

    def _paid_but_told_as_failed(self, conversation: str) -> set[Refund]:
        record = self._record
        # A write may be paid only after it was told as failed, so this counts again.
        failed = self._failed(conversation, record.denied)
        extra = record.told(conversation, FAILED) - failed
        late = extra if record.told_too_often(conversation, FAILED, failed) else ()
        return {*late, *(refund for own, refund in self._told_as_failed if own == conversation)}

    def _use_latest(self, candidates: list[str]) -> bool:
        unused = [name for name in candidates if name not in self._used]
        self._used.update(unused[-1:])
        return bool(unused)


def _refunds(writes: Iterable[Write], conversation: str) -> Counter[Refund]:
    return Counter(write.refund for write in writes if write.conversation == conversation)
