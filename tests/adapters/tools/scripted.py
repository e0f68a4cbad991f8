"""A loopback server that answers as it is told and records the requests."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from turns.core.playbook.tools import Tool

ARGUMENTS = {"order_id": "#W1", "amount": "19.90"}


def write(http=None, **changes):
    arguments = {"order_id": {}, "amount": {"type": "money"}}
    fields = {"connection": "shop", "effect": "write", "arguments": arguments, "http": http or {}}
    return Tool.model_validate(fields | changes)


def read(http=None, **changes):
    return write(http, **{"effect": "read", "arguments": {"order_id": {}}} | changes)


@dataclass
class Arrival:
    method: str
    target: str
    headers: Message
    body: bytes
    port: int


def answer(status=200, body=b"{}", **headers):
    content = body if isinstance(body, bytes) else json.dumps(body).encode()

    def respond(handler):
        handler.send_response(status)
        for name, value in {"Content_Length": len(content), **headers}.items():
            handler.send_header(name.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(content)

    return respond


def drop(handler):
    handler.close_connection = True


def hang(handler):
    handler.server.closing.wait()


def drip(opening):
    def respond(handler):
        handler.wfile.write(opening)
        while not handler.server.closing.wait(0.02):
            handler.wfile.write(b" ")

    return respond


class Scripted(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.arrivals = []
        self.closing = threading.Event()
        self.script = [answer()]
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def will(self, *responses):
        """The last response is repeated."""
        self.script = list(responses)

    def server_close(self):
        self.closing.set()
        self.shutdown()
        super().server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.arrivals.append(
            Arrival(self.command, self.path, self.headers, body, self.client_address[1])
        )
        script = self.server.script
        (script.pop(0) if len(script) > 1 else script[0])(self)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond  # noqa: N815

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass
