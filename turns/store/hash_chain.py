"""Each history row stores a hash, in the column `seal`, of its content and the previous row's hash."""

from datetime import UTC, datetime
from itertools import groupby
from operator import attrgetter

from turns.core.contracts.base import digest
from turns.store import statements
from turns.store.models import ClosedRequest, Conversation, EvidenceRecord, Input, Message, Trace, Version
from turns.store.models.history import History

# What the hash covers. This is a stored format: a column added later goes in ADDED_COLUMNS.
HASHED_COLUMNS: dict[type[History], tuple[str, tuple[str, ...]]] = {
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
# Covered only where they differ from their default, so rows from before the column keep their hash.
ADDED_COLUMNS: dict[type[History], dict[str, str]] = {
    Message: {"choices_json": "[]", "attachments_json": "[]", "sources_json": "[]"}
}
HEAD = ("links", "seal")


def append(conversation: Conversation, *rows: History) -> None:
    """All history is inserted here. The caller holds the conversation's lock, and saves its `HEAD`."""
    for row in rows:
        row.conversation_id = conversation.id
        row.link = conversation.links = conversation.links + 1
        row.seal = conversation.seal = _hash(conversation.seal, row)
    for _, same_model in groupby(rows, type):
        statements.insert(*same_model)


def first_break(conversation: Conversation) -> str | None:
    rows = [
        row for model in HASHED_COLUMNS for row in model._default_manager.filter(conversation=conversation)
    ]
    seal, link = "", 0
    for row in sorted((row for row in rows if row.link <= conversation.links), key=attrgetter("link")):
        link += 1
        if row.link != link:
            return f"record {link} is missing" if row.link > link else f"{_name(row)} was inserted"
        if row.seal != _hash(seal, row):
            return f"{_name(row)} was changed"
        seal = row.seal
    if (link, seal) != (conversation.links, conversation.seal):
        return f"record {link + 1} is missing" if link < conversation.links else "the head's seal was changed"
    # Read the head again after the rows, since a running server may have added some.
    links = Conversation.objects.filter(id=conversation.id).values_list("links", flat=True).first() or 0
    return next((f"{_name(row)} was inserted" for row in rows if row.link > max(link, links)), None)


def _hash(previous: str, row: History) -> str:
    kind, columns = HASHED_COLUMNS[type(row)]
    values = (getattr(row, column) for column in columns)
    plain = [value.astimezone(UTC).isoformat() if isinstance(value, datetime) else value for value in values]
    added = ADDED_COLUMNS.get(type(row), {})
    plain += ([name, getattr(row, name)] for name, default in added.items() if getattr(row, name) != default)
    return digest(previous, row.conversation_id, kind, plain)


def _name(row: History) -> str:
    kind, columns = HASHED_COLUMNS[type(row)]
    return f"record {row.link} ({kind} {getattr(row, columns[0])})"
