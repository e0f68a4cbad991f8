"""One Chatwoot conversation with an agent bot, behaving as Chatwoot's source does.

It posts every message to the bot, the bot's own and private ones too. It signs each try, repeats after 429
or 500, and opens a pending conversation when a message cannot be delivered. Its API does not deduplicate.
Webhooks wait in `queue` until `flush`, as they do in its job queue.
"""

import hashlib
import hmac
import json
import threading
import time
from collections import deque
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ACCOUNT, INBOX, CONVERSATION = 3, 7, 41
TOKEN, SECRET = "9xQh2LmTbV6cRk4WnJ8pZs1D", "Fv7Gy3NqKd5Ht2XbMw9CeU4a"
BOT = {"id": 1, "name": "Warrant", "type": "agent_bot"}
AGENT = {"id": 5, "name": "Sam", "type": "user"}
HANG_UP = 0


class Chatwoot:
    """`post(body, headers)` reaches the bot's URL and returns the status."""

    def __init__(self, post):
        self.post, self.secret, self.token = post, SECRET, TOKEN
        self.contact = {"id": 12, "name": "quiet-river-12", "email": None, "identifier": None}
        self.is_verified, self.channel, self.status = False, "Channel::WebWidget", "pending"
        self.messages, self.queue, self.answers = [], deque(), []
        self.faults = deque()  # the statuses with which to answer the next calls, after carrying them out
        self._updated_at, self._lock = time.time(), threading.RLock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def customer_writes(self, content, *urls, **fields):
        if self.status in ("resolved", "snoozed"):
            self.set_status("pending" if self.status == "resolved" else "open")
        files = {"attachments": [{"file_type": "image", "data_url": url} for url in urls]} if urls else {}
        return self._create(content, "incoming", dict(self.contact), **files | fields)

    def customer_presses(self, title):
        message = next(each for each in self.messages[::-1] if each["content_type"] == "input_select")
        [item] = [each for each in message["content_attributes"]["items"] if each["title"] == title]
        message["content_attributes"]["submitted_values"] = [item]
        return self._announce("message_updated", message)

    def agent_writes(self, content, private=False):
        return self._create(content, "outgoing", AGENT, private=private)

    def set_status(self, status):
        with self._lock:
            if status != self.status:
                self.status, self._updated_at = status, self._updated_at + 0.01
                named = {"open": ["opened"], "resolved": ["resolved"]}.get(status, [])
                for event in (*named, "status_changed", "updated"):
                    self.queue.append(self._conversation() | {"event": f"conversation_{event}"})

    def flush(self):
        while self.queue:
            event = self.queue.popleft()
            for _ in range(3):
                if (status := self.deliver(event)) not in (429, 500):
                    break
            self.answers.append(status)
            if status >= 300 and event["event"].startswith("message_") and self.status == "pending":
                self.set_status("open")

    def deliver(self, event, age=0):
        body, timestamp = json.dumps(event).encode(), str(int(time.time()) - age)
        signature = hmac.new(self.secret.encode(), f"{timestamp}.".encode() + body, hashlib.sha256)
        headers = {
            "X-Chatwoot-Timestamp": timestamp,
            "X-Chatwoot-Signature": f"sha256={signature.hexdigest()}",
        }
        return self.post(body, headers)

    @property
    def replies(self):
        return [each["content"] for each in self.messages if each["sender"] == BOT and not each["private"]]

    @property
    def notes(self):
        return [each["content"] for each in self.messages if each["sender"] == BOT and each["private"]]

    def call(self, path, token, body):
        route = path.removeprefix(f"/api/v1/accounts/{ACCOUNT}/conversations/{CONVERSATION}/")
        if token != self.token:
            return 401
        if route == "toggle_status":
            self.set_status(body["status"])
        elif route == "messages":
            items = body.get("content_attributes", {}).get("items")
            if body.get("content_type") == "input_select" and (
                not items or any(set(item) - {"title", "value"} for item in items)
            ):
                return 422
            content = body.pop("content").replace("{{contact.email}}", str(self.contact["email"]))
            self._create(content, "outgoing", BOT, **body)
        else:
            return 404
        return self.faults.popleft() if self.faults else 200

    def _create(self, content, message_type, author, **fields):
        with self._lock:
            message = {
                "id": 900 + len(self.messages),
                "content": content,
                "content_type": "text",
                "content_attributes": {},
                "message_type": message_type,
                "private": False,
                "sender": author,
                "created_at": datetime.now(UTC).isoformat(),
            } | fields
            self.messages.append(message)
            return self._announce("message_created", message)

    def _announce(self, name, message):
        self._updated_at += 0.01
        around = {"account": {"id": ACCOUNT}, "inbox": {"id": INBOX}, "conversation": self._conversation()}
        self.queue.append(event := json.loads(json.dumps(message | around | {"event": name})))
        return event

    def _conversation(self):
        return {
            "id": CONVERSATION,
            "inbox_id": INBOX,
            "channel": self.channel,
            "status": self.status,
            "updated_at": self._updated_at,
            "meta": {"sender": self.contact | {"type": "contact"}, "hmac_verified": self.is_verified},
        }


def _handler(chatwoot):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if (status := chatwoot.call(self.path, self.headers["api_access_token"], body)) != HANG_UP:
                self.send_response(status)
                self.send_header("Content-Length", "0")
                self.end_headers()

        def log_message(self, *arguments):
            pass

    return Handler


def inbox_form(chatwoot):
    """What an admin types, with the address as it is pasted from the inbox's settings."""
    return {
        "name": "Website",
        "address": f"{chatwoot.url}/app/accounts/{ACCOUNT}/settings/inboxes/{INBOX}",
        "number": INBOX,
        "playbook": "retail",
        "access_token": TOKEN,
        "secret": SECRET,
        "language": "en",
    }
