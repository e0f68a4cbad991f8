"""Slack's incoming webhooks, and the chat servers that imitate them."""

import html
import json

from turns.channels.channel import Channel, Letter, Outcome
from turns.channels.posting import post_json
from turns.store.models import Destination


def send(destination: Destination, letter: Letter) -> Outcome:
    return post_json(letter.to, json.dumps({"text": html.escape(letter.body, quote=False)}), {})


CHANNEL = Channel(send, deduplicates=False)
