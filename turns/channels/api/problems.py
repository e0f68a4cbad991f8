"""Every error is an application/problem+json document that names its cause."""

import logging
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.http import Http404
from drf_spectacular.utils import OpenApiResponse
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from turns.core.contracts.inputs import Refusal
from turns.pipeline.jobs.outages import RETRY_AFTER_SECONDS, is_outage
from turns.store.models import Conversation, Tombstone

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
MAX_DETAIL = 1000
_REFUSAL_STATUS = {
    "INVALID_CHANGE": 422,
    "ALREADY_VOTED": 403,
    "OWN_CORRECTION": 403,
    "SUPERVISORS_ONLY": 403,
    "EDIT_BLOCKED": 422,
}


class Problem(exceptions.APIException):
    def __init__(self, status: int, code: str, detail: str) -> None:
        # DRF would otherwise take the code of a `Reason`, which is not the public one.
        super().__init__(exceptions.ErrorDetail(detail, code))
        self.status_code = status


class _DatabaseUnavailable(exceptions.APIException):
    status_code, wait = 503, RETRY_AFTER_SECONDS
    default_code = "DATABASE_UNAVAILABLE"
    default_detail = "The database is busy or unreachable. Repeat the request, with the same Idempotency-Key."


def accept_on_outage(request: Request, body: object) -> None:
    """The request's input is stored, so an outage now answers 202: after a 503 it would be sent twice."""
    vars(request)["accepted_body"] = body


def refused(refusal: Refusal) -> Problem:
    """Most refusals mean that the conversation is no longer as the caller saw it."""
    return Problem(_REFUSAL_STATUS.get(refusal.code, 409), refusal.code, refusal.why)


def erased() -> Problem:
    return Problem(410, "ERASED", "This conversation has been erased.")


class ProblemSerializer(serializers.Serializer[Any]):
    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.CharField(required=False)
    detail = serializers.CharField()


def problems(**descriptions: str) -> dict[Any, OpenApiResponse]:
    """The error answers of a route, for its schema: `problems(conflict="It is stale.")`."""
    usual = {
        "bad_request": "The request is malformed; `detail` says how.",
        "unauthorized": "The key is missing, unknown or revoked.",
        "forbidden": "The key's role does not allow this.",
        "not_found": "Nothing has this id.",
        "gone": "The conversation has been erased.",
        "too_many_requests": "The key is over its rate; `Retry-After` says for how long.",
        "service_unavailable": "The database is busy or unreachable. Repeat after `Retry-After`.",
    }
    return {
        (HTTPStatus[name.upper()].value, MEDIA_TYPE): OpenApiResponse(ProblemSerializer, description)
        for name, description in (usual | descriptions).items()
    }


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if is_outage(error):
        logger.warning("request hit a database outage", exc_info=error)
        if body := vars(context["request"]).get("accepted_body"):
            return Response(body, 202)
        error = _DatabaseUnavailable()
    if isinstance(error, Http404 | Conversation.DoesNotExist):
        gone = Tombstone.objects.filter(conversation=context["kwargs"].get("id", "")).exists()
        error = erased() if gone else exceptions.NotFound("Nothing has this id.")
    if not isinstance(error, exceptions.APIException):
        return None
    status, codes = error.status_code, error.get_codes()
    document = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "code": (codes if isinstance(codes, str) else "invalid").upper(),
        # A detail may repeat what was sent, and half a surrogate pair cannot be encoded.
        "detail": _shortened(" ".join(_causes(error.detail, ""))).encode(errors="replace").decode(),
    }
    headers = {
        "WWW-Authenticate": getattr(error, "auth_header", None),
        "Retry-After": getattr(error, "wait", None),
    }
    present = {name: str(value) for name, value in headers.items() if value}
    return Response(document, status, headers=present, content_type=MEDIA_TYPE)


def _shortened(detail: str) -> str:
    """Keep the end too, because the error comes after a long value."""
    return detail if len(detail) <= MAX_DETAIL else f"{detail[: MAX_DETAIL - 100]}…{detail[-99:]}"


def _causes(detail: object, field: str) -> Iterator[str]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _causes(inner, field if name == "non_field_errors" else f"{field}.{name}".lstrip("."))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _causes(inner, f"{field}[{index}]" if isinstance(inner, dict) else field)
    else:
        yield f"{field}: {detail}" if field else str(detail)
