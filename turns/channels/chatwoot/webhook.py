"""Receives an agent bot's webhooks.

Chatwoot repeats one that is answered with 429 or 500. After any other error with a message, it gives the
conversation to people.
"""

import hmac
import logging
import time
from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from pydantic import BaseModel, ValidationError

from turns.channels.chatwoot import inbound
from turns.channels.chatwoot.events import RemoteConversation, RemoteMessage
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import BacklogError
from turns.store.models import ChatwootInbox

logger = logging.getLogger(__name__)

MAX_BODY = 2 * 1024 * 1024  # an e-mail comes with its HTML, several times over
CLOCK_TOLERANCE = 300

_MESSAGE_EVENTS = ("message_created", "message_updated")
_STATUS_EVENTS = ("conversation_status_changed", "conversation_opened", "conversation_resolved")


class _Envelope(BaseModel):
    event: str


@csrf_exempt
@require_POST
def receive(request: HttpRequest) -> HttpResponse:
    body, message = request.read(MAX_BODY), None
    try:
        event = _Envelope.model_validate_json(body).event
        if event in _MESSAGE_EVENTS:
            message = RemoteMessage.model_validate_json(body)
            remote = message.conversation
        elif event in _STATUS_EVENTS:
            remote = RemoteConversation.model_validate_json(body)
        else:
            return HttpResponse(status=204)
    except ValidationError as error:
        first = error.errors()[0]
        return _refusal(400, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}")
    timestamp = request.headers.get("X-Chatwoot-Timestamp", "")
    if not _is_recent(timestamp):
        return _refusal(401, "X-Chatwoot-Timestamp is missing, or more than 5 minutes off.")
    signed, signature = f"{timestamp}.".encode() + body, request.headers.get("X-Chatwoot-Signature", "")
    if (inbox := _signer(remote.inbox_id, signed, signature)) is None:
        return _refusal(401, f"Inbox {remote.inbox_id} is not set up, or has another webhook secret.")
    try:
        if message is None:
            inbound.status_changed(inbox, remote)
        elif event == "message_updated":
            inbound.message_updated(inbox, message)
        else:
            # Both times are from Chatwoot's clock.
            delay = timedelta(seconds=int(timestamp) - message.created_at.timestamp())
            inbound.message_created(inbox, message, delay)
    except BacklogError as error:
        return _refusal(429, str(error))
    return HttpResponse(status=204)


def too_large(request: HttpRequest) -> HttpResponse:
    return _refusal(413, f"The body is larger than {MAX_BODY:,} bytes.")


def _is_recent(timestamp: str) -> bool:
    is_number = timestamp.isdecimal() and len(timestamp) <= 12
    return is_number and abs(time.time() - int(timestamp)) <= CLOCK_TOLERANCE


def _signer(inbox_number: int, signed: bytes, signature: str) -> ChatwootInbox | None:
    """Two installations can use the same number for an inbox, but not the same secret."""
    for inbox in ChatwootInbox.objects.filter(number=inbox_number).select_related("destination"):
        for secret in inbox.destination.valid_secrets(site_ports().now()):
            expected = hmac.digest(secret.encode(), signed, "sha256").hex()
            if constant_time_compare(f"sha256={expected}", signature):
                return inbox
    return None


def _refusal(status: int, why: str) -> HttpResponse:
    # Chatwoot shows nobody the answer.
    logger.warning("Chatwoot webhook refused: %s", why)
    return HttpResponse(why, status=status, content_type="text/plain; charset=utf-8")
