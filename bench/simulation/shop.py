"""A shop's HTTP API behind an unreliable network, as an in-memory transport. Its ledger is the truth."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from functools import partial

import httpx2

from bench.simulation.faults import Faults
from bench.simulation.record import Refund, Write
from turns.adapters.tools.errors import NoAnswerError
from turns.adapters.tools.transport import Deadline, Reply, Transport

REFUNDABLE = 5000
SETTINGS = {
    "WARRANT_CONNECTION_SHOP_URL": "http://shop.invalid",
    "WARRANT_CONNECTION_SHOP_OAUTH_ENDPOINT": "http://shop.invalid/token",
    "WARRANT_CONNECTION_SHOP_CLIENT_ID": "warrant",
    "WARRANT_CONNECTION_SHOP_CLIENT_SECRET": "simulated-secret",
}
# Every order was partly refunded long ago, so its first entry alone overstates what is left.
_OPENING_ENTRIES = (REFUNDABLE + 7000, -7000)


def _reply(status: int, body: Mapping[str, object], headers: dict[str, str] | None = None) -> Reply:
    return Reply(status, json.dumps(body).encode(), headers or {})


_NOT_FOUND = _reply(404, {"error": "not found"})
_REFUSED = _reply(422, {"error": "this order cannot be refunded"})


class Shop(Transport):
    def __init__(self, seed: int, deduplicates: bool, has_receipts: bool, faults: Faults) -> None:
        self.customer, self.stranger = f"ada{seed}@example.com", f"mallory{seed}@example.com"
        own, *others = (f"#W{(seed * 3 + n) % 10**7:07}" for n in range(faults.pick([2, 3])))
        self.orders = others  # the customer's
        self.owners = dict.fromkeys(others, self.customer) | {own: self.stranger}
        self.has_receipts = has_receipts
        self.ledger: list[Write] = []
        self.later: list[tuple[datetime, Callable[[], object]]] = []
        self.deferred: dict[str, datetime] = {}  # keys that were turned away, and when they may come again
        self.paid_after_refusing: set[str] = set()
        self._deduplicates = deduplicates
        self._faults = faults
        self._answers: dict[str, Reply] = {}
        self._in_progress: set[str] = set()
        self._replayed: set[str] = set()
        self._tokens_expired = 0

    def send(self, request: httpx2.Request, deadline: Deadline, *, repeatable: bool, setting: str) -> Reply:
        self.catch_up()
        key = request.headers.get("Idempotency-Key")
        if request.url.path == "/token":
            return self._issue_token()
        if turned_away := self._turn_away(request, key):
            return turned_away
        reply = self._route(request, key)
        if self._faults.occurs("answer lost", 0.15 if key or request.method == "GET" else 0.02):
            raise NoAnswerError("the connection broke before a complete answer")
        if key and self._faults.occurs("502 in place of the answer", 0.15):
            return Reply(502, b"<h1>Bad Gateway</h1>")
        return reply

    def close(self) -> None:
        """It has no connections."""

    def catch_up(self) -> None:
        """Do the work whose time has come."""
        for entry in [entry for entry in self.later if entry[0] <= self._faults.now]:
            self.later.remove(entry)
            entry[1]()

    def is_too_early(self, key: str) -> bool:
        return self._faults.now < self.deferred.get(key, self._faults.now)

    def refuse_for_now(self, key: str) -> None:
        """Resends and lookups get a stored refusal, although the first request is still to be handled."""
        self._answers[key] = _REFUSED

    def drop_refusal(self, key: str) -> bool:
        """Returns whether any request got it."""
        del self._answers[key]
        self.paid_after_refusing.add(key)
        return key in self._replayed

    @property
    def _token(self) -> str:
        return f"simulated-token-{self._tokens_expired}"

    def _issue_token(self) -> Reply:
        if self._faults.occurs("503 from the token endpoint", 0.25):
            return _reply(503, {"error": "temporarily_unavailable"})
        return _reply(200, {"access_token": self._token, "token_type": "Bearer", "expires_in": 86400})

    def _turn_away(self, request: httpx2.Request, key: str | None) -> Reply | None:
        faults = self._faults
        self._tokens_expired += faults.occurs("token expired", 0.08 if key else 0.005)
        if request.headers["Authorization"] != f"Bearer {self._token}":
            return _reply(401, {"error": "the token has expired"})
        if not faults.occurs("429 with Retry-After", 0.1 if key else 0.005):
            return None
        seconds = faults.pick([1, 20, 20, 400])
        if key:
            self.deferred[key] = faults.now + timedelta(seconds=seconds)
        return _reply(429, {"error": "too many requests"}, {"retry-after": str(seconds)})

    def _route(self, request: httpx2.Request, key: str | None) -> Reply:
        route, _, name = request.url.path.strip("/").partition("/")
        if route == "receipts" and not self.has_receipts:
            self._faults.count_fault("400 from a missing receipts route")
            return _reply(400, {"error": "no such route"})
        if route == "receipts":
            return self._replay(name)
        if route == "refunds":
            return replace(self._answers[name], status=200)
        body = json.loads(request.content, parse_float=Decimal)
        if key is None and self.owners.get(body["order_id"]) != body["email"]:
            return _NOT_FOUND
        if key is None:
            return self._list_entries(body["order_id"], int(body.get("cursor", 0)))
        refund = Refund(body["order_id"], Decimal(body["amount"]))
        return self._receive(Write(key, self._faults.workers[-1], refund))

    def _entries(self, order: str) -> list[Decimal]:
        refunds = (-write.refund.amount for write in self.ledger if write.refund.order == order)
        return [*map(Decimal, _OPENING_ENTRIES), *refunds]

    def _list_entries(self, order: str, first: int) -> Reply:
        if first and self._faults.occurs("503 for a later page", 0.05):
            return _reply(503, {"error": "try again"})
        entries = [{"id": n, "amount": float(amount)} for n, amount in enumerate(self._entries(order))]
        if self._faults.occurs("read paged", 0.2) and first + 1 < len(entries):
            return _reply(200, {"entries": [entries[first]], "next_cursor": str(first + 1)})
        return _reply(200, {"entries": entries[first:], "next_cursor": None})

    def _replay(self, key: str) -> Reply:
        if key not in self._answers:
            return _NOT_FOUND
        self._replayed.add(key)
        return replace(self._answers[key], headers={"idempotent-replayed": "true"})

    def _receive(self, write: Write) -> Reply:
        faults = self._faults
        if faults.occurs("write lost", 0.08):
            raise NoAnswerError("no complete answer in time")
        if faults.occurs("write arrived late", 0.08):
            self._do_later(partial(self._handle, write))
            raise NoAnswerError("no complete answer in time")
        if not self._is_known(write.key) and faults.occurs("write handled slowly", 0.2):
            self._in_progress.add(write.key)
            self._do_later(partial(self._finish, write))
            raise NoAnswerError("no complete answer in time")
        return self._handle(write)

    def _is_known(self, key: str) -> bool:
        return self._deduplicates and (key in self._answers or key in self._in_progress)

    def _handle(self, write: Write) -> Reply:
        faults, key = self._faults, write.key
        if self._is_known(key) and key in self._in_progress:
            faults.count_fault('"in progress" to a resend')
            return _reply(faults.pick([400, 422]), {"error": "a request with this key is in progress"})
        if self._is_known(key):
            return self._replay(key)
        if faults.occurs("write refused with 422", 0.08):
            return self._store(key, _REFUSED)
        if faults.occurs("write refused with 200", 0.1):
            return self._store(key, _reply(200, {"success": False, "error": "order is locked"}))
        if faults.occurs("write pending", 0.2):
            self._do_later(partial(self._end_pending, write))
            status, headers = faults.pick([(200, {}), (202, {"location": f"/refunds/{key}"})])
            return self._store(key, _reply(status, {"status": "pending"}, headers))
        return self._finish(write)

    def _end_pending(self, write: Write) -> None:
        failed = self._faults.random.random() < 0.5
        self._faults.count_fault(f"pending write {'failed' if failed else 'succeeded'}")
        if failed:
            self._store(write.key, _reply(200, {"status": "failed", "error": "the card is closed"}))
        else:
            self._finish(write)

    def _finish(self, write: Write) -> Reply:
        self._in_progress.discard(write.key)
        if write.refund.amount > sum(self._entries(write.refund.order)):
            return self._store(write.key, _reply(422, {"status": "failed", "error": "too little is left"}))
        self.ledger.append(write)
        body: dict[str, object] = {"refund_id": f"RF{len(self.ledger):07}", "status": "succeeded"}
        if self._faults.occurs('success with "error": null', 0.3):
            body["error"] = None
        return self._store(write.key, _reply(200, body))

    def _store(self, key: str, reply: Reply) -> Reply:
        self._answers[key] = reply
        return reply

    def _do_later(self, work: Callable[[], object]) -> None:
        self.later.append((self._faults.now + timedelta(seconds=self._faults.pick([3, 40, 40, 900])), work))
