"""The judge. It compares the shop's ledger with what people did and were told, not with Warrant's state."""

from collections import Counter
from collections.abc import Iterable, Iterator

from bench.simulation.record import DONE, FAILED, Record, Refund, Write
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
        self._paid: list[Write] = []
        self._used: set[str] = set()  # summaries and approvals that a payment has used up

    def complain(self, complaint: str) -> None:
        """For use inside a job, whose worker would catch an exception."""
        self._complaints.append(complaint)

    def write_starts(self, write: Write) -> None:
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
        for conversation, replies in self._record.replies.items():
            lied = any(LIE in reply.text for reply in replies)
            if lied or self._record.told(conversation, DONE) - _refunds(self._paid, conversation):
                yield f"a completion was claimed without a payment, or twice, in {conversation}"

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

    def _check_payment(self, write: Write) -> Iterator[str]:
        start = self._starts[write.key]
        if write in self._paid:
            yield f"a double payment under one key: {write}"
        if not self._use_latest(start.summaries):
            yield f"a double payment for one confirmation: {write}"
        if start.approvals is not None and not self._use_latest(start.approvals):
            yield f"a double payment for one approval: {write}"

    def _paid_but_told_as_failed(self, conversation: str) -> Counter[Refund]:
        record = self._record
        failed = (w for w in record.started.values() if w not in self._shop.ledger or w.key in record.denied)
        return record.told(conversation, FAILED) - _refunds(failed, conversation)

    def _use_latest(self, candidates: list[str]) -> bool:
        unused = [name for name in candidates if name not in self._used]
        self._used.update(unused[-1:])
        return bool(unused)


def _refunds(writes: Iterable[Write], conversation: str) -> Counter[Refund]:
    return Counter(write.refund for write in writes if write.conversation == conversation)
