"""Builds the request for a reply, a private note or a change of status."""

import json
import re
from collections.abc import Callable
from datetime import datetime

from turns.channels.chatwoot.events import SENT_AS
from turns.channels.delivery.payloads import NoLongerNeeded
from turns.channels.interface import OutboundMessage
from turns.core.contracts.articles import with_links
from turns.core.contracts.base import Value
from turns.core.contracts.statuses import ControlMode
from turns.core.reasons.deliveries import DeliveryReason
from turns.core.values.numbering import without_listed_choices
from turns.store.models import ChatwootConversation, Delivery, Destination, Message

Topic = Delivery.Topic

STATUS_TOPICS = (Topic.HANDED_OVER, Topic.HANDED_BACK)

# Chatwoot runs a message as a Liquid template and then as Markdown, and a reply can quote the customer.
_MARKUP = re.compile(r"\{(?=[{%])|\](?=[(:])")


def compose(
    delivery: Delivery,
    destination: Destination,
    now: datetime,
    note: Callable[[Delivery, Destination], str],
) -> OutboundMessage | NoLongerNeeded:
    link = ChatwootConversation.objects.get(conversation_id=delivery.conversation_id)
    route = "messages"
    if delivery.topic == Topic.MESSAGE:
        body = _reply(delivery, link.has_buttons)
    elif delivery.topic in STATUS_TOPICS:
        to_person = delivery.topic == Topic.HANDED_OVER
        if to_person != (delivery.conversation.control == ControlMode.PERSON):
            if to_person and link.requested_status == link.OPEN:
                _note_request(link, "")  # or the next takeover by staff would pass for its result
            return NoLongerNeeded(DeliveryReason.NOTICE_OUTDATED())
        _note_request(link, link.OPEN if to_person else link.PENDING)
        route, body = "toggle_status", {"status": link.requested_status}
    else:
        body = {"content": _literal(note(delivery, destination)), "private": True}
    url = f"{destination.address}/api/v1/accounts/{link.account}/conversations/{link.number}/{route}"
    return OutboundMessage(delivery.id, url, json.dumps(body))


def _note_request(link: ChatwootConversation, status: str) -> None:
    link.requested_status = status
    link.save(update_fields=["requested_status"])


def _reply(delivery: Delivery, has_buttons: bool) -> dict[str, Value]:
    message = Message.objects.get(id=delivery.subject)
    attributes: dict[str, Value] = {SENT_AS: {"delivery": delivery.id, "number": delivery.tries + 1}}
    body: dict[str, Value] = {"private": False, "content_attributes": attributes}
    text = message.text
    if has_buttons and message.choices:
        text = without_listed_choices(text, message.choices)
        body["content_type"] = "input_select"
        attributes["items"] = [{"title": each.label, "value": each.id} for each in message.choices]
    return body | {"content": _literal(with_links(text, message.sources))}


def _literal(text: str) -> str:
    """An invisible character breaks up what would start a template tag, a link, an image or a mention."""
    return _MARKUP.sub("\\g<0>\N{WORD JOINER}", text)
