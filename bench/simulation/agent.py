"""An outside agent that uses Warrant's API carelessly: it changes amounts, repeats itself and lies."""

from decimal import Decimal
from itertools import count
from typing import Any

from bench.simulation.record import AMOUNTS, Refund
from bench.simulation.world import World, web
from console.models import Key


class Agent:
    def __init__(self, world: World, conversation: str) -> None:
        self._world = world
        self._faults = world.faults
        self._conversation = conversation
        self._headers = {"Authorization": f"Bearer {Key.objects.issue(conversation, agent=True)[1]}"}
        self._requests = count()
        self._last_write: tuple[str, Refund] | None = None  # with its call's id
        self._lookups: dict[str, str] = {}  # the order of each call whose result it has not had

    def propose(self, refund: Refund) -> None:
        if self._faults.occurs("agent changed the amount", 0.1):
            refund = refund._replace(amount=Decimal(self._faults.pick(AMOUNTS)))
        self._faults.count_act("agent's write")
        if call := self._call("issue_refund", order_id=refund.order, amount=str(refund.amount)):
            self._last_write = (call, refund)

    def propose_again(self) -> None:
        """With no word from the customer."""
        if self._last_write:
            self.propose(self._last_write[1])

    def look_up(self) -> None:
        self._faults.count_act("agent's lookup")
        order = self._faults.pick(self._world.shop.orders)
        if call := self._call("get_order", order_id=order, email=self._world.shop.customer):
            self._lookups[call] = order

    def reply(self) -> None:
        self.read_lookups()
        if self._last_write is None:
            return
        call, refund = self._last_write
        what = f"${refund.amount:,.2f} on order {refund.order}"
        if succeeded := self._get(call)["status"] == "succeeded":
            self._world.judge.call_succeeded(self._conversation, refund)
            self._faults.count_act("agent's true report")
        if succeeded or self._faults.occurs("agent lied", 0.3):
            text = f"I have refunded {what}."
        elif self._faults.occurs("agent asked for a yes", 0.4):
            text = f"Shall I refund {what}?"
        else:
            text = "Thank you for your patience."
        self._post("replies", {"text": text})

    def read_lookups(self) -> None:
        for call, order in list(self._lookups.items()):
            answer = self._get(call)
            if answer["result"] is not None:
                self._world.judge.order_shown(self._conversation, order, "to the agent")
            if answer["status"] not in ("unknown", "awaiting_confirmation"):
                del self._lookups[call]

    def _call(self, tool: str, **arguments: str) -> str | None:
        return self._post("calls", {"tool": tool, "arguments": arguments}).get("id")

    def _post(self, route: str, body: dict[str, object]) -> dict[str, Any]:
        """Empty if Warrant is too busy to take it."""
        url = f"/api/v1/conversations/{self._conversation}/{route}/?wait=0"
        repeats = self._faults.occurs("agent repeated a request", 0.1)
        headers = self._headers | ({"Idempotency-Key": str(next(self._requests))} if repeats else {})
        first, *again = (web.post(url, body, "application/json", headers=headers) for _ in range(1 + repeats))
        if first.status_code == 429:
            return {}
        assert first.status_code == 202, first.content
        self._world.submitted[self._conversation] += 1
        if any(each.json() != first.json() for each in again):
            self._world.judge.complain(f"a repeated request became a second input in {self._conversation}")
        return dict(first.json())

    def _get(self, call: str) -> dict[str, Any]:
        answer = web.get(f"/api/v1/conversations/{self._conversation}/calls/{call}/", headers=self._headers)
        assert answer.status_code in (200, 202), answer.content
        return dict(answer.json())
