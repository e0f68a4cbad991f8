"""What a `collect` step still has to ask."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from turns.core.contracts.replies import Purpose
from turns.core.contracts.statuses import SlotStatus
from turns.core.engine.choices import choices_for
from turns.core.engine.names import Names
from turns.core.engine.needs import Declined, Need, NeedsValue
from turns.core.engine.parts import request_part
from turns.core.engine.picker import Picker
from turns.core.engine.steps.position import Position
from turns.core.engine.twin_requests import join_twin
from turns.core.engine.unasked_values import known_address
from turns.core.playbook.built_in_names import EACH
from turns.core.playbook.records import Entry, first_gap, is_complete
from turns.core.playbook.slot_values import show_value
from turns.core.playbook.steps import Collect


def collect(position: Position, step: Collect) -> Need | None:
    names, playbook = position.names, position.names.playbook
    declined = partial(_is_declined, names)

    def missing(name: str) -> bool:
        slot = playbook.slots.get(name)
        if slot and slot.type == "records":
            return not is_complete(slot, names.slot(name).value)
        return names.get(slot.fills if slot and slot.fills else name).value is None

    def is_skipped(name: str) -> bool:
        """A pick that comes before the slot that it fills is asked only if its lookups have run."""
        slot = playbook.slots.get(name)
        is_first = slot is not None and slot.fills in group[group.index(name) :]
        return slot is not None and is_first and names.evaluate(slot.source or "").value is None

    if known := known_address(names, step, position.index):
        return known
    unmet = [group for group in step.groups if all(map(missing, group))]
    # Someone who has just declined one way is offered the other at once.
    group = next((group for group in unmet if any(map(declined, group))), unmet[0] if unmet else ())
    name = next((name for name in group if not declined(name) and not is_skipped(name)), None)
    pickers = {each.name: each for each in _pickers(position, step, unmet, group) if not declined(each.name)}
    for picker in pickers.values():
        if need := picker.need(asking=picker.name == name):
            return need
    if name is None:
        return Declined(group) if unmet else join_twin(names, step, position.index)
    phrasings = step.ask.get(name) or (playbook.slots.get(name) or playbook.permissions[name]).ask
    assert phrasings
    if name in playbook.slots and (gap := first_gap(slot := playbook.slots[name], names.slot(name).value)):
        phrasings, names = slot.fields[gap[1]].ask, _with_entry(names, name, gap[0])
    if name in pickers:
        return NeedsValue(name, pickers[name].question(phrasings, position.gates), _was_declined(names, name))
    question = request_part(
        names, Purpose.ASK, "VALUE_MISSING", phrasings, subject=name, gates=position.gates
    )
    return NeedsValue(name, question.replace(choices=choices_for(playbook, name)))


def _was_declined(names: Names, name: str) -> bool:
    return name in names.playbook.slots and names.slot(name).status is SlotStatus.DECLINED


def _is_declined(names: Names, name: str) -> bool:
    """ "I don't remember", said to a list, leaves the list open."""
    is_listed = name in names.request.menus and not names.playbook.slots[name].for_each
    return _was_declined(names, name) and not is_listed


def _with_entry(names: Names, name: str, entry: Entry) -> Names:
    """With `each` bound to an entry of a `records` slot, for the question about a field that it lacks."""
    shown = show_value(names.playbook.slots[name], [entry], names.playbook)
    return names.given(EACH, replace(names.get(name), value=entry, display=shown))


def _pickers(
    position: Position, step: Collect, unmet: list[tuple[str, ...]], gap: tuple[str, ...]
) -> Iterator[Picker]:
    """The step's picks up to the missing value being asked for, since later options may depend on it."""
    names = position.names
    for group in step.groups:
        for name in group:
            slot = names.playbook.slots.get(name)
            if slot and slot.type == "pick" and (group in unmet or names.slot(name).value is not None):
                yield Picker(names, name, position.index, position.verdicts)
        if group == gap:
            return
