from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from turns.store.models import Conversation


@contextmanager
def locked(conversation_id: str) -> Iterator[Conversation]:
    """A transaction that holds the conversation. SQLite has no row locks, but takes its one write lock."""
    with transaction.atomic():
        yield Conversation.objects.select_for_update().get(id=conversation_id)


def release_connection() -> None:
    """Give a pooled connection back before a long wait, so that slow calls don't drain the pool."""
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        connection.close()
