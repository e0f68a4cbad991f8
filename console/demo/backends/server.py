"""Serves a back end over HTTP/1.1, on loopback only."""

import hmac
import re
import socket
import sys
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any, Self
from urllib.parse import unquote

from console.demo.backends.backend import Backend
from console.demo.backends.ledger import Effect
from console.demo.backends.service import Around, Service
from console.demo.backends.wire import Replay, Request, Response, encode, failure

HOST = "127.0.0.1"
MAX_BODY_BYTES = 1_000_000


class Server:
    """Serves a back end from its own thread until closed."""

    def __init__(self, service: Service, port: int, token: str | None) -> None:
        self._service = service
        self._listener = _Listener(service, port, token)
        self.url = f"http://{HOST}:{self._listener.server_address[1]}"
        # Closing waits for the next poll, and the default is half a second.
        threading.Thread(target=self._listener.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def ledger(self) -> list[Effect]:
        """Every effect so far, oldest first, those replayed from the journal included."""
        return self._service.ledger

    @property
    def write_requests(self) -> int:
        """The number of write requests received since the start, whatever their outcome."""
        return self._service.write_requests

    def close(self) -> None:
        self._listener.shutdown()
        self._listener.server_close()
        self._service.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def serve(
    backend: Backend,
    port: int = 0,
    deduplicates: bool = True,
    journal: str | Path | None = None,
    token: str | None = None,
    around: Around | None = None,
) -> Server:
    """Start serving. Port 0 picks a free port.

    A `journal` is replayed onto `backend`, which must hold the data that the journal began from.
    `around(request, proceed)` wraps each authorised request: `proceed()` handles it and returns the real
    response, and what `around` returns is sent. None drops the connection.
    """
    path = None if journal is None else Path(journal)
    return Server(Service(backend, deduplicates=deduplicates, journal=path, around=around), port, token)


class _Listener(ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 1024

    def __init__(self, service: Service, port: int, token: str | None) -> None:
        self.service = service
        self.token = token
        self._connections: set[socket.socket] = set()
        super().__init__((HOST, port), _Handler)

    def process_request(self, request: Any, client_address: Any) -> None:
        self._connections.add(request)
        super().process_request(request, client_address)

    def close_request(self, request: Any) -> None:
        self._connections.discard(request)
        super().close_request(request)

    def server_close(self) -> None:
        super().server_close()
        # Otherwise a client's kept-alive connection would go on being answered.
        for connection in self._connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def handle_error(self, request: Any, client_address: Any) -> None:
        # Client timeouts and disconnects are expected. Anything else is a bug and is printed.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: _Listener
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        if self._read_body() is None:
            return
        if self._route == "ledger":
            self._answer(Request("GET", "ledger"))
        elif self._route.startswith("receipts/"):
            self._answer(Request("GET", "receipts", _unquote_key(self._route.removeprefix("receipts/"))))
        else:
            self.send_error(405, "Tools take POST. GET serves /ledger and /receipts/{key}.")

    def do_POST(self) -> None:
        is_write = self.server.service.backend.is_write(self._route)
        if is_write:
            self.server.service.count_write_request()
        if (body := self._read_body()) is not None:
            key = _unquote_key(self.headers.get("Idempotency-Key", "")) or None
            self._answer(Request("POST", self._route, key, is_write, body))

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        self.close_connection = True
        self._send(failure(code, message or HTTPStatus(code).phrase))

    def log_message(self, format: str, *args: Any) -> None:
        """Disable request logging: the ledger records the writes."""

    @property
    def _route(self) -> str:
        return unquote(self.path.partition("?")[0].removeprefix("/"))

    def _read_body(self) -> bytes | None:
        length = self.headers.get("Content-Length", "0").strip()
        if "Transfer-Encoding" in self.headers or not re.fullmatch("[0-9]{1,20}", length):
            self.send_error(411, "Send the body with its Content-Length.")
        elif int(length) > MAX_BODY_BYTES:
            self.send_error(413, f"The body is over the limit of {MAX_BODY_BYTES:,} bytes.")
        elif len(body := self.rfile.read(int(length))) < int(length):
            # The client disconnected part-way. Its key stays unused, so it can retry.
            self.close_connection = True
        else:
            return body
        return None

    def _answer(self, request: Request) -> None:
        if not self._is_authorised():
            self._send(failure(401, "The bearer token is missing or wrong."))
        elif (response := self.server.service.answer(request)) is None:
            self.close_connection = True
        else:
            self._send(response)

    def _is_authorised(self) -> bool:
        if self.server.token is None:
            return True
        scheme, _, token = self.headers.get("Authorization", "").partition(" ")
        return scheme.lower() == "bearer" and hmac.compare_digest(token.encode(), self.server.token.encode())

    def _send(self, response: Response) -> None:
        body = encode(response.body)
        self.send_response(response.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        if isinstance(response, Replay):
            self.send_header("Idempotent-Replayed", "true")
        if response.status == 401:
            self.send_header("WWW-Authenticate", "Bearer")
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)


def _unquote_key(key: str) -> str:
    """Unquote an Idempotency-Key. The standard quotes and escapes it, but many clients do not."""
    quoted = re.fullmatch(r'"(.*)"', key.strip())
    return re.sub(r"\\(.)", r"\1", quoted[1]) if quoted else key.strip()
