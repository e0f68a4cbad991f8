from collections.abc import Iterable

from turns.store.models import Conversation, Message


def note_handed(messages: Iterable[Message]) -> None:
    """Record that the customer's channel has these messages. Only then can a yes answer one of them."""
    replies = [message for message in messages if message.role == Message.Role.ASSISTANT]
    if replies:
        last = max(replies, key=lambda message: message.input)
        behind = Conversation.objects.filter(id=last.conversation_id, handed__lt=last.input)
        # Polling channels ask often, and on SQLite even an UPDATE of no rows takes the write lock.
        if behind.exists():
            behind.update(handed=last.input)
