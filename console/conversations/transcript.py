"""A run of a conversation's inputs, each with all that came of it.

A worked input never changes, so a live page only appends those and replaces its tail of waiting ones.
Only how its messages stand with the customer's channel is replaced in place.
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
from turns.core.contracts.trace import Fate, Result
from turns.pipeline.wait import refusal_of
from turns.store.models import ApprovalRecord, AttemptRecord, Conversation, Input, Message, Trace, Version
from turns.translation import translate_reason

PAGE = 40


@dataclass
class Entry:
    input: Input
    said: Message | None = None  # by the customer or an operator
    reply: Message | None = None
    notes: list[Note] = field(default_factory=list)
    version: int | None = None
    silence: str = ""  # why a customer's message got no reply
    said_arrival: DeliveryStatus | None = None
    reply_arrival: DeliveryStatus | None = None

    @property
    def title(self) -> str:
        return describe_input(self.input.arrival.payload)


def mark_of(conversation: Conversation) -> str:
    """Changes whenever there is something new to show."""
    arrivals = delivery_fingerprint(conversation.id)
    return f"{conversation.accepted}-{conversation.worked}-{conversation.version}-{arrivals}"


@dataclass(frozen=True)
class Transcript:
    """The inputs numbered above `after`, up to and including `until`."""

    conversation: Conversation
    after: int
    until: int
    mark: str  # taken before anything is read, so that what changes meanwhile counts as news
    is_sequel: bool = False  # to a page that shows the inputs before it

    @classmethod
    def ending(cls, conversation: Conversation, until: int | None = None) -> Self:
        until = conversation.accepted if until is None else min(until, conversation.accepted)
        mark = mark_of(conversation) if until == conversation.accepted else ""
        return cls(conversation, max(min(until, conversation.worked) - PAGE, 0), until, mark)

    @classmethod
    def following(cls, conversation: Conversation, after: int) -> Self:
        if conversation.worked - after > PAGE:
            return cls(conversation, after, after + PAGE, "", is_sequel=True)
        return cls(conversation, after, conversation.accepted, mark_of(conversation), is_sequel=True)

    @property
    def is_latest(self) -> bool:
        return self.until == self.conversation.accepted

    @property
    def last_worked(self) -> int:
        return min(self.until, self.conversation.worked)

    @property
    def worked(self) -> list[Entry]:
        return [entry for entry in self._entries if entry.input.number <= self.last_worked]

    @property
    def waiting(self) -> list[Entry]:
        return [entry for entry in self._entries if entry.input.number > self.last_worked]

    @property
    def replies(self) -> list[Message]:
        """All that was said to the customer, by an operator or the assistant."""
        return _replies(self._entries)

    @property
    def earlier_arrivals(self) -> dict[str, DeliveryStatus]:
        """Of the messages that the page is sure to show already."""
        if not self.is_sequel:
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
        # A commit may land while these are read. What it adds is left for the next look.
        worked = {**mine, "input__gt": self.after, "input__lte": self.last_worked}
        for message in Message.objects.filter(**mine, input__gt=self.after, input__lte=self.until):
            if message.role != Message.Role.ASSISTANT:
                entries[message.input].said = message
            elif message.input <= self.last_worked:
                entries[message.input].reply = message
        versions = {row.input: row for row in Version.objects.filter(**worked)}
        traces = Trace.objects.filter(**worked, result__in=(Result.COMMITTED, Result.PARKED))
        by_input = {row.input: row for row in traces}
        writes = {row.id: row.approval.write.what for row in ApprovalRecord.objects.filter(**mine)}
        writes |= {row.key: row.write.what for row in AttemptRecord.objects.filter(**mine)}
        arrivals = delivery_statuses(self.conversation.id, [each.id for each in _replies(entries.values())])
        for number, entry in entries.items():
            entry.said_arrival = arrivals.get(entry.said.id) if entry.said else None
            entry.reply_arrival = arrivals.get(entry.reply.id) if entry.reply else None
            if trace := by_input.get(number):
                _fill_in(entry, trace, versions.get(number), writes)
        return list(entries.values())


def _replies(entries: Iterable[Entry]) -> list[Message]:
    messages = (message for entry in entries for message in (entry.said, entry.reply) if message)
    return [message for message in messages if message.role != Message.Role.CUSTOMER]


def _fill_in(entry: Entry, trace: Trace, version: Version | None, writes: dict[str, str]) -> None:
    refusal = refusal_of(trace)
    if refusal:
        text = _("Not applied: %(input)s") % {"input": entry.title}
        entry.notes.append(Note(text, "bad", aside=translate_reason(refusal.why)))
    if version:
        entry.version = version.number
        entry.notes += notes_of(entry.input.arrival.payload, version, writes, refused=bool(refusal))
    if entry.reply:
        return
    if trace.stages.fate is Fate.DROPPED:
        entry.silence = _("The draft was dropped, because something newer had arrived.")
    elif trace.stages.fate is Fate.WITHHELD:
        entry.silence = _("The validator vetoed every draft.")
    elif entry.input.kind == "message" and trace.reason:
        entry.silence = describe_reason(trace.reason)
