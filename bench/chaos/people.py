"""Customers and support staff, who reach Warrant through its API and retry as a channel would."""

import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import cache

import httpx2

from bench.chaos.cases import Case, Vote
from bench.deployment import CHANNEL, Deployment, Json

STAFF = {"sam": "support", "kim": "support"}


class People:
    def __init__(self, site: Deployment, now: Callable[[], int], deadline: float) -> None:
        self.retries = 0
        self._site, self._now, self._deadline = site, now, deadline
        self._client = cache(site.client)
        self._by_conversation: dict[str, Case] = {}
        self._voters: dict[str, list[str]] = {}

    def visit(self, case: Case) -> None:
        """Take the conversation as far as its customer can for now."""
        if not case.conversation:
            case.conversation = self._ask("conversations/", {"playbook": "retail"})["id"]
            self._by_conversation[case.conversation] = case
            self._say(case, case.opening)
        while True:
            messages = self._ask(f"conversations/{case.conversation}/messages/")["results"]
            self._record_replies(case, [message for message in messages if message["role"] == "assistant"])
            case.stored = [message["text"] for message in messages if message["role"] == "customer"]
            last = messages[-1] if messages else {"text": ""}
            if "Shall I" not in last["text"] or last["id"] in case.answered:
                return
            case.answered.add(last["id"])
            if case.confirmed_at is None:
                case.confirmed_at = self._now()
            self._say(case, "yes")

    def review(self) -> None:
        """Give each pending approval one more vote, so that a write made after too few would show."""
        for approval in self._ask("approvals/?status=pending")["results"]:
            case, voters = (
                self._by_conversation[approval["conversation"]],
                self._voters.setdefault(approval["id"], []),
            )
            if len(voters) < approval["approvers_needed"]:
                voters.append(name := list(STAFF)[len(voters)])
                amount = approval["arguments"].get("amount")
                case.votes.append(Vote(name, not case.staff_reject, amount and Decimal(amount), self._now()))
                decision = {"decision": "reject" if case.staff_reject else "approve", "reason": "other"}
                path = f"approvals/{approval['id']}/decision/?wait=0"
                if turn := self._ask(path, decision | {"comment": "Checked."}, name).get("turn"):
                    case.turns.add(turn)

    def leave(self) -> None:
        self._deadline = 0

    def _say(self, case: Case, text: str) -> None:
        case.sent.append(text)
        path, key = f"conversations/{case.conversation}/messages/?wait=5", secrets.token_hex()
        while True:
            answer = self._ask(path, {"text": text}, key=key)
            case.turns.add(answer["turn"])
            if "replies" in answer:
                return self._record_replies(case, answer["replies"])

    def _record_replies(self, case: Case, replies: list[Json]) -> None:
        for reply in replies:
            case.received.setdefault(reply["id"], (reply["text"], self._now()))

    def _ask(self, path: str, body: Json | None = None, user: str = "", key: str = "") -> Json:
        """Repeat a request, with one Idempotency-Key, until some server answers it."""
        method, key = ("POST", key or secrets.token_hex()) if body else ("GET", "")
        user = user or (next(iter(STAFF)) if path.startswith("approvals/") else CHANNEL)
        while time.monotonic() < self._deadline:
            with suppress(httpx2.TransportError):
                client = self._client(user, secrets.choice(list(self._site.servers)))
                response = client.request(method, path, body, key)
                # A 409 means that the approval ended before the vote arrived.
                if response.is_success or response.status_code == 409:
                    answer: Json = response.json()
                    return answer
                if not response.is_server_error:
                    raise RuntimeError(f"{path} answered {response.status_code}: {response.text}")
            self.retries += 1
            time.sleep(0.3)
        raise TimeoutError
