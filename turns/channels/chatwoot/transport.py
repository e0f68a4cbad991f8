"""Posts to Chatwoot's API, which does not deduplicate, and does not let a bot list messages."""

from dataclasses import replace

from turns.channels.chatwoot.outbound import STATUS_TOPICS
from turns.channels.http_post import post_json
from turns.channels.interface import Channel, DeliveryResult, OutboundMessage
from turns.core.contracts.statuses import AttemptStatus
from turns.core.reasons.deliveries import DeliveryReason
from turns.store.locks import release_connection
from turns.store.models import ChatwootInbox, Destination

# The conversation is gone, or the message is invalid.
_FINAL = (400, 404, 422)


def send(destination: Destination, message: OutboundMessage) -> DeliveryResult:
    inbox = ChatwootInbox.objects.filter(destination=destination).first()
    if inbox is None:
        return DeliveryResult(AttemptStatus.FAILURE, DeliveryReason.DESTINATION_REMOVED(), permanent=True)
    release_connection()
    result = post_json(message.to, message.body, {"api_access_token": inbox.access_token})
    return replace(
        result,
        # Chatwoot does more after it has stored a message, and can fail in that.
        status=AttemptStatus.UNKNOWN if result.http_status == 500 else result.status,
        permanent=result.http_status in _FINAL,
        gone=False,
    )


CHANNEL = Channel(send, deduplicates=False, repeatable_topics=STATUS_TOPICS)
