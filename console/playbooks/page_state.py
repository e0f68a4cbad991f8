"""Signed state that a page sends back with each request, so that the server stores none of it."""

from datetime import timedelta
from typing import TypeVar

from django.core import signing
from django.http import HttpRequest
from pydantic import ValidationError

from console.playbooks.texts import Text
from turns.core.contracts.base import Record
from turns.core.reasons.field import WITH_CODES

_State = TypeVar("_State", bound=Record)

LIFETIME = timedelta(hours=12)


def pack(request: HttpRequest, text: Text, record: Record) -> str:
    """Signed but not encrypted: the record must hold nothing that this user may not read."""
    return signing.dumps(
        record.model_dump_json(context=WITH_CODES), salt=_salt(request, text, type(record)), compress=True
    )


def unpack(request: HttpRequest, text: Text, kind: type[_State]) -> _State | None:
    """The posted state, or None if it has expired or was signed for another user or text."""
    try:
        packed = request.POST.get("page_state", "")
        return kind.model_validate_json(
            signing.loads(packed, salt=_salt(request, text, kind), max_age=LIFETIME)
        )
    except (signing.BadSignature, ValidationError):
        return None


def _salt(request: HttpRequest, text: Text, kind: type[Record]) -> str:
    return f"playbooks:{kind.__name__}:{request.user.pk}:{text.digest}"
