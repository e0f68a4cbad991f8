"""What a `pick` slot needs before the walk can pass it: a menu, a customer's words applied, or a question."""

from dataclasses import dataclass, field, replace

from turns.core.contracts import events as e
from turns.core.contracts.actions import GateVerdict
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.menus import Description
from turns.core.contracts.replies import Fact, Part, Purpose, WordingMode
from turns.core.engine.facts import option_of
from turns.core.engine.names import THIS, Names, ResolvedValue, id_of
from turns.core.engine.options import judge_option, menus_of, shelves
from turns.core.engine.parts import phrase, request_part, slot_fact
from turns.core.playbook import picks
from turns.core.playbook.expressions import ExpressionError
from turns.core.playbook.slot_values import BadValue, parse_value

OPTIONS = "listed_options"
_DOUBTS = ("NOT_AN_OPTION", "SEVERAL_FIT")


@dataclass(frozen=True)
class Bookkeeping:
    """Events that need nothing from outside. The walk starts again after them."""

    events: list[e.Event]


@dataclass(frozen=True)
class PickRefused:
    notice: Part
    slot: str | None  # None when nothing else is on offer
    kept: Value = None  # the picks for other entries, which stand


@dataclass
class Picker:
    names: Names
    name: str
    step: int
    verdicts: list[GateVerdict] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.slot = self.names.playbook.slots[self.name]
        self.held = self.names.slot(self.name)
        self.scope = self.names.request.scope

    @property
    def is_complete(self) -> bool:
        return self.names.get(self.name).value is not None

    def need(self, asking: bool) -> Bookkeeping | PickRefused | None:
        """`asking` says that this is the slot which the step would ask for next."""
        if self.slot.fills and not asking and self.names.evaluate(self.slot.source or "").value is None:
            return None  # a stand-in whose lookup was skipped
        if found := self._check():
            return found
        untried = [each for each in self.names.request.descriptions if self.name not in each.tried]
        # What came with the request only fills a gap. Words about this very slot may also change it.
        about = (self.name,) if self.is_complete else (self.name, None)
        description = next((each for each in untried if each.slot in about), None)
        if self.is_complete and description is None:
            return None
        menus, known = menus_of(self.names, self.slot, self.step), self.names.request.menus.get(self.name)
        if known is None or [(m.entry, m.options) for m in menus] != [(m.entry, m.options) for m in known]:
            return Bookkeeping([e.Offer(scope=self.scope, slot=self.name, menus=menus)])
        if description:
            return Bookkeeping(self._apply(description, known))
        return self._without_asking(known) if asking else None

    def question(self, phrasings: tuple[str, ...], gates: tuple[str, ...]) -> Part:
        """The playbook's question, and under it the options, numbered."""
        menus = self.names.request.menus[self.name]
        index = picks.entry_in_hand(self.held.value, menus) or 0
        menu, (_, names, _) = menus[index], list(shelves(self.names, self.slot))[index]
        labels = [menu.options[option].label for option in menu.listed]
        lines = [f"{number}. {label}" for number, label in enumerate(labels, 1)]
        if len(labels) == picks.MOST_LISTED < sum(option.on_offer for option in menu.options):
            lines.append("…")
        source = names.evaluate(self.slot.source or "")
        listing = Fact(
            key=OPTIONS,
            value=[*labels],
            display="\n".join(lines),
            source=source.source,
            evidence=source.evidence,
        )
        part = request_part(names, Purpose.ASK, "VALUE_MISSING", phrasings, subject=self.name, gates=gates)
        return part.replace(
            phrasings=tuple(f"{phrasing}\n{{{OPTIONS}}}" for phrasing in part.phrasings),
            facts=(*part.facts, listing),
            # A model that writes freely could renumber the list, or leave it out.
            mode=WordingMode.CHOSEN if part.mode is WordingMode.FREE else part.mode,
        )

    def _check(self) -> Bookkeeping | PickRefused | None:
        """Whether what has been picked is still among the options, and passes the slot's gate."""
        made = picks.picks_in(self.held.value)
        if not made:
            return None
        standing: list[picks.Pick] = []
        refusal = None
        shelf = list(shelves(self.names, self.slot))
        each = picks.by_entry(self.held.value, [entry.id for entry, _, _ in shelf if entry])
        for index, (entry, names, records) in enumerate(shelf):
            own = picks.picks_in(each[index]) if entry else made
            found = picks.places([pick["id"] for pick in own], [id_of(self.slot, r.value) for r in records])
            for pick, place in zip(own, found, strict=True):
                notice = None if place is None else self._refusal(names, records[place])
                refusal = refusal or notice
                standing += [pick] if place is not None and not notice else []
        if len(standing) == len(made):
            return None
        kept = picks.value_of(self.slot, standing) if self.slot.for_each else None
        if refusal:
            return PickRefused(refusal, self.name, kept)
        return Bookkeeping(set_aside(self.names, self.name, "NO_LONGER_AN_OPTION", kept))

    def _refusal(self, names: Names, record: ResolvedValue) -> Part | None:
        verdict = judge_option(names, self.slot, record, self.step)
        if verdict is None:
            return None
        self.verdicts.append(verdict)
        if verdict.verdict == "PASS":
            return None
        own = names.given(THIS, replace(record, display=option_of(names, self.slot, record).label))
        rule = self.slot.gate[verdict.reason]
        seen = tuple(dict.fromkeys((*self.held.evidence, *own.evaluate(rule.require).evidence)))
        return request_part(own, Purpose.REFUSAL, verdict.reason, rule.say, evidence=seen)

    def _apply(self, description: Description, menus: picks.Menus) -> list[e.Event]:
        names, request = self.names, self.names.request
        heard = input_number_of(description.evidence) == names.context.input
        asked = description.answers and heard
        answer = picks.answer(names.playbook, self.name, menus, self.held.value, description.words, asked)
        offer = e.Offer(
            scope=request.scope,
            slot=self.name,
            menus=answer.menus if answer else menus,
            tried=description.evidence,
        )
        events: list[e.Event] = [offer]
        if answer is None:
            return events
        if answer.value is None and self.held.value is not None:
            events += set_aside(names, self.name, "VALUE_IN_DOUBT", None)
        elif answer.value != self.held.value:
            earlier = self.held.evidence if self.slot.for_each else ()
            events += self._take(answer.value, (*earlier, description.evidence))
        # The only option on offer would otherwise be taken, though the words asked for something else.
        lone = not self.slot.many and sum(each.on_offer for menu in menus for each in menu.options) == 1
        if not answer.settled and (description.slot or answer.unknown or lone):
            events.append(e.QueuePart(part=self._doubt(answer.unknown, description.evidence)))
        return events

    def _doubt(self, unknown: bool, evidence: str) -> Part:
        return phrase(
            self.names.playbook, "not_an_option" if unknown else "several_fit", evidence=(evidence,)
        )

    def _without_asking(self, menus: picks.Menus) -> Bookkeeping | PickRefused | None:
        """With nothing on offer there is no question to ask, and with one option no need of one."""
        index = picks.entry_in_hand(self.held.value, menus) or 0
        offered = [option for option in menus[index].options if option.on_offer] if menus else []
        if not offered:
            label = slot_fact(self.names.playbook, self.name)
            seen = self.names.evaluate(self.slot.for_each or self.slot.source or "").evidence
            notice = phrase(self.names.playbook, "nothing_to_pick", label, scope=self.scope, evidence=seen)
            return PickRefused(notice, None)
        # A yes to a summary follows, so nothing is done on an option that the customer has not seen.
        in_doubt = any(part.reason in _DOUBTS for part in self.names.context.state.owed)
        if len(offered) > 1 or in_doubt or self.slot.for_each or self.slot.fills:
            return None
        return Bookkeeping(self._take(picks.value_of(self.slot, [picks.pick_of(offered[0])]), ()))

    def _take(self, value: Value, said: tuple[str, ...]) -> list[e.Event]:
        names = self.names
        seen = [record for _, _, records in shelves(names, self.slot) for record in records[:1]]
        # A pick always leads to the latest lookup as well, so its words are enough where it has any.
        found = () if said and not self.slot.fills else [item for record in seen for item in record.evidence]
        evidence = tuple(dict.fromkeys((*said, *found)))
        evidence = evidence or (names.request.evidence or "",)
        if not self.slot.fills:
            return [e.Inform(scope=self.scope, slot=self.name, value=value, evidence=evidence)]
        target = names.playbook.slots[self.slot.fills]
        try:
            value = parse_value(target, picks.picks_in(value)[0]["id"], names.playbook, names.context.today)
        except BadValue as bad:
            raise ExpressionError(f"an option of {self.name} is no {target.label}: {bad}") from None
        recall = target.shorthand is not None and target.shorthand.means is None
        return [
            e.Inform(scope=self.scope, slot=self.slot.fills, value=value, evidence=evidence, recall=recall)
        ]


def set_aside(names: Names, name: str, reason: str, kept: Value) -> list[e.Event]:
    scope, held = names.request.scope, names.slot(name)
    gone = [pick for pick in picks.picks_in(held.value) if pick not in picks.picks_in(kept)]
    refused = picks.value_of(names.playbook.slots[name], gone)
    events: list[e.Event] = [e.RefuseValue(scope=scope, slot=name, value=refused, reason=reason)]
    return [*events, e.Inform(scope=scope, slot=name, value=kept, evidence=held.evidence)] if kept else events
