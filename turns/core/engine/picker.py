"""Evaluate a `pick` slot's expressions and wording for `turns.core.picks.resolver`, which decides."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from turns.core.contracts import events as e
from turns.core.contracts.actions import GateVerdict
from turns.core.contracts.base import Value
from turns.core.contracts.choices import Choice
from turns.core.contracts.extraction import SignalKind
from turns.core.contracts.menus import Description, Menus, Option
from turns.core.contracts.replies import Fact, Part, Purpose
from turns.core.engine.choices import LISTED, listing
from turns.core.engine.descriptions import record_picks
from turns.core.engine.facts import entries_of, filled, option_of
from turns.core.engine.gates import UNDECIDABLE, evaluate_gate
from turns.core.engine.names import Names, ResolvedValue, id_of
from turns.core.engine.parts import part, phrase, request_part, slot_fact
from turns.core.engine.record_finder import RecordFinder
from turns.core.picks.menus import MAX_LISTED, build_menu, listed_labels, numbered_list
from turns.core.picks.resolver import PickRefused, Resolver
from turns.core.picks.values import next_entry, value_with
from turns.core.playbook.built_in_names import THIS
from turns.core.playbook.expressions import ExpressionError
from turns.core.playbook.steps import Condition, Gate


@dataclass(frozen=True)
class Bookkeeping:
    """Events that need nothing from outside. The steps are evaluated again after them."""

    events: list[e.Event]


class _Group(NamedTuple):
    entry: Option | None
    names: Names  # with `each` bound to the entry
    records: list[ResolvedValue]


@dataclass
class Picker:
    names: Names
    name: str
    step: int
    verdicts: list[GateVerdict] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.slot = self.names.playbook.slots[self.name]
        self.held = self.names.slot(self.name)
        self.source = self.slot.source or ""

    def need(self, asking: bool) -> Bookkeeping | PickRefused | None:
        """`asking` says that this is the slot which the step would ask for next."""
        names, context = self.names, self.names.context
        if self.slot.fills and not asking and names.evaluate(self.source).value is None:
            return None  # it only fills another slot, and its lookup was skipped
        resolver = Resolver(
            self,
            names.playbook,
            names.request,
            self.name,
            self.held,
            context.state.owed,
            context.input,
            context.today,
        )
        step = resolver.next_step(asking)
        return Bookkeeping(step) if isinstance(step, list) else step

    def question(self, phrasings: tuple[str, ...], gates: tuple[str, ...]) -> Part:
        """The playbook's question, and under it the options, numbered."""
        menus = self.names.request.menus[self.name]
        index = next_entry(self.held.value, menus) or 0
        menu, names = menus[index], self._groups[index].names
        source = names.evaluate(self.source)
        listed = Fact(
            key=LISTED,
            value=[*listed_labels(menu)],
            display=numbered_list(menu),
            source=source.source,
            evidence=source.evidence,
        )
        asking = request_part(names, Purpose.ASK, "VALUE_MISSING", phrasings, subject=self.name, gates=gates)
        return listing(asking, self._choices(menus, index), listed)

    def _choices(self, menus: Menus, index: int) -> list[Choice]:
        menu = menus[index]

        def choice(label: str, *options: int) -> Choice:
            value = value_with(self.slot, self.held.value, menus, index, options)
            return Choice(label=label, kind=SignalKind.INFORM, subject=self.name, value=value)

        choices = [choice(*each) for each in zip(listed_labels(menu), menu.listed, strict=True)]
        if self.slot.many and 1 < len(menu.listed) < MAX_LISTED:
            choices.append(choice(self.names.playbook.phrase("choice_all")[0], *menu.listed))
        return choices

    def is_complete(self) -> bool:
        return self.names.get(self.name).value is not None

    def menus(self) -> Menus:
        return tuple(
            build_menu(self.slot, self._options(names, records), entry)
            for entry, names, records in self._groups
        )

    def find_record(self, description: Description, menus: Menus) -> list[e.Event] | None:
        if self.name not in record_picks(self.names.playbook, self.names.request.task):
            return None
        return RecordFinder(self.names, self.name, self.lookup_evidence()).events(description, menus[0])

    def entries(self) -> list[Option | None]:
        return [group.entry for group in self._groups]

    def ids(self, group: int) -> list[Value]:
        return [id_of(self.slot, record.value) for record in self._groups[group].records]

    def lookup_evidence(self) -> list[str]:
        return [item for group in self._groups for record in group.records[:1] for item in record.evidence]

    def gate_refusal(self, group: int, position: int) -> Part | None:
        names, record = self._groups[group].names, self._groups[group].records[position]
        verdict = self._verdict(names, record)
        if verdict is None:
            return None
        self.verdicts.append(verdict)
        if verdict.verdict == "PASS":
            return None
        own = names.given(THIS, replace(record, display=option_of(names, self.slot, record).label))
        rule = self.slot.gate[verdict.reason]
        seen = tuple(dict.fromkeys((*self.held.evidence, *own.evaluate(rule.require).evidence)))
        return request_part(own, Purpose.REFUSAL, verdict.reason, rule.say, evidence=seen)

    def doubt_notice(self, unknown: bool, evidence: str) -> Part:
        playbook, slot = self.names.playbook, self.slot
        own = playbook.phrase("none_available") if slot.for_each else slot.hint if slot.possible else None
        if unknown and own:
            return part(playbook, Purpose.ACKNOWLEDGE, "NOT_AN_OPTION", own, evidence=(evidence,))
        return phrase(playbook, "not_an_option" if unknown else "several_fit", evidence=(evidence,))

    def no_options_notice(self) -> Part:
        playbook, scope = self.names.playbook, self.names.request.scope
        seen = self.names.evaluate(self.slot.for_each or self.source).evidence
        return phrase(playbook, "nothing_to_pick", slot_fact(playbook, self.name), scope=scope, evidence=seen)

    @cached_property
    def _groups(self) -> list[_Group]:
        if not self.slot.for_each:
            return [_Group(None, self.names, self.names.records(self.source))]
        entries = entries_of(self.names, self.slot.for_each)
        return [_Group(entry, names, names.records(self.source)) for entry, names in entries]

    def _options(self, names: Names, records: list[ResolvedValue]) -> list[Option]:
        """Options that the task does not prefer are left off the list, and can still be named."""
        options = [self._option(names, record) for record in records]
        test = names.playbook.tasks[names.request.task].prefer.get(self.name)
        preferred = [
            option.replace(on_offer=option.on_offer and (not test or names.given(THIS, record).holds(test)))
            for option, record in zip(options, records, strict=True)
        ]
        return preferred if any(option.on_offer for option in preferred) else options

    def _option(self, names: Names, record: ResolvedValue) -> Option:
        own, verdict = names.given(THIS, record), self._verdict(names, record)
        aliases = (alias for alias in self.slot.called if alias.when is None or own.holds(alias.when))
        return option_of(names, self.slot, record).replace(
            called=tuple(filled(own, template) for alias in aliases for template in alias.phrases),
            detail=", ".join(
                line.removeprefix("- ") for line in filled(own, self.slot.detail or "").splitlines()
            ),
            on_offer=verdict is None or verdict.verdict == "PASS",
        )

    def _verdict(self, names: Names, record: ResolvedValue) -> GateVerdict | None:
        if not self.slot.gate:
            return None
        rules = {code: Condition(require=rule.require, say=rule.say) for code, rule in self.slot.gate.items()}
        verdict = evaluate_gate(names.given(THIS, record), self.step, Gate(gate=rules))
        if verdict.reason == UNDECIDABLE:
            raise ExpressionError(verdict.error)
        return verdict
