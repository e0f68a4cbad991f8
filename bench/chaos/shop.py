"""The example shop, stocked for the cases and made unreliable."""

import copy
import threading
import time
from collections import Counter
from collections.abc import Callable
from random import Random
from typing import Any

from bench.chaos.cases import PAID_FOR_REFUNDS, Case
from console.demo.backends import RefusalError, Request, Response, Shop

TIMEOUT_SECONDS = 3  # Warrant's
# Long enough for a lookup to find nothing, and for a resend to overtake the first request.
_HANG_SECONDS = 12
_WRITE_FAULTS = {
    "hung, then committed": 4,
    "committed, then hung": 4,
    "committed, then answered 500": 4,
    "committed, then dropped the connection": 4,
    "dropped the connection, uncommitted": 4,
    "": 80,
}
_DROPPED_READS = 0.03


class StockedShop(Shop):
    def __init__(self, cases: list[Case]) -> None:
        sample = Shop.sample()
        orders = {}
        for case in cases:
            order = orders[case.order] = copy.deepcopy(sample.orders["#W1000001"])
            order["order_id"] = case.order
            order["payment_history"][0]["amount"] = case.amount if case.cancels else PAID_FOR_REFUNDS
        super().__init__(orders, sample.users, sample.products)
        self._frozen = {case.order for case in cases if case.shop_refuses}

    def call(self, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
        if self.is_write(tool) and arguments["order_id"] in self._frozen:
            raise RefusalError("This order is frozen.")
        result: dict[str, Any] = super().call(tool, arguments)
        return result


class FaultInjector:
    """Injects faults into the shop's requests."""

    def __init__(self, random: Random) -> None:
        self.faults: Counter[str] = Counter()
        self.committed = threading.Event()
        self._random = random

    def __call__(self, request: Request, proceed: Callable[[], Response]) -> Response | None:
        if not request.is_write:
            return None if self._random.random() < _DROPPED_READS else proceed()
        [fault] = self._random.choices(list(_WRITE_FAULTS), list(_WRITE_FAULTS.values()))
        self.faults.update([fault] if fault else [])
        if fault == "dropped the connection, uncommitted":
            return None
        time.sleep(_HANG_SECONDS if fault == "hung, then committed" else 0)
        response = proceed()
        self.committed.set()
        # Delay normal responses too, so that the caller can be killed while waiting.
        time.sleep(_HANG_SECONDS if fault == "committed, then hung" else 0.2)
        if fault == "committed, then answered 500":
            return Response(500, {"error": "Something broke."})
        return None if fault == "committed, then dropped the connection" else response
