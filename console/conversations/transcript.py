"""A range of a conversation's inputs, each with its messages and notes.

A processed input never changes, so a polling page appends those and replaces only the queued ones at the
end. Delivery statuses are the only thing updated in place.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from django.utils.translation import gettext as _

from console.conversations.notes import Note, notes_of
from traces.descriptions import describe_input, describe_reason
from turns.channels.delivery.status import DeliveryStatus, delivery_fingerprint, delivery_statuses
from turns.core.contracts.statuses import AttemptStatus, ControlMode
from turns.core.contracts.trace import FINAL_RESULTS, ReplyStatus
from turns.pipeline.wait import refusal_of
from turns.store.models import ApprovalRecord, AttemptRecord, Conversation, Input, Message, Trace, Version
from turns.translation import translate_reason

PAGE = 40


@dataclass
class Entry:
    input: Input
    message: Message | None = None  # from the customer or an operator
    reply: Message | None = None
    notes: list[Note] = field(default_factory=list)
    version: int | None = None
    no_reply_reason: str = ""  # why a customer's message got no reply
    message_delivery: DeliveryStatus | None = None
    reply_delivery: DeliveryStatus | None = None

    @property
    def title(self) -> str:
        return describe_input(self.input.arrival.payload)


def change_marker(conversation: Conversation) -> str:
    """A value that changes whenever the transcript has something new to show."""
    deliveries = delivery_fingerprint(conversation.id)
    return f"{conversation.accepted}-{conversation.worked}-{conversation.version}-{deliveries}"


@dataclass(frozen=True)
class Transcript:
    """The inputs numbered above `after`, up to and including `until`."""

    conversation: Conversation
    after: int
    until: int
    mark: str  # computed before reading, so concurrent changes show in the next poll
    is_update: bool = False  # the page already shows the earlier inputs

    @classmethod
    def up_to(cls, conversation: Conversation, until: int | None = None) -> Self:
        until = conversation.accepted if until is None else min(until, conversation.accepted)
        mark = change_marker(conversation) if until == conversation.accepted else ""
        return cls(conversation, max(min(until, conversation.worked) - PAGE, 0), until, mark)

    @classmethod
    def since(cls, conversation: Conversation, after: int) -> Self:
        if conversation.worked - after > PAGE:
            return cls(conversation, after, after + PAGE, "", is_update=True)
        return cls(conversation, after, conversation.accepted, change_marker(conversation), is_update=True)

    @property
    def is_latest(self) -> bool:
        return self.until == self.conversation.accepted

    @property
    def last_processed(self) -> int:
        return min(self.until, self.conversation.worked)

    @property
    def worked(self) -> list[Entry]:
        return [entry for entry in self._entries if entry.input.number <= self.last_processed]

    @property
    def waiting(self) -> list[Entry]:
        return [entry for entry in self._entries if entry.input.number > self.last_processed]

    @property
    def replies(self) -> list[Message]:
        """Every message to the customer, from an operator or the assistant."""
        return _replies(self._entries)

    @property
    def earlier_deliveries(self) -> dict[str, DeliveryStatus]:
        """Delivery statuses of the messages that the page already shows."""
        if not self.is_update:
            return {}
        shown = Message.objects.filter(
            conversation=self.conversation, input__gt=self.after - PAGE, input__lte=self.after
        )
        ids = shown.exclude(role=Message.Role.CUSTOMER).values_list("id", flat=True)
        return delivery_statuses(self.conversation.id, list(ids))

    @cached_property
    def is_reply_pending(self) -> bool:
        state = self.conversation.state
        attempts = (request.attempt for request in state.requests if request.attempt)
        writing = any(each.status is AttemptStatus.PENDING and not each.held_up for each in attempts)
        return state.control is ControlMode.ASSISTANT and (writing or bool(self.waiting))

    @cached_property
    def _entries(self) -> list[Entry]:
        mine = {"conversation": self.conversation}
        inputs = Input.objects.filter(**mine, number__gt=self.after, number__lte=self.until)
        entries = {row.number: Entry(row) for row in inputs.order_by("number")}
        # A commit may happen between these queries. The next poll picks up what it adds.
        worked = {**mine, "input__gt": self.after, "input__lte": self.last_processed}
        for message in Message.objects.filter(**mine, input__gt=self.after, input__lte=self.until):
            if message.role != Message.Role.ASSISTANT:
                entries[message.input].message = message
            elif message.input <= self.last_processed:
                entries[message.input].reply = message
        versions = {row.input: row for row in Version.objects.filter(**worked)}
        traces = Trace.objects.filter(**worked, result__in=FINAL_RESULTS)
        by_input = {row.input: row for row in traces}
        writes = {row.id: row.approval.write.what for row in ApprovalRecord.objects.filter(**mine)}
        writes |= {row.key: row.write.what for row in AttemptRecord.objects.filter(**mine)}
        deliveries = delivery_statuses(self.conversation.id, [each.id for each in _replies(entries.values())])
        for number, entry in entries.items():
            entry.message_delivery = deliveries.get(entry.message.id) if entry.message else None
            entry.reply_delivery = deliveries.get(entry.reply.id) if entry.reply else None
            if trace := by_input.get(number):
                _add_result(entry, trace, versions.get(number), writes)
        return list(entries.values())


def _replies(entries: Iterable[Entry]) -> list[Message]:
    messages = (message for entry in entries for message in (entry.message, entry.reply) if message)
    return [message for message in messages if message.role != Message.Role.CUSTOMER]


def _add_result(entry: Entry, trace: Trace, version: Version | None, writes: dict[str, str]) -> None:
    refusal = refusal_of(trace)
    if refusal:
        text = _("Not applied: %(input)s") % {"input": entry.title}
        entry.notes.append(Note(text, "bad", aside=translate_reason(refusal.why)))
    if version:
        entry.version = version.number
        entry.notes += notes_of(entry.input.arrival.payload, version, writes, refused=bool(refusal))
    if entry.reply:
        return
    if trace.stages.fate is ReplyStatus.DROPPED:
        entry.no_reply_reason = _("The draft was dropped, because something newer had arrived.")
    elif trace.stages.fate is ReplyStatus.WITHHELD and entry.input.kind != "draft":
        entry.no_reply_reason = _("The validator vetoed every draft.")
    elif entry.input.kind == "message" and trace.reason not in ("", "AGENT_REPLIES"):
        entry.no_reply_reason = describe_reason(trace.reason)
