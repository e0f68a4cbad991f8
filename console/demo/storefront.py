"""An example shop page with the chat widget, on another origin and with a strict CSP."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import ThreadingHTTPServer
from typing import Any
from urllib.parse import SplitResult, parse_qs

import jwt
from django.template.loader import render_to_string

from console.demo.page_handler import PageHandler
from console.playbooks.demo_mode import mailbox_url
from console.widget.models import Site

SITES = {"retail": "Juniper Goods", "leads": "杜松企业采购"}
CUSTOMERS = {"Ada": "ada.park@example.com", "Ben": "ben.okafor@example.com"}


@contextmanager
def serve_storefront(warrant: str, port: int = 0) -> Iterator[str]:
    """Yields the page's address. `warrant` is the origin that serves the chat."""
    sites: dict[str, Site] = {}
    with ThreadingHTTPServer(("127.0.0.1", port), partial(_Page, warrant, sites)) as server:
        origin = f"http://127.0.0.1:{server.server_port}"
        for playbook, name in SITES.items():
            sites[playbook], _ = Site.objects.update_or_create(
                id=f"site_demo_{playbook}", defaults={"name": name, "playbook": playbook, "origins": origin}
            )
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"{origin}/"
        finally:
            server.shutdown()


class _Page(PageHandler):
    def __init__(self, warrant: str, sites: dict[str, Site], *arguments: Any) -> None:
        self.warrant, self.sites = warrant, sites
        self.policy += f"; script-src {warrant}; connect-src {warrant}; require-trusted-types-for 'script'"
        super().__init__(*arguments)

    def page(self, address: SplitResult) -> str | None:
        if address.path == "/zh/":
            context = {"warrant": self.warrant, "site": self.sites["leads"]}
            return render_to_string("widget/storefront/leads.html", context)
        # A real shop would know its customer from a session.
        return self._shop(parse_qs(address.query).get("as", [""])[0]) if address.path == "/" else None

    def _shop(self, name: str) -> str:
        site = self.sites["retail"]
        context: dict[str, object] = {"warrant": self.warrant, "site": site, "customers": CUSTOMERS}
        context["mailbox"] = mailbox_url()
        if email := CUSTOMERS.get(name):
            claims = {"identity": {"email": email}, "exp": int(time.time()) + 600}
            context |= {"name": name, "identity": jwt.encode(claims, site.secret, "HS256")}
        return render_to_string("widget/storefront/shop.html", context)
