"""Work in progress that a page carries from one request to the next, so that the server keeps none of it."""

from datetime import timedelta
from typing import TypeVar

from django.core import signing
from django.http import HttpRequest
from pydantic import ValidationError

from console.playbooks.texts import Text
from turns.core.contracts.base import Record
from turns.core.reasons.field import WITH_CODES

_Carried = TypeVar("_Carried", bound=Record)

LIFETIME = timedelta(hours=12)


def pack(request: HttpRequest, text: Text, record: Record) -> str:
    """Signed, not hidden: it must hold nothing that this user may not read."""
    return signing.dumps(
        record.model_dump_json(context=WITH_CODES), salt=_salt(request, text, type(record)), compress=True
    )


def unpack(request: HttpRequest, text: Text, kind: type[_Carried]) -> _Carried | None:
    """What the form carried, if it was packed lately, for this user and this very text."""
    try:
        packed = request.POST.get("carried", "")
        return kind.model_validate_json(
            signing.loads(packed, salt=_salt(request, text, kind), max_age=LIFETIME)
        )
    except (signing.BadSignature, ValidationError):
        return None


def _salt(request: HttpRequest, text: Text, kind: type[Record]) -> str:
    return f"playbooks:{kind.__name__}:{request.user.pk}:{text.digest}"
