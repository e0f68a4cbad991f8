"""One request and its answer, within a deadline, knowing whether the request left."""

import socket
import ssl
import threading
import time
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache

import httpx2

from turns.adapters.retry_after import seconds_to_wait
from turns.adapters.tools.errors import NoAnswerError, UnavailableError
from turns.core.reasons.tools import ToolReason

MAX_ANSWER_BYTES = 1024 * 1024
_RETRY_DELAYS = (0.05, 0.2)  # before each further try


@dataclass(frozen=True)
class Reply:
    status: int
    content: bytes | None  # None when it is over the limit
    headers: dict[str, str] = field(default_factory=dict)  # by lower-case name

    @property
    def retry_after(self) -> float | None:
        return seconds_to_wait(self.headers.get("retry-after", ""), time.time())


@cache
def _ssl_context() -> ssl.SSLContext:
    # Reading the system's certificates takes a twentieth of a second.
    return httpx2.create_ssl_context()


@dataclass(frozen=True)
class Deadline:
    at: float
    setting: str

    def left(self) -> float:
        return max(self.at - time.monotonic(), 0)


class Transport:
    """Uses httpx2's transports without its client, which would keep one customer's cookies for the next,
    log URLs, and take proxies and .netrc credentials from outside the connection's settings."""

    def __init__(self) -> None:
        ssl_context = _ssl_context()
        # No cap on connections: a slow tool must not make other conversations queue.
        self._pooled = httpx2.HTTPTransport(
            ssl_context, limits=httpx2.Limits(max_connections=None, max_keepalive_connections=20)
        )
        # A kept connection can die as a write goes out, and nobody could then say whether it arrived.
        self._fresh = httpx2.HTTPTransport(
            ssl_context, limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0)
        )

    def send(self, request: httpx2.Request, deadline: Deadline, *, repeatable: bool, setting: str) -> Reply:
        """Try again only what never left, or what is repeatable because it changes nothing."""
        delays = list(_RETRY_DELAYS)
        transport = self._pooled if repeatable else self._fresh
        while True:
            attempt = _RequestThread(transport, request, deadline)
            try:
                return attempt.wait()
            except (TimeoutError, httpx2.TimeoutException):
                if attempt.sent:
                    raise NoAnswerError(ToolReason.ANSWER_TIMEOUT(limit=deadline.setting)) from None
                raise UnavailableError(
                    ToolReason.CONNECT_TIMEOUT(limit=deadline.setting, setting=setting)
                ) from None
            except httpx2.DecodingError:
                raise NoAnswerError(ToolReason.BAD_COMPRESSION()) from None
            except httpx2.TransportError as error:
                if (repeatable or not attempt.sent) and delays and deadline.left() > delays[0]:
                    time.sleep(delays.pop(0))
                    transport = self._fresh
                elif attempt.sent:
                    raise NoAnswerError(ToolReason.CONNECTION_BROKE()) from None
                else:
                    raise UnavailableError(
                        ToolReason.CONNECT_FAILED(why=_cause(error), setting=setting)
                    ) from None

    def close(self) -> None:
        self._pooled.close()
        self._fresh.close()


class _RequestThread:
    """Runs in a thread of its own, because socket time-outs bound neither DNS nor a very slow answer."""

    def __init__(self, transport: httpx2.HTTPTransport, request: httpx2.Request, deadline: Deadline) -> None:
        self.sent = False
        self._abandoned = False
        self._lock = threading.Lock()
        self._deadline = deadline
        self._reply: Future[Reply] = Future()
        timeout = httpx2.Timeout(deadline.left() + 0.001).as_dict()
        request.extensions = {"timeout": timeout, "trace": self._on_trace_event}
        threading.Thread(target=self._run, args=(transport, request), name="tool call", daemon=True).start()

    def wait(self) -> Reply:
        try:
            return self._reply.result(self._deadline.left())
        finally:
            with self._lock:
                self._abandoned = True

    def _on_trace_event(self, event: str, _details: object) -> None:
        if event.endswith("send_request_headers.started"):
            # Once the caller has been told that nothing left, nothing may.
            with self._lock:
                if self._abandoned or not self._deadline.left():
                    raise TimeoutError
                self.sent = True

    def _run(self, transport: httpx2.HTTPTransport, request: httpx2.Request) -> None:
        try:
            with closing(transport.handle_request(request)) as response:
                # Whatever the trace hook reported, an answer proves that the request left.
                self.sent = True
                reply = Reply(response.status_code, self._read(response), dict(response.headers))
            self._reply.set_result(reply)
        except Exception as error:
            self._reply.set_exception(error)

    def _read(self, response: httpx2.Response) -> bytes | None:
        content = bytearray()
        for chunk in response.iter_bytes():
            content += chunk
            if self._abandoned:
                raise TimeoutError
            if max(len(content), response.num_bytes_downloaded) > MAX_ANSWER_BYTES:
                return None
        return bytes(content)


def _cause(error: BaseException | None) -> str:
    """Uses fixed texts, because the library's error message can name the host."""
    while error:
        match error:
            case ssl.SSLCertVerificationError():
                return ToolReason.UNTRUSTED_CERTIFICATE()
            case ssl.SSLError():
                return ToolReason.TLS_FAILED()
            case socket.gaierror():
                return ToolReason.UNKNOWN_HOST()
            case ConnectionRefusedError():
                return ToolReason.CONNECTION_REFUSED()
        error = error.__cause__ or error.__context__
    return ToolReason.NETWORK_ERROR()
