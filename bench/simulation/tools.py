"""The tools port: Warrant's real HTTP client, in a worker that can die or stall around each call."""

from collections.abc import Callable
from decimal import Decimal
from functools import partial

from django.db import connection

from bench.simulation.checks import Judge
from bench.simulation.faults import Faults
from bench.simulation.record import Record, Refund, Write
from bench.simulation.shop import SETTINGS, Shop
from turns.adapters.tools import HttpTools
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Observation
from turns.core.playbook.tools import Tool


class FaultyTools:
    def __init__(self, shop: Shop, judge: Judge, record: Record, faults: Faults) -> None:
        self._http = HttpTools(SETTINGS, transport=shop)
        self._shop = shop
        self._judge = judge
        self._record = record
        self._faults = faults

    def call(self, name: str, tool: Tool, arguments: dict[str, Value], key: str | None = None) -> Observation:
        send = partial(self._http.call, name, tool, arguments, key)
        if key is None:
            return self._between_faults(send)
        refund = Refund(str(arguments["order_id"]), Decimal(str(arguments["amount"])))
        self._judge.write_starts(Write(key, self._faults.workers[-1], refund))
        if len(self._faults.workers) == 1 and self._faults.occurs("success after a refusal", 0.1):
            return self._succeed_late(key, send)
        observation = self._between_faults(send)
        if observation.http_status in (None, 401) and observation.retry_after is not None:
            self._shop.deferred[key] = self._faults.now
        return observation

    def resend(self, name: str, tool: Tool, arguments: dict[str, Value], key: str) -> Observation:
        return self._between_faults(partial(self._http.resend, name, tool, arguments, key))

    def look_up(self, name: str, tool: Tool, arguments: dict[str, Value], key: str) -> Observation:
        return self._between_faults(partial(self._http.look_up, name, tool, arguments, key))

    def poll(
        self, name: str, tool: Tool, arguments: dict[str, Value], key: str, location: str
    ) -> Observation:
        return self._between_faults(partial(self._http.poll, name, tool, arguments, key, location))

    def _between_faults(self, send: Callable[[], Observation]) -> Observation:
        if connection.in_atomic_block:
            self._judge.complain("a tool was called inside a transaction")
        self._faults.boundary(weight=2)
        observation = send()
        # The client reports any exception as an unknown outcome, which would hide a bug in it or in the shop.
        if "broke off" in (observation.error or ""):
            self._judge.complain(f"{observation.tool}: {observation.error}")
        self._faults.boundary(weight=2)
        return observation

    def _succeed_late(self, key: str, send: Callable[[], Observation]) -> Observation:
        """The shop tells other workers that the write was refused, and then pays its first request."""
        faults = self._faults
        self._shop.refuse_for_now(key)
        faults.stall()
        faults.stall()
        if self._shop.drop_refusal(key):
            self._record.denied.add(key)
        # This worker gets the only sign of the payment, so it meets no further fault.
        faults.in_worker = False
        with faults.suspended():
            observation = send()
            return send() if observation.http_status == 401 else observation
