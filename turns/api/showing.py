"""Whether a message that the API returns has thereby reached its customer's channel."""

from collections.abc import Sequence

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from turns.channels.handing import SHOWN_HEADER, note_answerable, note_handed
from turns.store.models import Conversation, Message

PARAMETER = OpenApiParameter(
    SHOWN_HEADER,
    str,
    OpenApiParameter.HEADER,
    enum=["no"],
    description="The customer will not be shown this answer's messages, so they are not delivered by it.",
)


def note_returned(request: Request, conversation: Conversation, messages: Sequence[Message]) -> None:
    if conversation.in_widget or request.headers.get(SHOWN_HEADER) == "no":
        return
    if request.method == "POST" or not request.user.is_authenticated:
        note_handed(messages)
    else:
        # Staff mostly read for themselves, but may be playing the customer, whose yes must then count.
        note_answerable(conversation, messages)
