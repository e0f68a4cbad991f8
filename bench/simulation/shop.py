"""A shop behind an unreliable network, as the tools port. Its ledger is what really happened."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

from django.db import connection

from bench.simulation.faults import Faults
from turns.contracts.base import Value
from turns.contracts.evidence import Observation
from turns.contracts.vocabulary import AttemptStatus
from turns.playbook.tools import Tool

Answer = tuple[AttemptStatus, Value]
_SILENCE: Answer = (AttemptStatus.UNKNOWN, None)
_REFUSED: Answer = (AttemptStatus.FAILURE, None)


@dataclass(frozen=True)
class Refund:
    key: str
    order: str
    amount: Decimal
    conversation: str


class Shop:
    def __init__(self, orders: list[str], deduplicates: bool, faults: Faults) -> None:
        self.left = dict.fromkeys(orders, Decimal(5000))
        self.ledger: list[Refund] = []
        self.calls_in_a_transaction = 0
        self.in_flight: list[tuple[datetime, Refund]] = []
        self._deduplicates = deduplicates
        self._faults = faults
        self._answers: dict[str, Answer] = {}

    def call(self, name: str, tool: Tool, arguments: dict[str, Value], key: str | None = None) -> Observation:
        self._leave()
        answer: Answer
        if key is None:
            left = self.left.get(str(arguments["order_id"]))
            answer = _REFUSED if left is None else (AttemptStatus.SUCCESS, {"left": float(left)})
        elif self._faults.strikes("write turned away", 0.05):
            answer = _REFUSED
        else:
            answer = self._send(arguments, key)
        return self._come_back(name, arguments, key, answer)

    def resend(self, name: str, tool: Tool, arguments: dict[str, Value], key: str) -> Observation:
        self._leave()
        return self._come_back(name, arguments, key, self._send(arguments, key)).replace(via="resend")

    def look_up(self, name: str, tool: Tool, arguments: dict[str, Value], key: str) -> Observation:
        self._leave()
        return self._come_back(name, arguments, key, self._answers.get(key, _SILENCE)).replace(via="lookup")

    def land(self) -> None:
        """Let the writes arrive whose time has come."""
        for entry in [entry for entry in self.in_flight if entry[0] <= self._faults.now]:
            self.in_flight.remove(entry)
            self._apply(entry[1])

    def _leave(self) -> None:
        self.calls_in_a_transaction += connection.in_atomic_block
        self._faults.boundary(weight=2)
        self.land()

    def _come_back(
        self, name: str, arguments: dict[str, Value], key: str | None, answer: Answer
    ) -> Observation:
        self._faults.boundary(weight=2)
        status, result = _SILENCE if self._faults.strikes("answer lost", 0.25 if key else 0.03) else answer
        return Observation(tool=name, arguments=arguments, status=status, result=result, key=key)

    def _send(self, arguments: dict[str, Value], key: str) -> Answer:
        faults = self._faults
        refund = Refund(
            key, str(arguments["order_id"]), Decimal(str(arguments["amount"])), faults.workers[-1]
        )
        if faults.strikes("write lost", 0.08):
            return _SILENCE
        if faults.strikes("write landed late", 0.12):
            self.in_flight.append((faults.now + timedelta(seconds=faults.pick([3, 40, 900])), refund))
            return _SILENCE
        return self._apply(refund)

    def _apply(self, refund: Refund) -> Answer:
        if self._deduplicates and refund.key in self._answers:
            return self._answers[refund.key]
        answer = _REFUSED
        if refund.amount <= self.left[refund.order]:
            self.left[refund.order] -= refund.amount
            self.ledger.append(refund)
            answer = (AttemptStatus.SUCCESS, {"refund_id": f"RF{len(self.ledger):07}"})
        self._answers.setdefault(refund.key, answer)
        return answer
