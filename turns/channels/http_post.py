"""One POST, and what its answer means for a delivery."""

from contextlib import closing
from datetime import timedelta
from functools import cache
from http import HTTPStatus

import httpx2
from django.utils import timezone

from turns.adapters.retry_after import seconds_to_wait
from turns.channels import interface
from turns.channels.delivery.receipts import SHOWN_HEADER
from turns.channels.interface import NO_ANSWER, DeliveryResult, connection_failure
from turns.core.contracts.statuses import AttemptStatus

LONGEST_RETRY_AFTER = timedelta(days=1)

# A gateway that says one of these may have passed the request on.
_IN_DOUBT = (HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)
_UNAVAILABLE = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE, *_IN_DOUBT)


def post_json(url: str, body: str, headers: dict[str, str]) -> DeliveryResult:
    """The answer's body is never read, so its size does not matter and it is never stored."""
    steps: list[str] = []
    headers = {"Content-Type": "application/json", "User-Agent": "Warrant", **headers}
    timeout = httpx2.Timeout(interface.TIMEOUT_SECONDS).as_dict()
    extensions = {"timeout": timeout, "trace": lambda step, details: steps.append(step)}
    try:
        request = httpx2.Request("POST", url, headers=headers, content=body.encode(), extensions=extensions)
        with closing(_transport().handle_request(request)) as response:
            return _outcome(response.status_code, response.headers)
    except (httpx2.TransportError, httpx2.InvalidURL, UnicodeError) as error:
        return NO_ANSWER if any("send_request" in step for step in steps) else connection_failure(error)


@cache
def _transport() -> httpx2.HTTPTransport:
    """Without a client, which would log URLs. It follows no redirect.

    No connection is kept: one can die as a request goes out, and leave its outcome in doubt.
    """
    return httpx2.HTTPTransport(limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0))


def _outcome(status: int, headers: httpx2.Headers) -> DeliveryResult:
    if 200 <= status < 300:
        return DeliveryResult(
            AttemptStatus.SUCCESS, f"HTTP {status}", not_shown=headers.get(SHOWN_HEADER) == "no"
        )
    return DeliveryResult(
        AttemptStatus.UNKNOWN if status in _IN_DOUBT else AttemptStatus.FAILURE,
        f"HTTP {status}",
        unavailable=status in _UNAVAILABLE,
        gone=status == HTTPStatus.GONE,
        http_status=status,
        retry_after=_retry_after(headers.get("Retry-After", "")),
    )


def _retry_after(header: str) -> timedelta:
    seconds = seconds_to_wait(header, timezone.now().timestamp()) or 0
    return min(timedelta(seconds=seconds), LONGEST_RETRY_AFTER)
