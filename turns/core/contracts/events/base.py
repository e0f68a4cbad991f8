"""Base classes for events that belong to a request or a slot."""

from turns.core.contracts.base import Record


class RequestEvent(Record):
    scope: str


class SlotEvent(Record):
    slot: str
    scope: str | None = None  # None is the conversation
