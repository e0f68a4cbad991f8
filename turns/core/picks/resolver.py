"""The next step for a `pick` slot: offer a menu, apply the customer's words, or refuse an option."""

from dataclasses import dataclass, field
from datetime import date
from typing import Protocol

from turns.core.contracts import events as e
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.menus import Description, Menus, Option, Pick, picks_in
from turns.core.contracts.replies import Part
from turns.core.contracts.state import Request, SlotState
from turns.core.picks.answers import resolve_answer
from turns.core.picks.values import by_entry, next_entry, positions_of, value_of, value_with
from turns.core.playbook.expressions import ExpressionError
from turns.core.playbook.model import Playbook
from turns.core.playbook.slot_values import BadValue, parse_value
from turns.core.playbook.slots import Slot
from turns.core.reasons.stops import StopReason

_DOUBTS = ("NOT_AN_OPTION", "SEVERAL_FIT")


class OptionSource(Protocol):
    """What takes the request's lookups or the playbook's wording, so the engine supplies it.

    The options come in one group, or in one for each entry of the slot's `for_each` list.
    """

    def is_complete(self) -> bool: ...
    def menus(self) -> Menus: ...
    def entries(self) -> list[Option | None]: ...
    def ids(self, group: int) -> list[Value]: ...
    def lookup_evidence(self) -> list[str]: ...
    def gate_refusal(self, group: int, position: int) -> Part | None: ...
    def doubt_notice(self, unknown: bool, evidence: str) -> Part: ...
    def no_options_notice(self) -> Part: ...
    def find_record(self, description: Description, menus: Menus) -> list[e.Event] | None: ...


@dataclass(frozen=True)
class PickRefused:
    notice: Part
    slot: str | None  # None when nothing else is on offer
    events: list[e.Event] = field(default_factory=list)  # they remove the refused picks


def filled_value(playbook: Playbook, pick: str, id: Value, today: date) -> Value:
    """An option's id as a value of the slot that the pick `fills`."""
    target = playbook.slots[playbook.slots[pick].fills or ""]
    try:
        return parse_value(target, id, playbook, today)
    except BadValue as bad:
        raise ExpressionError(StopReason.OPTION_INVALID(slot=pick, target=target.label, why=bad)) from None


