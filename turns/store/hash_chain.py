"""Each row of a conversation's history is sealed with the seal of the row before it."""

import heapq
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import groupby
from operator import attrgetter

from turns.core.contracts.base import digest
from turns.store import statements
from turns.store.models import ClosedRequest, Conversation, EvidenceRecord, Input, Message, Trace, Version
from turns.store.models.history import History

# What a seal covers. This is a stored format: a column added later needs a new kind of seal.
SEALED: dict[type[History], tuple[str, tuple[str, ...]]] = {
    Input: ("input", ("number", "turn", "kind", "payload_json", "accepted_at")),
    Version: ("version", ("number", "turn", "input", "format", "events_json", "state_json", "created_at")),
    EvidenceRecord: ("evidence", ("ref", "version", "evidence_json")),
    Trace: (
        "trace",
        ("turn", "input", "result", "reason", "base_version", "version", "stages_json", "created_at"),
    ),
    Message: (
        "message",
        ("number", "id", "role", "author", "text", "turn", "input", "sentences_json", "created_at"),
    ),
    ClosedRequest: ("closed request", ("scope", "version", "request_json")),
}
HEAD = ("links", "seal")


def append(conversation: Conversation, *rows: History) -> None:
    """The only way into history. The caller holds the conversation's lock, and saves its `HEAD`."""
    for row in rows:
        row.conversation_id = conversation.id
        row.link = conversation.links = conversation.links + 1
        row.seal = conversation.seal = _seal(conversation.seal, row)
    for _, alike in groupby(rows, type):
        statements.insert(*alike)


def first_break(conversation: Conversation) -> str | None:
    seal, link = "", 0
    for row in heapq.merge(*(_rows(model, conversation) for model in SEALED), key=attrgetter("link")):
        link += 1
        if row.link != link:
            return f"record {link} is missing" if row.link > link else f"{_name(row)} was inserted"
        if row.seal != _seal(seal, row):
            return f"{_name(row)} was changed"
        seal = row.seal
    if (link, seal) != (conversation.links, conversation.seal):
        return f"record {link + 1} is missing" if link < conversation.links else "the head's seal was changed"
    # Read after the head, so that rows which a running server has added since are accounted for.
    beyond = [row for model in SEALED for row in _beyond(model, conversation)]
    links = Conversation.objects.filter(id=conversation.id).values_list("links", flat=True).first() or 0
    return next((f"{_name(row)} was inserted" for row in beyond if row.link > links), None)


def _rows(model: type[History], conversation: Conversation) -> Iterator[History]:
    return iter(
        model._default_manager.filter(conversation=conversation, link__lte=conversation.links).order_by(
            "link"
        )
    )


def _beyond(model: type[History], conversation: Conversation) -> list[History]:
    return list(model._default_manager.filter(conversation=conversation, link__gt=conversation.links))


def _seal(previous: str, row: History) -> str:
    kind, columns = SEALED[type(row)]
    values = (getattr(row, column) for column in columns)
    plain = [value.astimezone(UTC).isoformat() if isinstance(value, datetime) else value for value in values]
    return digest(previous, row.conversation_id, kind, plain)


def _name(row: History) -> str:
    kind, columns = SEALED[type(row)]
    return f"record {row.link} ({kind} {getattr(row, columns[0])})"
