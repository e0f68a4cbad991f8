"""The protocol without the sockets: calls, idempotency keys, receipts and the ledger."""

import hashlib
import json
import threading
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from console.demo.backends.backend import Backend, RefusalError
from console.demo.backends.ledger import Effect, Ledger, Write
from console.demo.backends.wire import Record, Replay, Request, Response, decode, failure

Around = Callable[[Request, Callable[[], Response]], Response | None]


class Service:
    def __init__(
        self, backend: Backend, *, deduplicates: bool, journal: Path | None, around: Around | None
    ) -> None:
        self.backend = backend
        self.write_requests = 0
        self._deduplicates = deduplicates
        self._around: Around = around or (lambda request, proceed: proceed())
        self._ledger = Ledger(backend, journal)
        self._running: dict[str, Request] = {}
        self._closed = False
        self._lock = threading.RLock()

    @property
    def ledger(self) -> list[Effect]:
        with self._lock:
            return list(self._ledger.ledger)

    def count_write_request(self) -> None:
        with self._lock:
            self.write_requests += 1

    def close(self) -> None:
        """Refuse delayed requests, which must not append to a journal that the next server has replayed."""
        with self._lock:
            self._closed = True

    def answer(self, request: Request) -> Response | None:
        # Reserve the key on arrival, so that it stays reserved while `around` delays the write.
        key = request.key if request.is_write and self._deduplicates else None
        with self._lock:
            if key is not None:
                self._running.setdefault(key, request)
        try:
            return self._around(request, lambda: self._proceed(request))
        finally:
            with self._lock:
                if key is not None and self._running.get(key) is request:
                    del self._running[key]

    def _proceed(self, request: Request) -> Response:
        with self._lock:
            if self._closed:
                return failure(503, "The server is closed.")
            if request.method == "GET":
                return self._look_up(request)
            if not request.is_write:
                return self._call(request)
            return self._answer_to_repeat(request) or self._write(request)

    def _look_up(self, request: Request) -> Response:
        if request.key is None:
            effects = [asdict(effect) for effect in self._ledger.ledger]
            return Response(200, {"effects": effects, "write_requests": self.write_requests})
        first = self._ledger.receipts.get(request.key)
        return Replay(first.response.status, first.response.body) if first else Response(404, {})

    def _answer_to_repeat(self, request: Request) -> Response | None:
        if request.key is None or not self._deduplicates:
            return None
        first = self._ledger.receipts.get(request.key)
        running = self._running.get(request.key, request)
        if _fingerprint(request) != (first.fingerprint if first else _fingerprint(running)):
            return failure(422, "This Idempotency-Key was already used for a different request.")
        if first:
            return Replay(first.response.status, first.response.body)
        if running is not request:
            return failure(409, "A request with this Idempotency-Key is still running.")
        return None

    def _write(self, request: Request) -> Response:
        response = self._call(request)
        self._ledger.record(
            Write(
                tool=request.tool,
                key=request.key,
                fingerprint=_fingerprint(request),
                arguments=_arguments(request) if response.status == 200 else None,
                response=response,
            )
        )
        return response

    def _call(self, request: Request) -> Response:
        try:
            return Response(200, self.backend.call(request.tool, _arguments(request)))
        except RefusalError as refusal:
            return failure(refusal.status, str(refusal))


def _arguments(request: Request) -> Record:
    try:
        arguments = decode(request.body)
    except ValueError as error:
        raise RefusalError(f"The body is not valid JSON: {error}.", 400) from None
    if not isinstance(arguments, dict):
        raise RefusalError("The body must be a JSON object of arguments.", 400)
    return arguments


def _fingerprint(request: Request) -> str:
    """Hash a call, ignoring whitespace, key order and number format (600 equals 600.00)."""
    try:
        body = json.dumps(json.loads(request.body, parse_int=float), sort_keys=True).encode()
    except (ValueError, RecursionError):
        body = request.body
    return hashlib.sha256(request.tool.encode() + b"\n" + body).hexdigest()
