"""The other side of each channel, on a free port of this machine."""

import asyncio
import json
import socket
import threading
from dataclasses import dataclass
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller
from standardwebhooks import Webhook

SECRET = "whsec_c2lnbmVkLWJ5LXRoZS10ZXN0cy1vZi13YXJyYW50IQ=="
HANG_UP = None


@dataclass(frozen=True)
class Received:
    path: str
    headers: dict
    body: bytes
    status: int | None


class Receiver:
    """`answer()` gives a status, a status with headers, or HANG_UP. While it is down its port refuses."""

    def __init__(self):
        self.answer = lambda: 200
        self.received = []
        self._server = self._bind(0)
        self.url = f"http://127.0.0.1:{self._server.server_port}/hooks/very-secret-path"
        self.come_up()

    def come_up(self):
        self._server.server_activate()
        self._serving = True
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()

    def go_down(self):
        self.close()
        self._server = self._bind(self._server.server_port)  # so that nothing else takes the port

    def close(self):
        if self._serving:
            self._server.shutdown()
        self._serving = False
        self._server.server_close()

    @property
    def taken(self):
        return [each for each in self.received if each.status == 200]

    @property
    def texts(self):
        return [json.loads(each.body)["text"] for each in self.taken]

    def events(self, secret=SECRET):
        return [Webhook(secret).verify(each.body, each.headers) for each in self.taken]

    def _bind(self, port):
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body, answer = self.rfile.read(int(self.headers["Content-Length"])), receiver.answer()
                status, headers = answer if isinstance(answer, tuple) else (answer, {})
                receiver.received.append(Received(self.path, dict(self.headers), body, status))
                if status is not HANG_UP:
                    self.send_response(status)
                    for name, value in (headers | {"Content-Length": "0"}).items():
                        self.send_header(name, value)
                    self.end_headers()

            def log_message(self, *arguments):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", port), Handler, bind_and_activate=False)
        server.server_bind()
        return server


class Mailbox:
    """`on_recipient` and `on_text` are the server's answers. HANG_UP takes the text and says nothing."""

    def __init__(self, **options):
        self.on_recipient = self.on_text = "250 OK"
        self.mails, self.seconds_to_accept = [], 0
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self._controller = Controller(self, "127.0.0.1", self.port, server_hostname="localhost", **options)
        self._controller.start()

    def close(self):
        self._controller.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        envelope.rcpt_tos.append(address)
        return self.on_recipient

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        await asyncio.sleep(self.seconds_to_accept)
        if self.on_text is HANG_UP or self.on_text.startswith("250"):
            mail = message_from_bytes(envelope.content, policy=policy.default)
            assert envelope.rcpt_tos == [mail["To"]]
            self.mails.append(mail)
        if self.on_text is HANG_UP:
            server.transport.close()
        return self.on_text or "250 OK"
