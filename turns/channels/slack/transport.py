"""Slack's incoming webhooks, and the chat servers that imitate them."""

import html
import json

from turns.channels.http_post import post_json
from turns.channels.interface import Channel, DeliveryResult, OutboundMessage
from turns.store.models import Destination


def send(destination: Destination, letter: OutboundMessage) -> DeliveryResult:
    return post_json(letter.to, json.dumps({"text": html.escape(letter.body, quote=False)}), {})


CHANNEL = Channel(send, deduplicates=False)
