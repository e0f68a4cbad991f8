"""Chatwoot behind an unreliable network: its API as an in-memory transport, and its webhooks."""

import hmac
import json
import time
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import httpx2

from bench.simulation.record import SUMMARY
from bench.simulation.world import PLAYBOOK, World, web
from turns.store.inputs import start_conversation
from turns.store.models import ChatwootConversation, ChatwootInbox, Conversation, Destination

ACCOUNT, INBOX = 3, 7
_SECRET = "simulated-secret"

Event = dict[str, Any]


class Chatwoot(httpx2.BaseTransport):
    def __init__(self, world: World) -> None:
        self._world = world
        self._name = f"dst_simulation_{world.seed}"
        # By the conversation's number in Chatwoot: what handles the body of a call to its API.
        self._handlers: list[Callable[[Event], None]] = []
        self._delayed: defaultdict[int, list[Event]] = defaultdict(list)

    def start(self, name: str, handler: Callable[[Event], None]) -> int:
        """Linked here, because a webhook would give the conversation an id that no seed decides."""
        number = len(self._handlers)
        self._handlers.append(handler)
        conversation = start_conversation(PLAYBOOK, self._world.faults.now, name)
        Conversation.objects.filter(id=name).update(has_own_channel=True)
        ChatwootConversation.objects.create(
            conversation=conversation, inbox=self._inbox, account=ACCOUNT, number=number, has_buttons=True
        )
        return number

    def handle_delayed(self, number: int) -> None:
        """Handle a conversation's calls whose sender gave up waiting, newest first."""
        for body in reversed(self._delayed.pop(number, [])):
            self._handlers[number](body)

    def remove(self) -> None:
        if self._handlers:
            Destination.objects.filter(id=self._name).delete()

    def post_webhook(self, event: Event, happened_at: datetime) -> int:
        # Warrant holds the timestamp against the real clock.
        now, age = int(time.time()), int((self._world.faults.now - happened_at).total_seconds())
        body = json.dumps(event | {"created_at": datetime.fromtimestamp(now - age, UTC).isoformat()}).encode()
        signature = hmac.digest(_SECRET.encode(), f"{now}.".encode() + body, "sha256").hex()
        headers = {"X-Chatwoot-Timestamp": str(now), "X-Chatwoot-Signature": f"sha256={signature}"}
        return web.post("/chatwoot/webhook/", body, "application/json", headers=headers).status_code

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        faults = self._world.faults
        faults.boundary(weight=0.5)
        if faults.occurs("help desk unreachable", 0.04):
            raise httpx2.ConnectError("refused")
        request.extensions["trace"]("http11.send_request_headers.started", {})
        if faults.occurs("503 from the help desk", 0.04):
            return httpx2.Response(503)
        if faults.occurs("delivery lost", 0.03):
            raise httpx2.ReadTimeout("no answer")
        number, body = int(request.url.path.split("/")[-2]), json.loads(request.content)
        if SUMMARY.search(body.get("content", "")) and faults.occurs("summary arrived late", 0.1):
            self._delayed[number].append(body)
            raise httpx2.ReadTimeout("no answer")
        self._handlers[number](body)
        faults.boundary(weight=0.5)
        if faults.occurs("delivery stored, answer lost", 0.03):
            raise httpx2.ReadTimeout("no answer")
        return httpx2.Response(500 if faults.occurs("delivery stored, then 500", 0.03) else 200)

    @cached_property
    def _inbox(self) -> ChatwootInbox:
        destination = Destination.objects.create(
            id=self._name,
            name="Website",
            channel="chatwoot",
            audience=Destination.Audience.HELP_DESK,
            address="http://chatwoot.invalid",
            secret=_SECRET,
            reaches_customers=True,
            created_at=self._world.faults.now,
        )
        return ChatwootInbox.objects.create(
            destination=destination,
            number=INBOX,
            playbook=PLAYBOOK,
            access_token="token",
            identity_slot="email",
        )
