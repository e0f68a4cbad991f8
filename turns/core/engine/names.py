"""Resolve the names in a condition or template for one request, with the source of each value."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from babel.numbers import get_currency_precision

from turns.core.contracts.base import Value, digest
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.menus import picks_in
from turns.core.contracts.replies import FactSource
from turns.core.contracts.state import UNKNOWN_SLOT, Customer, Request, SlotState
from turns.core.contracts.statuses import AttemptStatus, SlotStatus
from turns.core.engine.context import TurnContext
from turns.core.engine.descriptions import says_more
from turns.core.picks.values import by_entry, positions_of
from turns.core.playbook.built_in_names import (
    ARGUMENTS,
    DECLINED,
    DESCRIBED,
    EACH,
    EARLIER_WRITES,
    NOW,
    REPAIRED,
    SHARED,
)
from turns.core.playbook.cel.values import TimeText
from turns.core.playbook.expressions import ExpressionError, compile_expression, exact, time_text
from turns.core.playbook.model import Playbook
from turns.core.playbook.records import whole_entries
from turns.core.playbook.slots import Slot
from turns.core.playbook.steps import Call, Generate, Lookup
from turns.core.reasons.stops import StopReason

NUMERIC = ("money", "number")
MOST_OPTIONS = 500


@dataclass(frozen=True)
class ResolvedValue:
    value: Any
    source: FactSource
    type: str = "text"
    evidence: tuple[str, ...] = ()
    roots: frozenset[str] = frozenset()  # the slots and permissions that it is derived from
    grounds: tuple[tuple[str, "ResolvedValue"], ...] = ()  # the inputs that generated text was written from
    display: str | None = None  # for a record that has a label

    @property
    def for_cel(self) -> Any:
        return float(self.value) if self.type in NUMERIC and self.value is not None else self.value


def id_of(slot: Slot, record: Value) -> Value:
    if slot.id and not (isinstance(record, dict) and record.get(slot.id) is not None):
        raise ExpressionError(StopReason.OPTION_FIELD_MISSING(slot=slot.label, field=slot.id))
    key = record[slot.id] if slot.id and isinstance(record, dict) else record
    return key if slot.fills else digest(key) if isinstance(key, dict | list) else str(key)


class Names:
    """A lookup's result is visible only after `bind` is called for its step, so it is never stale."""

    def __init__(
        self, context: TurnContext, request: Request, shared: Callable[[], ResolvedValue] | None = None
    ) -> None:
        self._shared = shared
        self.context = context
        self.playbook = context.playbook
        self.request = request
        self._facts = self.playbook.facts
        attempt = request.attempt
        self._conversation = attempt if attempt and attempt.started else context.state
        self._bound: dict[str, ResolvedValue] = {
            "today": ResolvedValue(context.today.isoformat(), FactSource.CANDIDATE_STATE, "date"),
            "conversation": ResolvedValue(context.state.conversation, FactSource.COMMITTED_STATE),
        }
        if request.repairs:
            receipt = request.repairs.receipt.evidence
            result = context.observations[receipt].result
            self._bound[REPAIRED] = ResolvedValue(result, FactSource.OBSERVATION, evidence=(receipt,))
        self._resolved: dict[str, ResolvedValue] = {}

    def bind(self, index: int) -> None:
        step = self.playbook.plans[self.request.task][index]
        reading = self.request.readings.get(index)
        if isinstance(step, Lookup) and step.result and (customer := self.customer_of(step)):
            self.define(
                step.result,
                ResolvedValue(customer.result, FactSource.OBSERVATION, evidence=(customer.evidence,)),
            )
        elif isinstance(step, Call) and step.result and reading and reading.status is AttemptStatus.SUCCESS:
            result = self.context.observations[reading.evidence].result
            self.define(
                step.result, ResolvedValue(result, FactSource.OBSERVATION, evidence=(reading.evidence,))
            )
        elif isinstance(step, Generate) and (output := self.request.outputs.get(index)):
            grounds = tuple((name, self.evaluate(source)) for name, source in step.given.items())
            roots = frozenset(root for _, known in grounds for root in known.roots)
            known = ResolvedValue(
                output.values, FactSource.GENERATED, "text", (output.evidence,), roots, grounds
            )
            self.define(step.result, known)

    def customer_of(self, step: Lookup) -> Customer | None:
        """The customer that this step identified, if the result is reused for the whole conversation."""
        customer, call = self.context.state.customer, self.request.call
        if call and call.tool == step.read:
            return None  # an agent that asks again gets the record as it is now
        # A result marked `reread` may have changed, so gates must not use the first one.
        is_kept = step.identifies and not step.reread
        return customer if is_kept and customer and customer.tool == step.read else None

    def define(self, name: str, known: ResolvedValue) -> None:
        self._bound[name] = known
        self._resolved.clear()

    def given(self, name: str, known: ResolvedValue) -> "Names":
        """A copy with one more name bound."""
        names = copy(self)
        names._bound = {**self._bound, name: known}
        names._resolved = {n: k for n, k in self._resolved.items() if n in self.playbook.slots}
        return names

    def with_facts_of(self, other: Playbook) -> "Names":
        """The same slots and results, with facts as another version of the playbook defines them."""
        names = copy(self)
        names._facts = self._facts | other.facts
        names._bound, names._resolved = dict(self._bound), {}
        return names

    def records(self, source: str) -> list[ResolvedValue]:
        """The entries of a list, or the values of a record in the order of their keys."""
        known = self.evaluate(source)
        entries = known.value
        if isinstance(entries, dict):
            slot = self.playbook.slots.get(source)
            entries = [entries] if slot else [entries[key] for key in sorted(entries)]
        elif source in self.playbook.slots and not isinstance(entries, list):
            entries = [] if entries is None else [entries]
        if not isinstance(entries, list) or len(entries) > MOST_OPTIONS:
            raise ExpressionError(StopReason.NOT_A_LIST(source=source, limit=MOST_OPTIONS))
        return [replace(known, value=entry, type="text") for entry in entries]

    def slot(self, name: str) -> SlotState:
        owner = self._conversation if self.playbook.slots[name].scope == "conversation" else self.request
        return owner.slots.get(name, UNKNOWN_SLOT)

    def get(self, name: str) -> ResolvedValue:
        if name in self._bound:
            return self._bound[name]
        if name not in self._resolved:
            self._resolved[name] = self._resolve(name)
        return self._resolved[name]

    def at(self, path: str) -> ResolvedValue:
        """The value at a path such as "order.status", or None if the path does not exist."""
        name, *fields = path.split(".")
        known = self.get(name)
        value = known.value
        for field in fields:
            value = value.get(field) if isinstance(value, dict) else None
        return replace(known, value=value, type="text", display=None) if fields else known

    def evaluate(self, source: str, type: str = "text") -> ResolvedValue:
        expression = compile_expression(source)
        used = {name: self.get(name) for name in expression.names}
        if source in used:
            only = used[source]
            return (
                only
                if type in ("text", only.type)
                else replace(only, value=self.typed(only.value, type), type=type)
            )
        value = expression.evaluate(
            {name: known.for_cel for name, known in used.items()}, self.playbook.timezone
        )
        sources = {known.source for known in used.values()} - {FactSource.PLAYBOOK}
        if FactSource.GENERATED in sources:
            origin = FactSource.GENERATED
        elif FactSource.OBSERVATION in sources:
            origin = FactSource.OBSERVATION
        else:
            origin = FactSource.CANDIDATE_STATE if sources else FactSource.PLAYBOOK
        evidence = tuple(dict.fromkeys(item for known in used.values() for item in known.evidence))
        roots = frozenset(root for known in used.values() for root in known.roots)
        grounds = tuple(ground for known in used.values() for ground in known.grounds)
        return ResolvedValue(self.typed(value, type), origin, type, evidence, roots, grounds)

    def holds(self, source: str) -> bool:
        value = self.evaluate(source).value
        if not isinstance(value, bool):
            raise ExpressionError(StopReason.EXPRESSION_NOT_BOOLEAN(source=source))
        return value

    def _resolve(self, name: str) -> ResolvedValue:
        playbook = self.playbook
        if name in playbook.slots and playbook.slots[name].type == "pick":
            return self._picked(name)
        if definition := playbook.slots.get(name):
            slot = self.slot(name)
            value = whole_entries(definition, slot.value) if definition.type == "records" else slot.value
            return ResolvedValue(value, self._source(slot), definition.type, slot.evidence, frozenset({name}))
        if name in playbook.permissions:
            given = self._conversation.permissions.get(name)
            value, evidence = (given.granted, (given.evidence,)) if given else (None, ())
            return ResolvedValue(
                value, FactSource.CANDIDATE_STATE, evidence=evidence, roots=frozenset({name})
            )
        if fact := self._facts.get(name):
            if fact.value is None:
                return ResolvedValue(self.typed(fact.text, fact.type), FactSource.PLAYBOOK, fact.type)
            return self.evaluate(fact.value, fact.type)
        return self._built_in(name)

    def _built_in(self, name: str) -> ResolvedValue:
        playbook, look = self.playbook, self.request.look
        if name == NOW and not playbook.defines(name):
            return ResolvedValue(time_text(self.context.now, playbook.timezone), FactSource.CANDIDATE_STATE)
        if name == EARLIER_WRITES and look and not playbook.defines(name):
            writes = [{"tool": each.tool, "amount": float(each.amount)} for each in look.writes]
            return ResolvedValue(writes, FactSource.COMMITTED_STATE)
        if name == DESCRIBED and not playbook.defines(DESCRIBED):
            said = (each.words for each in self.request.descriptions if each.slot is None)
            is_described = any(says_more(playbook, self.request.task, words) for words in said)
            return ResolvedValue(is_described, FactSource.CANDIDATE_STATE)
        if name == SHARED and not playbook.defines(name):
            return self._shared() if self._shared else ResolvedValue([], FactSource.COMMITTED_STATE)
        if name == DECLINED:
            slots = [name for name in playbook.slots if self.slot(name).status is SlotStatus.DECLINED]
            return ResolvedValue(slots, FactSource.CANDIDATE_STATE)
        if name == ARGUMENTS and (call := self.request.call):
            return ResolvedValue(call.arguments, FactSource.CANDIDATE_STATE, evidence=(call.evidence,))
        # The result of a step that was skipped or has not run.
        return ResolvedValue(None, FactSource.CANDIDATE_STATE)

    def _picked(self, name: str) -> ResolvedValue:
        """The picked records, as last read. Null until every pick is made and found."""
        slot, held = self.playbook.slots[name], self.slot(name)
        nothing = ResolvedValue(None, FactSource.CANDIDATE_STATE)
        if held.value is None:
            return nothing
        found: list[ResolvedValue] = []
        try:
            for names, picks in self._picks_by_group(slot, held.value):
                records = names.records(slot.source or "")
                at = positions_of(
                    [pick["id"] for pick in picks], [id_of(slot, each.value) for each in records]
                )
                if not at or None in at:
                    return nothing
                found += [records[index] for index in at if index is not None]
        except ExpressionError:  # its lookup has not run; that step reports any error
            return nothing
        if not found:
            return nothing
        values = [each.value for each in found]
        evidence = tuple(dict.fromkeys((*held.evidence, *(item for each in found for item in each.evidence))))
        value = values if slot.many or slot.for_each else values[0]
        return ResolvedValue(value, found[0].source, evidence=evidence, roots=frozenset({name}))

    def _picks_by_group(self, slot: Slot, value: Value) -> list[tuple["Names", list[dict[str, Any]]]]:
        if not slot.for_each:
            return [(self, picks_in(value))]
        entries, listed = self.records(slot.for_each), self.playbook.slots[slot.for_each]
        made = by_entry(value, [id_of(listed, entry.value) for entry in entries])
        return [(self.given(EACH, entry), picks_in(pick)) for entry, pick in zip(entries, made, strict=True)]

    def _source(self, slot: SlotState) -> FactSource:
        if all(input_number_of(evidence) < self.context.input for evidence in slot.evidence):
            return FactSource.COMMITTED_STATE
        return FactSource.CANDIDATE_STATE if slot.corrected_by or self.request.call else FactSource.EVIDENCE

    def typed(self, value: Any, type: str) -> Any:
        if isinstance(value, TimeText) and isinstance(value.time, datetime) and type in ("date", "time"):
            return value[:10] if type == "date" else value[11:16]
        if value is None or type not in NUMERIC:
            return value
        number = exact(value)
        if abs(number) >= 10**13:
            raise ExpressionError(StopReason.NUMBER_TOO_PRECISE(number=number))
        if type == "number":
            return format(number.normalize(), "f")
        unit = Decimal(1).scaleb(-get_currency_precision(self.playbook.currency))
        return str(number.quantize(unit, ROUND_HALF_UP))
