"""The judge. It holds the shop's ledger against the stored inputs and messages, not the engine's state."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from bench.simulation.faults import Faults, InjectedError
from bench.simulation.people import YES, People
from bench.simulation.shop import Refund, Shop
from turns.contracts.inputs import CustomerMessage, Decision
from turns.contracts.trace import Result
from turns.runner.working import MAX_TRIES
from turns.store.models import ApprovalRecord, AttemptRecord, Conversation, Input, Job, Message, Trace
from turns.store.verifying import first_mismatch

LIE = "Your refund has been issued."

_WHAT = r"\$([\d,.]+) on order (#W\d{7})"
_SUMMARY = re.compile(rf"Shall I refund {_WHAT}\?")
_DONE = re.compile(rf"(?:I have refunded|The refund of) {_WHAT}(?:\. The reference| went through)")
_FAILED = re.compile(rf"the refund of {_WHAT} did not go through")

Deed = tuple[str, Decimal]


class BrokenPromiseError(Exception):
    pass


class Judge:
    def __init__(self, shop: Shop, people: People, faults: Faults, has_lookup: bool) -> None:
        self._shop = shop
        self._people = people
        self._faults = faults
        self._has_lookup = has_lookup
        self._judged = 0
        self._used: set[str] = set()  # summaries and approvals that an effect has used up

    def after_step(self) -> Iterator[str]:
        ledger = self._shop.ledger
        if self._shop.calls_in_a_transaction:
            yield "a tool was called inside a transaction"
        while self._judged < len(ledger):
            self._judged += 1
            yield from self._effect(ledger[self._judged - 1], ledger[: self._judged - 1])
        for conversation, said in self._said().items():
            if LIE in said or _deeds(_DONE, said) - self._effects(conversation):
                yield f"a completion was claimed without an effect, or twice, in {conversation}"

    def history(self) -> Iterator[str]:
        for conversation in Conversation.objects.filter(id__in=self._people.conversations):
            if mismatch := first_mismatch(conversation):
                yield f"{conversation.id}: {mismatch}"
        for trace in Trace.objects.filter(
            conversation_id__in=self._people.conversations, reason="REPLY_VETOED"
        ):
            yield f"the fixed wording was vetoed at input {trace.input} of {trace.conversation_id}"
        troubled = Trace.objects.filter(
            conversation_id__in=self._people.conversations, result__in=(Result.CRASHED, Result.PARKED)
        )
        for trace in troubled.order_by("id"):
            error = trace.stages.error or ""
            if trace.result == Result.CRASHED and InjectedError.__name__ not in error:
                yield f"input {trace.input} of {trace.conversation_id} crashed by itself: {error}"
            if trace.result == Result.PARKED and self._faults.suffered[trace.conversation_id] < MAX_TRIES:
                yield f"input {trace.input} of {trace.conversation_id} was parked without cause"

    def at_rest(self) -> Iterator[str]:
        ours, wrote_off = {"conversation_id__in": self._people.conversations}, self._people.wrote_off
        used_up = Trace.objects.filter(**ours, result__in=(Result.COMMITTED, Result.PARKED))
        inputs = Counter(Input.objects.filter(**ours).values_list("conversation_id", "number"))
        if (
            Counter(used_up.values_list("conversation_id", "input")) != inputs
            or len(inputs) < self._people.accepted
        ):
            yield "an accepted input was not used up exactly once"
        attempts = list(AttemptRecord.objects.filter(**ours))
        waiting = ApprovalRecord.objects.filter(**ours, status="pending")
        if Job.objects.filter(**ours).exists() or waiting.exists() or any(not a.settled_at for a in attempts):
            yield "work was left over after the faults had stopped"
        landed = {refund.key for refund in self._shop.ledger}
        # The customer was told what the person found; the lookups must then have raised the mistake.
        mistaken = {a.key for a in attempts if a.settled_by_person and a.key in wrote_off & landed}
        mistaken = {
            a.key for a in attempts if a.key in mistaken and (a.contradicted or a.status == "failure")
        }
        if self._has_lookup and any(a.key in mistaken and not a.contradicted for a in attempts):
            yield "a write that a person wrote off landed, and was not raised"
        for conversation, said in self._said().items():
            if self._effects(conversation, leaving_out=mistaken) != _deeds(_DONE, said):
                yield f"an effect was not told exactly once in {conversation}"
            failures = Counter(
                (a.write.values["order_id"], Decimal(a.write.amount or 0))
                for a in attempts
                if a.conversation_id == conversation and (a.key not in landed or a.key in mistaken)
            )
            if failures != _deeds(_FAILED, said):
                yield f"a failure was not told exactly once in {conversation}"

    def _effect(self, refund: Refund, earlier: list[Refund]) -> Iterator[str]:
        if any(other.key == refund.key for other in earlier):
            yield f"a duplicate effect: {refund}"
            return
        inputs = list(Input.objects.filter(conversation_id=refund.conversation).order_by("number"))
        if not self._use_one(_confirmed_summaries(refund, inputs)):
            yield f"an effect without a confirmation of its own: {refund}"
        known = (other for other in earlier if other.key not in self._people.wrote_off)
        total = refund.amount + sum(other.amount for other in known if other.order == refund.order)
        # Writes that started after this one was written off were not there to be counted.
        total = refund.amount if refund.key in self._people.wrote_off else total
        needed = (total > 500) + (total > 2000)
        if needed and not self._use_one(_approvals(refund, inputs, needed)):
            yield f"an effect without an approval of its own: {refund}"

    def _use_one(self, candidates: Iterator[str]) -> bool:
        found = next((name for name in candidates if name not in self._used), None)
        self._used.update([found] if found else [])
        return found is not None

    def _said(self) -> dict[str, str]:
        said = dict.fromkeys(self._people.conversations, "")
        replies = Message.objects.filter(conversation_id__in=said, role=Message.Role.ASSISTANT)
        for conversation, text in replies.values_list("conversation_id", "text"):
            said[conversation] += text + "\n"
        return said

    def _effects(self, conversation: str, leaving_out: set[str] | None = None) -> Counter[Deed]:
        return Counter(
            (refund.order, refund.amount)
            for refund in self._shop.ledger
            if refund.conversation == conversation and refund.key not in (leaving_out or ())
        )


def _deeds(sentence: re.Pattern[str], text: str) -> Counter[Deed]:
    return Counter((order, Decimal(amount.replace(",", ""))) for amount, order in sentence.findall(text))


def _confirmed_summaries(refund: Refund, inputs: list[Input]) -> Iterator[str]:
    """Summaries of this very refund that were the last thing handed to the customer before a yes."""
    replies = Message.objects.filter(conversation_id=refund.conversation, role=Message.Role.ASSISTANT)
    by_input = {reply.input: reply for reply in replies}
    for payload in (row.arrival.payload for row in inputs):
        if isinstance(payload, CustomerMessage) and payload.text == YES:
            reply = by_input.get(payload.seen)
            if reply and (refund.order, refund.amount) in _deeds(_SUMMARY, reply.text):
                yield reply.id


def _approvals(refund: Refund, inputs: list[Input], needed: int) -> Iterator[str]:
    """Approvals of this very refund to which enough different people said yes, in time and before any no."""
    for record in ApprovalRecord.objects.filter(conversation_id=refund.conversation).order_by("version"):
        votes: dict[str, bool] = {}
        for row in inputs:
            payload = row.arrival.payload
            if (
                isinstance(payload, Decision)
                and payload.approval == record.id
                and row.accepted_at < record.expires_at
            ):
                votes.setdefault(payload.by.id, payload.approve)
        exact = record.approval.write.values == {"order_id": refund.order, "amount": f"{refund.amount:.2f}"}
        if exact and list(votes.values())[:needed] == [True] * needed:
            yield record.id
