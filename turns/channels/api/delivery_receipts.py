"""Whether a message that the API returns has thereby reached its customer's channel."""

from collections.abc import Sequence

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from turns.channels.api.permissions import is_agent
from turns.channels.delivery.receipts import SHOWN_HEADER, record_fetched
from turns.store.models import Conversation, Message

PARAMETER = OpenApiParameter(
    SHOWN_HEADER,
    str,
    OpenApiParameter.HEADER,
    enum=["no"],
    description="The customer will not be shown this answer's messages, so they are not delivered by it.",
)


def record_returned(request: Request, conversation: Conversation, messages: Sequence[Message]) -> None:
    is_no_channel = request.user.is_authenticated or is_agent(request)
    if not (is_no_channel or conversation.has_own_channel or request.headers.get(SHOWN_HEADER) == "no"):
        record_fetched(messages)
