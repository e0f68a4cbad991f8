"""Whether a step must wait until the customer has proven who they are.

No lookup runs in a turn before that, so no reply can depend on whether an account exists.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from turns.core.contracts.base import Value
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.identity import AccountLookup
from turns.core.contracts.state import UNKNOWN_SLOT, State
from turns.core.engine.arguments import arguments_for
from turns.core.engine.channel_identity import is_vouched
from turns.core.engine.names import Names
from turns.core.engine.record_address import can_hold_address, email_slot
from turns.core.playbook.expressions import ExpressionError, compile_expression
from turns.core.playbook.model import Playbook
from turns.core.playbook.steps import Call, Change, Confirm, Gate, Lookup, Step, tool_of


@dataclass(frozen=True)
class NeedsCode:
    claim: dict[str, Value]
    lookup: AccountLookup | None


@dataclass(frozen=True)
class NeedsAddress:
    slot: str


@dataclass(frozen=True)
class Unprovable:
    why: str


def needs_proof(playbook: Playbook) -> bool:
    """A playbook that looks nothing up, such as one that takes leads, has no records to protect."""
    steps = (step for plan in playbook.plans.values() for step in plan)
    return bool(playbook.identity) and any(isinstance(step, Lookup) for step in steps)


def is_proven(state: State, slot: str) -> bool:
    """Whether the channel or a one-time code verified this conversation slot's current value."""
    held = state.slots.get(slot, UNKNOWN_SLOT)
    claim = state.proof.claim if state.proof else {}
    return held.vouched or (held.value is not None and claim.get(slot) == held.value)


def missing_proof(names: Names, index: int) -> NeedsCode | NeedsAddress | Unprovable | None:
    context, playbook = names.context, names.playbook
    if (
        context.identity_check == "trust"
        or not needs_proof(playbook)
        or is_vouched(context.state, playbook)
        or _is_already_submitted(names)
        or is_public(playbook, names.request.task)
    ):
        return None
    steps = playbook.plans[names.request.task]
    used = _identity_slots_used(names, expressions_read(playbook, steps, index))
    if not (used or isinstance(steps[index], Lookup) or names.request.readings):
        return None
    proof = context.state.proof
    if proof and all(
        name in playbook.slots and names.slot(name).value == value for name, value in proof.claim.items()
    ):
        unproven = [name for name in used if name not in proof.claim]
        return Unprovable(f"the code did not prove {', '.join(unproven)}") if unproven else None
    lookups = (step for step in steps[: index + 1] if isinstance(step, Lookup))
    return _claim(names, next((s for s in lookups if s.when is None or names.holds(s.when)), None))


def _claim(names: Names, step: Lookup | None) -> NeedsCode | NeedsAddress | Unprovable:
    playbook, lookup = names.playbook, None
    if step and not step.for_each:
        lookup = AccountLookup(
            tool=step.read,
            arguments={name: known.value for name, known in arguments_for(names, step.read, step).items()},
            result=step.result,
            slots=_identity_slots_used(names, _arguments(playbook, step)),
        )
    email = email_slot(playbook)
    slots = lookup.slots if lookup else ()
    if lookup and slots and email not in slots and not can_hold_address(playbook, lookup):
        return Unprovable(f"{lookup.tool} keeps no e-mail address to send a code to")
    if email and names.slot(email).value is not None:
        slots = (*slots, email)
    if slots:
        return NeedsCode({name: names.slot(name).value for name in slots}, lookup)
    if email and playbook.slots[email].scope == "conversation" and names.slot(email) == UNKNOWN_SLOT:
        return NeedsAddress(email)
    return Unprovable("nothing that the customer has given leads to an e-mail address")


def is_public(playbook: Playbook, task: str) -> bool:
    """Whether the task calls only tools that show no customer's records."""
    calls = [step for step in playbook.plans[task] if isinstance(step, Call)]
    return bool(calls) and all(
        isinstance(step, Lookup) and playbook.tools[step.read].public for step in calls
    )


def _is_already_submitted(names: Names) -> bool:
    """An approval or intent from before codes were required may continue if nothing in it changes."""
    request = names.request
    if request.confirmation is None or not (request.approval or request.attempt):
        return False
    slots = (*names.context.state.slots.values(), *request.slots.values())
    said = [item for slot in slots for item in slot.evidence]
    said += [*request.shorthand.values(), *(each.evidence for each in request.descriptions)]
    return max(map(input_number_of, said), default=0) <= input_number_of(request.confirmation.evidence)


def expressions_read(playbook: Playbook, steps: tuple[Step, ...], index: int) -> list[str]:
    match step := steps[index]:
        case Gate():
            return [condition.require for condition in step.gate.values()]
        case Call():
            return _arguments(playbook, step)
        case Confirm():  # so that the code is asked for before the yes
            write = next((each for each in steps[index:] if isinstance(each, Change)), None)
            return _arguments(playbook, write) if write else []
    return []


def _arguments(playbook: Playbook, step: Call) -> list[str]:
    return list(step.sources(playbook.tools[tool_of(step)]).values())


def _identity_slots_used(names: Names, expressions: Iterable[str]) -> tuple[str, ...]:
    """The identity slots that these expressions read, directly or through facts."""
    roots: set[str] = set()
    for name in {name for source in expressions for name in compile_expression(source).names}:
        with suppress(ExpressionError):  # the step itself reports it
            roots |= names.get(name).roots
    return tuple(
        name for name in names.playbook.identity if name in roots and names.slot(name).value is not None
    )
