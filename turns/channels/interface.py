"""The interface that every channel has. A new one is a folder with a `CHANNEL`, listed in `registry`."""

import socket
import ssl
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from turns.core.contracts.statuses import AttemptStatus
from turns.core.reasons.deliveries import DeliveryReason
from turns.store.models import Destination

TIMEOUT_SECONDS = 15


@dataclass(frozen=True)
class OutboundMessage:
    id: str  # the same on every try
    to: str
    body: str
    subject: str = ""


@dataclass(frozen=True)
class DeliveryResult:
    """FAILURE means that the message was not accepted; UNKNOWN, that it may have been."""

    status: AttemptStatus
    answer: str  # stored and shown, so it holds no address and nothing that the other side wrote
    permanent: bool = False  # this message will never be accepted
    unavailable: bool = False  # for now no message would be
    gone: bool = False  # no message ever will be
    not_shown: bool = False  # it was accepted, by a receiver that says it is not this customer's channel
    retry_after: timedelta = timedelta()
    http_status: int | None = None


@dataclass(frozen=True)
class Channel:
    # It does not raise for anything that the other side does.
    send: Callable[[Destination, OutboundMessage], DeliveryResult]
    deduplicates: bool  # whether a message that may have arrived can be sent again
    interval: timedelta = timedelta()  # the least time between two messages to one destination
    repeatable_topics: tuple[str, ...] = ()  # sending these twice does no harm, even without deduplication


NO_ANSWER = DeliveryResult(AttemptStatus.UNKNOWN, DeliveryReason.NO_ANSWER(), unavailable=True)

_CONNECTION_ERRORS = (
    (ssl.SSLCertVerificationError, DeliveryReason.UNTRUSTED_CERTIFICATE()),
    (ssl.SSLError, DeliveryReason.TLS_FAILED()),
    (socket.gaierror, DeliveryReason.UNKNOWN_HOST()),
    (ConnectionRefusedError, DeliveryReason.CONNECTION_REFUSED()),
    (TimeoutError, DeliveryReason.TIMEOUT()),
)


def connection_failure(error: BaseException | None) -> DeliveryResult:
    """Uses fixed texts, because a library's error message can contain the address."""
    answer = None
    while error and not answer:
        answer = next((words for kind, words in _CONNECTION_ERRORS if isinstance(error, kind)), None)
        error = error.__cause__ or error.__context__
    return DeliveryResult(AttemptStatus.FAILURE, answer or DeliveryReason.UNREACHABLE(), unavailable=True)
