"""Events for programs, signed as Standard Webhooks prescribes."""

from django.utils import timezone
from standardwebhooks import Webhook

from turns.channels.http_post import post_json
from turns.channels.interface import Channel, DeliveryResult, OutboundMessage
from turns.pipeline.ports import site_ports
from turns.store.models import Destination


def send(destination: Destination, message: OutboundMessage) -> DeliveryResult:
    # Signed afresh for each try, because a receiver refuses an old timestamp.
    now = timezone.now()
    headers = {
        "webhook-id": message.id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(
            Webhook(secret).sign(message.id, now, message.body)
            for secret in destination.valid_secrets(site_ports().now())
        ),
    }
    return post_json(message.to, message.body, headers)


CHANNEL = Channel(send, deduplicates=True)
