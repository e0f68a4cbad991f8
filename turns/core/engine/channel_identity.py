"""An identity that the channel vouches for. Nothing that the customer types can replace it."""

from collections.abc import Mapping
from datetime import date

from turns.core.contracts import events as e
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Evidence, InputEvidence
from turns.core.contracts.inputs import Identification, Refusal
from turns.core.contracts.state import UNKNOWN_SLOT, State
from turns.core.playbook.expressions import compile_expression
from turns.core.playbook.model import Playbook
from turns.core.playbook.slot_values import BadValue, parse_value
from turns.core.playbook.steps import Lookup
from turns.core.reasons.general import GeneralReason
from turns.core.reasons.inputs import InputReason


def identity_values(
    playbook: Playbook, given: Mapping[str, Value], today: date
) -> dict[str, Value] | Refusal:
    """The values in canonical form, or why they cannot identify a customer of this playbook."""
    names = [name for name in playbook.identity if playbook.slots[name].scope == "conversation"]
    if not names:
        return _invalid(InputReason.NO_IDENTITY_SLOT(name=playbook.name))
    if not given or any(name not in names for name in given):
        return _invalid(InputReason.IDENTITY_EMPTY(slots=", ".join(names)))
    values = {}
    for name, value in given.items():
        try:
            values[name] = parse_value(playbook.slots[name], value, playbook, today)
        except BadValue as bad:
            return _invalid(GeneralReason.ABOUT(subject=name, why=bad))
    # The customer cannot supply missing values, because typed values are ignored once vouched.
    ways = _ways_to_identify(playbook, names)
    if ways and not any(set(way) <= set(values) for way in ways):
        wanted = ", or ".join(" and ".join(way) for way in ways)
        return _invalid(InputReason.IDENTITY_INCOMPLETE(slots=wanted))
    return values


def vouch(
    state: State, playbook: Playbook, identity: Identification, today: date, evidence: str
) -> tuple[list[e.Event], list[Evidence]] | Refusal:
    values = identity_values(playbook, identity.values, today)
    if isinstance(values, Refusal):
        return values
    if current := {name: slot.value for name, slot in state.slots.items() if slot.vouched}:
        if current == values:
            return [], []
        return Refusal(code="ANOTHER_IDENTITY", why=InputReason.ANOTHER_IDENTITY())
    # Clear typed values, which may identify someone else.
    typed = [name for name in playbook.identity if name in state.slots and name not in values]
    events: list[e.Event] = [
        e.Vouch(slot=name, value=values.get(name), evidence=evidence) for name in (*values, *typed)
    ]
    return events, [InputEvidence(kind="identification", id=evidence)]


def is_locked_by_channel(state: State, playbook: Playbook, slot: str) -> bool:
    """Whether a vouched identity prevents the customer from changing this slot."""
    return slot in playbook.identity and any(held.vouched for held in state.slots.values())


def is_vouched(state: State, playbook: Playbook) -> bool:
    slots = (state.slots.get(name, UNKNOWN_SLOT) for name in playbook.identity)
    known = [slot for slot in slots if slot.value is not None]
    return bool(known) and all(slot.vouched for slot in known)


def _ways_to_identify(playbook: Playbook, names: list[str]) -> list[tuple[str, ...]]:
    """For each identifying lookup, which of these slots it requires."""
    ways = []
    for step in (step for plan in playbook.plans.values() for step in plan):
        if isinstance(step, Lookup) and step.identifies:
            arguments = playbook.tools[step.read].arguments
            sources = (step.given.get(name, name) for name, each in arguments.items() if not each.optional)
            used = {name for source in sources for name in compile_expression(source).names}
            ways.append(tuple(name for name in names if name in used))
    return list(dict.fromkeys(ways))


def _invalid(why: str) -> Refusal:
    return Refusal(code="INVALID_IDENTITY", why=why)
