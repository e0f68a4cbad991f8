from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from turns.store import statements
from turns.store.models import Conversation


@contextmanager
def locked(conversation_id: str) -> Iterator[Conversation]:
    """A transaction that holds the conversation. SQLite has no row locks, but takes its one write lock."""
    with transaction.atomic():
        yield load_conversation(conversation_id, lock=True)


def load_conversation(conversation_id: str, lock: bool = False) -> Conversation:
    for conversation in statements.select(Conversation, "id = %s", conversation_id, lock=lock):
        return conversation
    raise Conversation.DoesNotExist(f"There is no conversation {conversation_id}.")


def release_connection() -> None:
    """Give a pooled connection back before a long wait, so that slow calls don't drain the pool."""
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        connection.close()
