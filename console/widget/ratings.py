"""A thumbs up or down on the reply that ends a request. It is feedback, and never an input."""

from console.widget.errors import RefusedError
from console.widget.models import Rating
from turns.pipeline.ports import site_ports
from turns.store.locks import locked
from turns.store.models import ClosedRequest, Message, Version


def ratings_of(messages: list[Message]) -> dict[str, str]:
    """For each of one conversation's messages that can be rated: "up", "down", or "" until it is."""
    replies = {each.input: each.id for each in messages if each.role == Message.Role.ASSISTANT}
    if not replies:
        return {}
    own = {"conversation_id": messages[0].conversation_id}
    closing = Version.objects.filter(**own, number__in=ClosedRequest.objects.filter(**own).values("version"))
    ends = [replies[number] for number in closing.values_list("input", flat=True) if number in replies]
    given = Rating.objects.filter(**own, message_id__in=ends).values_list("message_id", "is_up")
    return dict.fromkeys(ends, "") | {message: "up" if is_up else "down" for message, is_up in given}


def rate(conversation_id: str, number: int, is_up: bool) -> None:
    """A later rating of the same message replaces the earlier one."""
    # Under the lock, so that a rating cannot be added to a conversation that is being erased.
    with locked(conversation_id):
        rateable = ratings_of(list(Message.objects.filter(conversation_id=conversation_id, number=number)))
        if not rateable:
            raise RefusedError(400, "number", "Only a reply that ends a request can be rated.")
        [message_id] = rateable
        Rating.objects.update_or_create(
            conversation_id=conversation_id,
            message_id=message_id,
            defaults={"is_up": is_up},
            create_defaults={"is_up": is_up, "created_at": site_ports().now()},
        )
