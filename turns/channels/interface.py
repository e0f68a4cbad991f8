"""The interface that every channel has. A new one is a module with a `CHANNEL`, named in `catalogue`."""

import socket
import ssl
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.utils.translation import gettext_noop

from turns.core.contracts.statuses import AttemptStatus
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
    """FAILURE means that the letter was not taken; UNKNOWN, that it may have been."""

    status: AttemptStatus
    answer: str  # stored and shown, so it holds no address and nothing that the other side wrote
    hopeless: bool = False  # this letter will never be taken
    unavailable: bool = False  # for now no letter would be
    gone: bool = False  # no letter ever will be
    unshown: bool = False  # it was taken, by a receiver that says it is not this customer's channel
    retry_after: timedelta = timedelta()


@dataclass(frozen=True)
class Channel:
    send: Callable[
        [Destination, OutboundMessage], DeliveryResult
    ]  # it does not raise for anything that the other side does
    deduplicates: bool  # whether a letter that may have arrived can be sent again


NO_ANSWER = DeliveryResult(
    AttemptStatus.UNKNOWN, gettext_noop("It was sent, but no answer came."), unavailable=True
)

_OBSTACLES = (
    (ssl.SSLCertVerificationError, gettext_noop("The server's certificate is not trusted.")),
    (ssl.SSLError, gettext_noop("The TLS handshake failed.")),
    (socket.gaierror, gettext_noop("The host name is unknown.")),
    (ConnectionRefusedError, gettext_noop("The connection was refused.")),
    (TimeoutError, gettext_noop("The server did not answer in time.")),
)


def unreached(error: BaseException | None) -> DeliveryResult:
    """In our own words, since a library's can hold the address."""
    answer = None
    while error and not answer:
        answer = next((words for kind, words in _OBSTACLES if isinstance(error, kind)), None)
        error = error.__cause__ or error.__context__
    return DeliveryResult(
        AttemptStatus.FAILURE, answer or gettext_noop("The server could not be reached."), unavailable=True
    )
