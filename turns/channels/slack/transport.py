"""Slack's incoming webhooks, and the chat servers that imitate them."""

import html
import json
from datetime import timedelta

from turns.channels.http_post import post_json
from turns.channels.interface import Channel, DeliveryResult, OutboundMessage
from turns.store.models import Destination


def send(destination: Destination, message: OutboundMessage) -> DeliveryResult:
    return post_json(message.to, json.dumps({"text": html.escape(message.body, quote=False)}), {})


CHANNEL = Channel(send, deduplicates=False, interval=timedelta(seconds=1))
