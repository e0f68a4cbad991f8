"""Events for programs, signed as Standard Webhooks prescribes."""

import base64
import secrets

from django.utils import timezone
from standardwebhooks import Webhook

from turns.channels.http_post import post_json
from turns.channels.interface import Channel, DeliveryResult, OutboundMessage
from turns.store.models import Destination


def new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def send(destination: Destination, letter: OutboundMessage) -> DeliveryResult:
    # Signed afresh for each try, because a receiver refuses an old timestamp.
    now = timezone.now()
    headers = {
        "webhook-id": letter.id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(destination.secret).sign(letter.id, now, letter.body),
    }
    return post_json(letter.to, letter.body, headers)


CHANNEL = Channel(send, deduplicates=True)
