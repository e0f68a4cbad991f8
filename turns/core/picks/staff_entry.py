"""Check a pick that staff enter against the options that the customer had."""

from turns.core.contracts.base import Value
from turns.core.contracts.menus import Menus, Pick, picks_in
from turns.core.contracts.state import UNKNOWN_SLOT, Request
from turns.core.picks.answers import resolve_answer
from turns.core.picks.menus import MAX_LISTED, on_offer
from turns.core.picks.values import pick_of, positions_of, value_of
from turns.core.playbook.model import Playbook
from turns.core.playbook.slot_values import BadValue
from turns.core.reasons.values import ValueReason


def entered_pick(playbook: Playbook, request: Request | None, name: str, raw: Value, parsed: Value) -> Value:
    """From ids, or from words as a customer would put them. Raises BadValue, listing the options."""
    slot, menus = playbook.slots[name], request.menus.get(name) if request else None
    if slot.fills:
        raise BadValue(ValueReason.STAND_IN_SLOT(slot=slot.fills))
    if not request or not menus:
        raise BadValue(ValueReason.OPTIONS_NOT_LOADED())
    value = _by_ids(menus, picks_in(parsed))
    labelled = [option for option in menus[0].options if option.label == raw and not slot.for_each]
    if value is None and labelled:
        value = [pick_of(labelled[0])]
    if value is None and isinstance(raw, str):
        whole = tuple(menu.replace(listed=on_offer(menu.options), kept=()) for menu in menus)
        held = request.slots.get(name, UNKNOWN_SLOT).value
        answer = resolve_answer(
            playbook, name, whole, held, raw.replace("→", " to "), asked=not slot.for_each
        )
        value = picks_in(answer.value) if answer and answer.settled else None
    if value is None:
        offered = (f"{o.label} [{o.id}]" for menu in menus for o in menu.options[:MAX_LISTED] if o.on_offer)
        raise BadValue(ValueReason.PICK_AMBIGUOUS(options="; ".join(offered)))
    return value_of(slot, value)


def _by_ids(menus: Menus, given: list[Pick]) -> list[Pick] | None:
    """With a pick for each entry, the ids come in the order of the entries."""
    if menus[0].entry and len(given) != len(menus):
        return None
    found = []
    for index, menu in enumerate(menus):
        wanted = [pick["id"] for pick in (given[index : index + 1] if menu.entry else given)]
        for place in positions_of(wanted, [option.id for option in menu.options]):
            if place is None:
                return None
            found.append(pick_of(menu.options[place], menu.entry))
    return found
