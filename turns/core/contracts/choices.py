"""Answers that a reply offers, which a channel shows as buttons or as a numbered list."""

from turns.core.contracts.base import Record, Value


class Choice(Record):
    """A label, and the signal that choosing it stands for."""

    label: str
    kind: str  # a SignalKind, which cannot be imported here without a cycle
    subject: str | None = None
    value: Value = None


class Button(Record):
    """A choice as a channel sees it."""

    id: str
    label: str


def choice_id(since: int, position: int) -> str:
    """Names the input whose reply first asked the question, so no other question has the same ids."""
    return f"c{since}-{position}"


def offered_at(choice: str) -> int:
    """The input that `choice_id` names, or 0 for any other text."""
    since = choice.removeprefix("c").partition("-")[0]
    return int(since) if since.isdecimal() else 0
