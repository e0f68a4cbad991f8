"""Joins a helpdesk to Warrant through the API and the webhook alone. docs/reference/channels.md explains it.

    helpdesk ── POST /helpdesk {ticket, id, text} ──► bridge ── the API ──► Warrant
    helpdesk ◄── POST {ticket, id, public, text} ──── bridge ◄── POST /warrant, signed ── Warrant

Copy it, and change `from_helpdesk` and `comment` to your helpdesk's own formats.
"""

import hashlib
import hmac
import json
import os
import sqlite3
import sys
from collections.abc import Mapping
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
from standardwebhooks import Webhook, WebhookVerificationError

SETTINGS = (
    "WARRANT_URL",
    "WARRANT_KEY",
    "WARRANT_WEBHOOK_SECRET",
    "PLAYBOOK",
    "HELPDESK_URL",
    "HELPDESK_TOKEN",
)
MAX_BODY = 64 * 1024
# Private notes for the helpdesk's agents. An event of any other type is ignored.
NOTES = {
    "approval.requested": "{tool} is waiting for approval.",
    "approval.ended": "The approval of {tool} ended: {status}.",
    "outcome.recorded": "The outcome of {tool}: {status}.",
    "conversation.handed_over": "The assistant has handed this customer over to a person.",
}

Answer = tuple[int, dict[str, str], str]


class Bridge:
    def __init__(self, settings: Mapping[str, str]) -> None:
        self.settings = settings
        self.webhook = Webhook(settings["WARRANT_WEBHOOK_SECRET"])
        self.warrant = _client(settings["WARRANT_KEY"])
        self.helpdesk = _client(settings["HELPDESK_TOKEN"])
        self._sql("CREATE TABLE IF NOT EXISTS tickets (ticket TEXT PRIMARY KEY, conversation TEXT UNIQUE)")
        self._sql("CREATE TABLE IF NOT EXISTS seen (event TEXT PRIMARY KEY)")

    def from_helpdesk(self, body: bytes, headers: dict[str, str]) -> Answer:
        """A customer wrote. The helpdesk may repeat the call: the keys make that harmless."""
        expected = self.helpdesk.headers["Authorization"]
        if not hmac.compare_digest(headers.get("authorization", "").encode(), expected.encode()):
            return 401, {}, "Send HELPDESK_TOKEN as a bearer token."
        try:
            payload = json.loads(body)
            ticket, id, text = str(payload["ticket"]), payload["id"], payload["text"]
        except (KeyError, TypeError, ValueError):
            return 400, {}, "Send a JSON object with ticket, id and text."
        # A helpdesk may post every comment. An agent's "yes" must not count as the customer's.
        if payload.get("author", "customer") != "customer" or not payload.get("public", True):
            return 204, {}, ""
        if self._sql("SELECT event FROM seen WHERE event = ?", str(id)):
            return 204, {}, ""  # the bridge's own comment
        # Replies come by the webhook, those that follow an approval included, so none is waited for.
        path = f"conversations/{self._conversation_of(ticket)}/messages/?wait=0"
        answer = self._call(path, {"text": text}, "message", ticket, id)
        if answer.is_success:
            return 202, {}, ""
        return answer.status_code, _retry_after(answer), answer.text

    def from_warrant(self, body: bytes, headers: dict[str, str]) -> Answer:
        """It answers 2xx only once the helpdesk has the comment. Until then Warrant repeats the event."""
        try:
            event = self.webhook.verify(body, headers)
        except (WebhookVerificationError, ValueError):
            return 401, {}, "The signature is wrong."
        id, data = headers["webhook-id"], event["data"]
        ticket = self._sql("SELECT ticket FROM tickets WHERE conversation = ?", data.get("conversation"))
        if ticket is None:
            return 204, {"Warrant-Shown": "no"}, ""  # another channel's conversation
        if not self._sql("SELECT event FROM seen WHERE event = ?", id):
            if event["type"] == "message.created":
                self.comment(ticket, id, data["text"], public=True)
            elif event["type"] in NOTES:
                self.comment(ticket, id, NOTES[event["type"]].format_map(data), public=False)
            self._sql("INSERT OR IGNORE INTO seen VALUES (?)", id)
        return 204, {}, ""

    def comment(self, ticket: str, id: str, text: str, *, public: bool) -> None:
        comment = {"ticket": ticket, "id": id, "public": public, "text": text}
        self.helpdesk.post(self.settings["HELPDESK_URL"], json=comment).raise_for_status()

    def _conversation_of(self, ticket: str) -> str:
        if known := self._sql("SELECT conversation FROM tickets WHERE ticket = ?", ticket):
            return known
        started = self._call("conversations/", {"playbook": self.settings["PLAYBOOK"]}, "ticket", ticket)
        conversation: str = started.raise_for_status().json()["id"]
        self._sql("INSERT OR IGNORE INTO tickets VALUES (?, ?)", ticket, conversation)
        return conversation

    def _call(self, path: str, body: object, *identity: object) -> httpx2.Response:
        url = f"{self.settings['WARRANT_URL'].rstrip('/')}/api/v1/{path}"
        key = hashlib.sha256(json.dumps(identity).encode()).hexdigest()
        # A repeated call can find its replies ready. Nobody reads them here, so they are not delivered yet.
        return self.warrant.post(url, json=body, headers={"Idempotency-Key": key, "Warrant-Shown": "no"})

    def _sql(self, statement: str, *values: str | None) -> str | None:
        with closing(sqlite3.connect(self.settings.get("BRIDGE_FILE", "bridge.sqlite3"))) as db, db:
            row = db.execute(statement, values).fetchone()
        return row[0] if row else None


def _client(token: str) -> httpx2.Client:
    return httpx2.Client(headers={"Authorization": f"Bearer {token}"}, timeout=10)


def _retry_after(answer: httpx2.Response) -> dict[str, str]:
    return {"Retry-After": answer.headers["Retry-After"]} if "Retry-After" in answer.headers else {}


def _forwarding_error(error: httpx2.HTTPError) -> Answer:
    """The status says whether the other side is down, may have received it, or refuses only this request."""
    if isinstance(error, httpx2.HTTPStatusError):
        status = error.response.status_code
        is_unavailable = status in (429, 502, 503, 504)
        return (
            status if is_unavailable else 500,
            _retry_after(error.response),
            f"It was answered with {status}.",
        )
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
        return 503, {}, "It could not be passed on. Try again."
    return 504, {}, "It was passed on, but no answer came. Try again."


def server(bridge: Bridge, port: int) -> ThreadingHTTPServer:
    routes = {"/helpdesk": bridge.from_helpdesk, "/warrant": bridge.from_warrant}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            status, headers, text = self._answer()
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text.encode())

        def _answer(self) -> Answer:
            headers = {name.lower(): value for name, value in self.headers.items()}
            length = headers.get("content-length", "")
            if self.path not in routes:
                return 404, {}, f"The routes are {' and '.join(routes)}."
            if not length.isdecimal() or int(length) > MAX_BODY:
                return 413, {}, f"Send a Content-Length of at most {MAX_BODY}."
            try:
                return routes[self.path](self.rfile.read(int(length)), headers)
            except httpx2.HTTPError as error:
                self.log_error("could not pass it on: %s", error)
                return _forwarding_error(error)

    return ThreadingHTTPServer(("127.0.0.1", port), Handler)


if __name__ == "__main__":
    if missing := [name for name in SETTINGS if not os.environ.get(name)]:
        sys.exit(f"Set {', '.join(missing)}.")
    server(Bridge(os.environ), int(os.environ.get("BRIDGE_PORT", "8090"))).serve_forever()
