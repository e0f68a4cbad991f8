"""A POST with an Idempotency-Key takes effect once, however often it is sent.

The key is stored in the same transaction as the effect, and a repeat is answered from the record of
that effect. So there is no moment at which a crash leaves one without the other.
"""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from turns.channels.api.problems import Problem, accept_on_outage, erased
from turns.core.contracts.base import digest
from turns.core.values.one_time_codes import HIDDEN, find_codes, hide_codes
from turns.store.models import Conversation, Input, RememberedRequest

HEADER = "Idempotency-Key"
MAX_LENGTH = 255
PARAMETER = OpenApiParameter(
    HEADER,
    str,
    OpenApiParameter.HEADER,
    description="Repeating it with the same body repeats the answer, not the effect.",
)


def start_once(request: Request, body: dict[str, Any], start: Callable[[], Conversation]) -> str:
    """The id of the conversation that this request, or an earlier one with its key, started."""
    if HEADER not in request.headers:
        return start().id
    return _once(request, body, lambda: (start().id, None)).conversation_id


def submit_once(request: Request, body: dict[str, Any], submit: Callable[[], Input]) -> Input:
    if HEADER in request.headers:
        remembered = _once(request, body, lambda: attrgetter("conversation_id", "number")(submit()))
        stored = Input.objects.get(conversation_id=remembered.conversation_id, number=remembered.input or 0)
    else:
        stored = submit()
    accept_on_outage(request, {"turn": stored.turn})
    return stored


def _once(
    request: Request, body: dict[str, Any], effect: Callable[[], tuple[str, int | None]]
) -> RememberedRequest:
    key = digest(getattr(request.auth, "pk", None), _header(request))
    # A digest of a six-digit code is easy to reverse, so it is left out here too.
    text = str(body.get("text", ""))
    fingerprint = digest(request.path, body)
    without_code = digest(request.path, body | {"text": hide_codes(text, find_codes(text))})
    remembered = RememberedRequest.objects.filter(key=key).first()
    if remembered is None:
        try:
            with transaction.atomic():
                conversation_id, number = effect()
                remembered = RememberedRequest.objects.create(
                    key=key,
                    fingerprint=without_code
                    if _had_code_removed(text, conversation_id, number)
                    else fingerprint,
                    conversation_id=conversation_id,
                    input=number,
                    created_at=timezone.now(),
                )
        except (IntegrityError, Problem):
            # A concurrent duplicate may have committed first, and may be why this request was refused.
            remembered = RememberedRequest.objects.filter(key=key).first()
            if remembered is None:
                raise
    if not remembered.fingerprint:
        raise erased()
    if remembered.fingerprint not in (fingerprint, without_code):
        raise Problem(
            422, "IDEMPOTENCY_KEY_REUSED", f"This {HEADER} was used before with another route or body."
        )
    return remembered


def _had_code_removed(text: str, conversation_id: str, number: int | None) -> bool:
    stored = Input.objects.filter(conversation_id=conversation_id, number=number or 0)
    return bool(find_codes(text)) and HIDDEN in getattr(stored.get().arrival.payload, "text", "")


def _header(request: Request) -> str:
    value = request.headers[HEADER].strip().removeprefix('"').removesuffix('"')
    if not 0 < len(value) <= MAX_LENGTH:
        raise Problem(400, "INVALID", f"{HEADER} must have 1 to {MAX_LENGTH} characters.")
    return value
