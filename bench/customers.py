"""Synthetic customers of the example shop, run through the real pipeline with no network."""

import json
from collections import deque
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from random import Random
from typing import Any

from django.utils import timezone

from console.demo.backends import Crm, RefusalError, Shop
from console.demo.backends.wire import Record, decode, encode
from console.demo.examples import example_source
from console.site.wiring import worker_on
from turns.channels.delivery.receipts import record_fetched
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Observation
from turns.core.contracts.inputs import CustomerMessage, Decision, Operator, Payload
from turns.core.contracts.statuses import AttemptStatus
from turns.core.playbook.loader import parse_playbook
from turns.core.playbook.tools import Tool
from turns.pipeline.ports import Ports
from turns.pipeline.submit import submit
from turns.store import playbooks
from turns.store.inputs import start_conversation
from turns.store.models import ApprovalRecord, Message
from turns.store.queries import replies_of

PRESS_YES = "(presses yes)"
STAFF = (Operator(id="901", name="sam"), Operator(id="902", name="kim"))


@dataclass(frozen=True)
class Customer:
    email: str
    order: str


def _paid(order: Record) -> Decimal:
    return Decimal(order["payment_history"][0]["amount"])


class LocalTools:
    """The example shop and CRM, called in this process."""

    def __init__(self, shop: Shop | None = None) -> None:
        self.calls = 0
        self.frozen: set[str] = set()  # orders on which every write is refused
        self._sample = Shop.sample()
        self._unrefunded = [
            each for each in self._sample.orders.values() if len(each["payment_history"]) == 1
        ]
        self._shop, self._crm = shop or Shop({}, {}, self._sample.products), Crm()

    def new_customer(self, rng: Random, email: str = "", min_total: int = 0) -> Customer:
        """Someone with a copy of one of the sample shop's orders. With `email`, a further order of theirs."""
        number = 1_000_000 + len(self._shop.orders)
        email = email or f"customer{number}@example.com"
        order = deepcopy(rng.choice([each for each in self._unrefunded if _paid(each) > min_total]))
        user = deepcopy(self._sample.users[order["user_id"]]) | {"email": email}
        user["user_id"] = order["user_id"] = email.partition("@")[0]
        order["order_id"] = f"#W{number}"
        user["orders"] = [order["order_id"]]
        # The shop searches its users from the front.
        others = {name: each for name, each in self._shop.users.items() if name != user["user_id"]}
        self._shop.users = {user["user_id"]: user} | others
        self._shop.orders[order["order_id"]] = order
        return Customer(email, f"W{number}")

    def call(self, name: str, tool: Tool, arguments: dict[str, Value], key: str | None = None) -> Observation:
        self.calls += 1
        seen = Observation(
            tool=name, arguments=arguments, key=key, status=AttemptStatus.SUCCESS, request=f"POST /{name}"
        )
        sent = arguments | (
            {"amount": decode(str(arguments["amount"]).encode())} if "amount" in arguments else {}
        )
        try:
            if tool.effect == "write" and arguments.get("order_id") in self.frozen:
                raise RefusalError("This order is frozen.")
            result = (self._shop if tool.connection == "shop" else self._crm).call(name, sent)
        except RefusalError as refusal:
            return seen.replace(status=AttemptStatus.FAILURE, error=str(refusal), http_status=refusal.status)
        return seen.replace(result=json.loads(encode(result)), http_status=200)

    def resend(self, name: str, tool: Tool, arguments: dict[str, Value], key: str) -> Observation:
        raise AssertionError("a call in this process always has an outcome")

    look_up = resend

    def poll(
        self, name: str, tool: Tool, arguments: dict[str, Value], key: str, location: str
    ) -> Observation:
        return self.look_up(name, tool, arguments, key)


class Channel:
    """Submits each input and runs its jobs synchronously, in place of the API and a worker."""

    def __init__(
        self, now: Callable[[], datetime] = timezone.now, shop: Shop | None = None, **ports: Any
    ) -> None:
        self.tools = LocalTools(shop)
        self._due: deque[str] = deque()
        self._replies: list[Message] = []
        self.ports = Ports(tools=self.tools, wake=self._due.append, now=now, **ports)
        self._worker = worker_on(self.ports)
        for source in map(example_source, ("retail", "leads")):
            playbooks.activate(parse_playbook(source), source)

    def start(self, playbook: str = "retail", *, agent: bool = False) -> str:
        return start_conversation(playbook, self.ports.now(), agent=agent).id

    def say(self, conversation: str, *texts: str) -> list[Message]:
        """Send each text, and return the replies to the last. `PRESS_YES` presses the first choice."""
        for text in texts:
            if text == PRESS_YES:
                message = CustomerMessage(text="", choice=self._replies[-1].choices[0].id)
            else:
                message = CustomerMessage(text=text)
            self._replies = replies_of(self.submit(conversation, message))
            record_fetched(self._replies)
        return self._replies

    def vote(self, conversation: str, by: Operator, approve: bool = True) -> list[Message]:
        """Vote on the conversation's pending approval, if it has one, and return the replies."""
        pending = ApprovalRecord.objects.filter(conversation_id=conversation, status="pending").first()
        if pending is None:
            return []
        reason = "" if approve else "against_policy"
        decision = Decision(approval=pending.id, approve=approve, by=by, reason=reason)
        record_fetched(replies := replies_of(self.submit(conversation, decision)))
        return replies

    def submit(self, conversation: str, payload: Payload) -> str:
        turn = submit(conversation, payload, self.ports).turn
        while self._due:
            self._worker.run(self._due.popleft())
        return turn