@dataclass(frozen=True)
class Resolver:
    options: OptionSource
    playbook: Playbook
    request: Request
    name: str
    held: SlotState
    owed: tuple[Part, ...]
    input: int
    today: date

    @property
    def slot(self) -> Slot:
        return self.playbook.slots[self.name]

    def next_step(self, asking: bool) -> list[e.Event] | PickRefused | None:
        """None if the slot is complete, or only the customer's answer can fill it."""
        if found := self._check():
            return found
        untried = [each for each in self.request.descriptions if self.name not in each.tried]
        is_complete = self.options.is_complete()
        # What came with the request only fills a gap. Words about this very slot may also change it.
        # In "change the address of my bicycle order", it does not describe the new address.
        is_address = self.slot.fills and self.playbook.slots[self.slot.fills].type == "address"
        about = (self.name,) if is_complete or is_address else (self.name, None)
        # Of a single value, the last word counts.
        is_single = not (self.slot.many or self.slot.for_each or self.slot.fills)
        description = next((each for each in untried[:: -1 if is_single else 1] if each.slot in about), None)
        if is_complete and description is None:
            return None
        menus, known = self.options.menus(), self.request.menus.get(self.name)
        if known is None or [(m.entry, m.options) for m in menus] != [(m.entry, m.options) for m in known]:
            # When a list changes, what was said about its other entries still holds.
            menus = tuple(
                next((k for k in known or () if (k.entry, k.options) == (m.entry, m.options)), m)
                for m in menus
            )
            return [e.Offer(scope=self.request.scope, slot=self.name, menus=menus)]
        if description:
            return self.options.find_record(description, known) or self._apply(description, known)
        return self._without_asking(known) if asking else None

    def _check(self) -> list[e.Event] | PickRefused | None:
        """Whether what has been picked is still among the options, and passes the slot's gate."""
        made = picks_in(self.held.value)
        if not made:
            return None
        valid: list[Pick] = []
        refusal = None
        entries = self.options.entries()
        each = by_entry(self.held.value, [entry.id for entry in entries if entry])
        for group, entry in enumerate(entries):
            own = picks_in(each[group]) if entry else made
            found = positions_of([pick["id"] for pick in own], self.options.ids(group))
            for pick, position in zip(own, found, strict=True):
                notice = None if position is None else self.options.gate_refusal(group, position)
                refusal = refusal or notice
                valid += [pick] if position is not None and not notice else []
        if len(valid) == len(made):
            return None
        kept = value_of(self.slot, valid) if self.slot.for_each else None
        if refusal:
            return PickRefused(refusal, self.name, self._refuse(refusal.reason, kept))
        return self._refuse("NO_LONGER_AN_OPTION", kept)

    def _apply(self, description: Description, menus: Menus) -> list[e.Event]:
        is_current = input_number_of(description.evidence) == self.input
        asked = description.answers and is_current
        answer = resolve_answer(self.playbook, self.name, menus, self.held.value, description.words, asked)
        offer = e.Offer(
            scope=self.request.scope,
            slot=self.name,
            menus=answer.menus if answer else menus,
            tried=description.evidence,
        )
        events: list[e.Event] = [offer]
        if answer is None:
            return events
        if answer.value is None and self.held.value is not None:
            events += self._refuse("VALUE_IN_DOUBT", None)
        elif answer.value != self.held.value:
            earlier = self.held.evidence if self.slot.for_each else ()
            events += self._inform(answer.value, (*earlier, description.evidence))
        # The only option on offer would otherwise be taken, though the words asked for something else.
        lone = not self.slot.many and any(sum(o.on_offer for o in menu.options) == 1 for menu in menus)
        if not answer.settled and (description.slot or answer.unknown or lone):
            events.append(e.QueuePart(part=self.options.doubt_notice(answer.unknown, description.evidence)))
        return events

    def _without_asking(self, menus: Menus) -> list[e.Event] | PickRefused | None:
        """With nothing on offer there is no question to ask, and with one option no need of one."""
        index = next_entry(self.held.value, menus) or 0
        offered = [option for option in menus[index].options if option.on_offer] if menus else []
        if not offered:
            return PickRefused(self.options.no_options_notice(), None)
        # A yes to a summary follows, so nothing is done on an option that the customer has not seen.
        in_doubt = any(part.reason in _DOUBTS for part in self.owed)
        filled = self.playbook.slots[self.slot.fills] if self.slot.fills else None
        # Words that found no record may be about one that the customer does not have.
        is_disputed = self.request.refusals or self.request.descriptions
        if len(offered) > 1 or in_doubt or (filled and (filled.type != "id" or is_disputed)):
            return None
        only = menus[index].options.index(offered[0])
        return self._inform(value_with(self.slot, self.held.value, menus, index, [only]), ())

    def _inform(self, value: Value, said: tuple[str, ...]) -> list[e.Event]:
        # A pick always leads to the latest lookup as well, so its words are enough where it has any.
        found = [] if said and not self.slot.fills else self.options.lookup_evidence()
        evidence = tuple(dict.fromkeys((*said, *found))) or (self.request.evidence or "",)
        scope = self.request.scope
        if not self.slot.fills:
            return [e.Inform(scope=scope, slot=self.name, value=value, evidence=evidence)]
        value = filled_value(self.playbook, self.name, picks_in(value)[0]["id"], self.today)
        recall = self.playbook.slots[self.slot.fills].is_recalled
        return [e.Inform(scope=scope, slot=self.slot.fills, value=value, evidence=evidence, recall=recall)]

    def _refuse(self, reason: str, kept: Value) -> list[e.Event]:
        """Remove every pick but those in `kept`."""
        scope, held = self.request.scope, self.held
        refused = value_of(self.slot, [pick for pick in picks_in(held.value) if pick not in picks_in(kept)])
        events: list[e.Event] = [e.RefuseValue(scope=scope, slot=self.name, value=refused, reason=reason)]
        if kept:
            events.append(e.Inform(scope=scope, slot=self.name, value=kept, evidence=held.evidence))
        return events
