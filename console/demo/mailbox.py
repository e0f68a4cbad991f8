"""A mail server for trying Warrant. It delivers nothing, and shows received mail on a web page."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import Message
from functools import partial
from http.server import ThreadingHTTPServer
from itertools import takewhile
from socketserver import StreamRequestHandler, ThreadingTCPServer
from typing import Any
from urllib.parse import SplitResult

from django.template.loader import render_to_string
from django.utils import translation

from console.demo.page_handler import PageHandler
from console.site.server import LOOPBACK

KEPT = 50


@dataclass(frozen=True)
class Mailbox:
    smtp_url: str
    page_url: str


@contextmanager
def serve_mailbox(smtp_port: int = 0, page_port: int = 0) -> Iterator[Mailbox]:
    """Listens on loopback and keeps mail in memory. Port 0 picks a free port."""
    mails: deque[Message] = deque(maxlen=KEPT)
    with ExitStack() as running:
        smtp = running.enter_context(_SmtpServer((LOOPBACK, smtp_port), partial(_Smtp, mails)))
        page = running.enter_context(ThreadingHTTPServer((LOOPBACK, page_port), partial(_Page, mails)))
        for server in (smtp, page):
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            running.callback(server.shutdown)
        yield Mailbox(f"smtp://{LOOPBACK}:{smtp.server_address[1]}", f"http://{LOOPBACK}:{page.server_port}/")


class _SmtpServer(ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True


class _Smtp(StreamRequestHandler):
    """The subset of SMTP that Warrant's own sender uses."""

    timeout = 30

    def __init__(self, mails: deque[Message], *arguments: Any) -> None:
        self.mails = mails
        super().__init__(*arguments)

    def handle(self) -> None:
        self.wfile.write(b"220 localhost\r\n")
        for line in self.rfile:
            command = line[:4].upper()
            if command == b"QUIT":
                return
            if command == b"DATA":
                self.wfile.write(b"354 Go on\r\n")
                lines = takewhile(lambda each: each != b".\r\n", self.rfile)
                content = b"".join(each.removeprefix(b".") for each in lines)
                self.mails.appendleft(message_from_bytes(content, policy=policy.default))
            self.wfile.write(b"250 OK\r\n")


class _Page(PageHandler):
    def __init__(self, mails: deque[Message], *arguments: Any) -> None:
        self.mails = mails
        super().__init__(*arguments)

    def page(self, address: SplitResult) -> str | None:
        if address.path != "/":
            return None
        is_chinese = self.headers.get("Accept-Language", "").startswith("zh")
        with translation.override("zh-hans" if is_chinese else "en"):
            mails = [_shown(mail) for mail in self.mails.copy()]
            return render_to_string("console/mailbox.html", {"mails": mails})


def _shown(mail: Message) -> dict[str, str]:
    body = mail.get_payload(decode=True)
    text = body.decode(errors="replace") if isinstance(body, bytes) else ""
    return {
        "to": mail["To"] or "",
        "subject": mail["Subject"] or "",
        "date": mail["Date"] or "",
        "text": text,
    }
