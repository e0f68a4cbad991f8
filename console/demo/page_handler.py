"""What the demo's shop page and mailbox page share."""

from http.server import BaseHTTPRequestHandler
from typing import Any
from urllib.parse import SplitResult, urlsplit

from django.template.loader import render_to_string


class PageHandler(BaseHTTPRequestHandler):
    policy = "default-src 'none'; style-src 'self'"

    def page(self, address: SplitResult) -> str | None:
        """The HTML at this address, if there is any."""
        raise NotImplementedError

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        if address.path == "/shop.css":
            self._send("text/css", render_to_string("widget/storefront/shop.css"))
        elif page := self.page(address):
            self._send("text/html", page)
        else:
            self.send_error(404)

    def _send(self, media_type: str, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", f"{media_type}; charset=utf-8")
        self.send_header("Content-Security-Policy", self.policy)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, format: str, *args: Any) -> None:
        """Disable request logging, which would hide the addresses and sign-ins printed in the terminal."""
