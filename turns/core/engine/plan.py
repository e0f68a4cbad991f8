"""Find the first step of a request that its current values do not satisfy.

Steps are never marked as done. A lookup is valid only for the arguments it was made with, and a confirmation
only for the summary it answered. So changing a value needs no special rule: an earlier step is no longer
satisfied.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from turns.core.contracts import events as e
from turns.core.contracts.actions import GateVerdict
from turns.core.contracts.base import Value, digest
from turns.core.contracts.replies import FactSource, Purpose
from turns.core.contracts.state import Argument, Customer, ObservationRef, Request, Write, entry_key
from turns.core.contracts.statuses import AttemptStatus, SlotStatus, StepStatus
from turns.core.engine.arguments import ArgumentError, arguments_for
from turns.core.engine.channel_identity import is_vouched
from turns.core.engine.choices import choices_for, yes_and_no
from turns.core.engine.context import TurnContext
from turns.core.engine.facts import snapshot
from turns.core.engine.gates import UNDECIDABLE, evaluate_gate
from turns.core.engine.generated import generation_request_for
from turns.core.engine.identity import NeedsAddress, Unprovable, missing_proof
from turns.core.engine.names import EACH, EARLIER_WRITES, Names, ResolvedValue
from turns.core.engine.needs import (
    AtReport,
    AtWrite,
    Blocked,
    Declined,
    Finished,
    Need,
    NeedsConfirmation,
    NeedsLookup,
    NeedsOutput,
    NeedsResourceState,
    NeedsValue,
    NeedsVouching,
    NotFound,
    Sent,
    StepError,
)
from turns.core.engine.parts import request_part
from turns.core.engine.picker import Bookkeeping, Picker
from turns.core.engine.unasked_values import changed_in_part, named_parts
from turns.core.playbook.expressions import ExpressionError, compile_expression
from turns.core.playbook.placeholders import PLACEHOLDER
from turns.core.playbook.records import Entry, first_gap, is_complete
from turns.core.playbook.slot_values import show_value
from turns.core.playbook.steps import (
    Change,
    Collect,
    Confirm,
    Gate,
    Generate,
    Lookup,
    Report,
    Step,
)
from turns.core.reasons.lint import LintReason
from turns.core.reasons.stops import StopReason

MAX_LOOKUPS = 20  # of one step with `for_each`


@dataclass
class Position:
    names: Names
    index: int = 0
    need: Need = field(default_factory=Finished)
    verdicts: list[GateVerdict] = field(default_factory=list)
    confirmed: bool = False

    @property
    def request(self) -> Request:
        return self.names.request

    @property
    def gates(self) -> tuple[str, ...]:
        return tuple(
            result.code for verdict in self.verdicts for result in verdict.conditions if result.holds
        )


def locate(context: TurnContext, request: Request) -> Position:
    position = Position(Names(context, request))
    sent = request.attempt.write.step if request.attempt and request.attempt.started else None
    end = request.call.last + 1 if request.call else None
    for index, step in enumerate(context.playbook.plans[request.task][:end]):
        position.index = index
        if index == sent:
            assert isinstance(step, Change)
            position.names.bind(index)
            position.need = Sent(step)
            break
        if index < request.floor or sent is not None:
            position.names.bind(index)
            if isinstance(step, Lookup) and step.for_each:
                with suppress(ExpressionError):  # it was skipped
                    _look_up_each(position, step)
        elif need := _try_step(position, step):
            position.need = need
            break
    return position


def step_error_from(error: ExpressionError) -> StepError:
    return StepError("ARGUMENT_OUT_OF_RANGE" if isinstance(error, ArgumentError) else UNDECIDABLE, str(error))


def _try_step(position: Position, step: Step) -> Need | None:  # noqa: C901 (one flat case a step)
    try:
        if not _applies(position.names, step):
            return None
        if _lacks_vouching(position, step):
            return NeedsVouching()
        if need := _prove_identity(position):
            return need
        match step:
            case Collect(optional=True):
                return named_parts(position.names, step, position.index)
            case Collect():
                return changed_in_part(position.names, step) or _collect(position, step)
            case Lookup():
                return _look_up_each(position, step) if step.for_each else _look_up(position, step)
            case Generate():
                return _generate(position, step)
            case Gate():
                return _pass_gate(position, step)
            case Confirm():
                return None if position.confirmed else _confirm(position, step)
            case Change() if position.confirmed:
                return AtWrite(step, _write(position.names, position.index, step))
            case Change():
                return StepError("UNCONFIRMED_WRITE", StopReason.UNCONFIRMED_WRITE())
            case Report():
                return AtReport(step)
    except ExpressionError as error:
        return step_error_from(error)


def _prove_identity(position: Position) -> Need | None:
    match need := missing_proof(position.names, position.index):
        case NeedsAddress():
            return _collect(position, Collect(collect=(need.slot,)))
        case Unprovable():
            return StepError("IDENTITY_UNPROVABLE", need.why)
    return need


def _applies(names: Names, step: Step) -> bool:
    return step.when is None or names.holds(step.when)


def _lacks_vouching(position: Position, step: Step) -> bool:
    """Refuse at the first step if refusal is certain, to avoid needless questions and lookups."""
    names = position.names
    later = names.playbook.plans[position.request.task][position.index :]
    guarded = [each for each in later if isinstance(each, Change) and each.identity == "vouched"]
    if not guarded or is_vouched(names.context.state, names.playbook):
        return False
    upcoming = next(each for each in later if isinstance(each, Change))
    return any(each.when is None for each in guarded) or (
        isinstance(step, Confirm | Change) and upcoming.identity == "vouched" and _applies(names, upcoming)
    )


def _collect(position: Position, step: Collect) -> Need | None:
    names, playbook = position.names, position.names.playbook

    def declined(name: str) -> bool:
        return name in playbook.slots and names.slot(name).status is SlotStatus.DECLINED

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

    unmet = [group for group in step.groups if all(map(missing, group))]
    # Someone who has just declined one way is offered the other at once.
    group = next((group for group in unmet if any(map(declined, group))), unmet[0] if unmet else ())
    name = next((name for name in group if not declined(name) and not is_skipped(name)), None)
    pickers = {each.name: each for each in _pickers(position, step, unmet, group) if not declined(each.name)}
    for picker in pickers.values():
        if need := picker.need(asking=picker.name == name):
            return need
    if name is None:
        return Declined(group) if unmet else None
    phrasings = step.ask.get(name) or (playbook.slots.get(name) or playbook.permissions[name]).ask
    assert phrasings
    if name in playbook.slots and (gap := first_gap(slot := playbook.slots[name], names.slot(name).value)):
        phrasings, names = slot.fields[gap[1]].ask, _with_entry(names, name, gap[0])
    if name in pickers:
        return NeedsValue(name, pickers[name].question(phrasings, position.gates))
    question = request_part(
        names, Purpose.ASK, "VALUE_MISSING", phrasings, subject=name, gates=position.gates
    )
    return NeedsValue(name, question.replace(choices=choices_for(playbook, name)))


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


def _look_up(position: Position, step: Lookup) -> Need | None:
    names = position.names
    if names.customer_of(step):
        names.bind(position.index)
        return None
    given = arguments_for(names, step.read, step)
    reading = position.request.readings.get(position.index)
    if need := _lookup_need(step, {name: known.value for name, known in given.items()}, reading):
        return need
    assert reading
    names.bind(position.index)
    if step.identifies and not names.context.state.identified:
        roots = {root for known in given.values() for root in known.roots}
        if slots := tuple(name for name in names.playbook.identity if name in roots):
            result = names.context.observations[reading.evidence].result
            customer = Customer(slots=slots, tool=step.read, result=result, evidence=reading.evidence)
            return Bookkeeping([e.Identify(customer=customer)])
    return None


def _look_up_each(position: Position, step: Lookup) -> Need | None:
    names, request, index = position.names, position.request, position.index
    entries = names.records(step.for_each or "")
    if len(entries) > MAX_LOOKUPS:
        raise ExpressionError(StopReason.TOO_MANY_LOOKUPS(source=step.for_each, limit=MAX_LOOKUPS))
    found = []
    for entry in entries:
        given = arguments_for(names.given(EACH, entry), step.read, step)
        arguments = {name: known.value for name, known in given.items()}
        reading = request.readings.get(entry_key(index, digest(arguments)))
        if need := _lookup_need(step, arguments, reading):
            return (
                need
                if index in request.repeated
                else Bookkeeping([e.RepeatLookup(scope=request.scope, step=index)])
            )
        assert reading
        found.append(reading.evidence)
    if step.result:
        results = [names.context.observations[evidence].result for evidence in found]
        evidence = tuple(dict.fromkeys(found)) or names.evaluate(step.for_each or "").evidence
        names.define(step.result, ResolvedValue(results, FactSource.OBSERVATION, evidence=evidence))
    return None


def _lookup_need(step: Lookup, arguments: dict[str, Value], reading: ObservationRef | None) -> Need | None:
    if reading is None or reading.arguments != digest(arguments) or reading.status is AttemptStatus.UNKNOWN:
        return NeedsLookup(step, arguments, reading)
    return NotFound(step, reading.evidence) if reading.status is AttemptStatus.FAILURE else None


def _generate(position: Position, step: Generate) -> Need | None:
    generation_request = generation_request_for(position.names, step)
    output = position.request.outputs.get(position.index)
    if output is None or output.material != digest(generation_request.material):
        return NeedsOutput(step, generation_request)
    if output.values is None:
        assert output.problem
        status = StepStatus.OFF_TOPIC if output.problem == "OFF_TOPIC" else StepStatus.FAILED
        return StepError(output.problem, StopReason.NO_USABLE_OUTPUT(name=step.result), status)
    position.names.bind(position.index)
    return None


def _pass_gate(position: Position, step: Gate) -> Need | None:
    if need := _lacks_resource_state(position, step):
        return need
    verdict = evaluate_gate(position.names, position.index, step)
    position.verdicts.append(verdict)
    if verdict.verdict == "PASS":
        return None
    if verdict.reason == UNDECIDABLE:
        return StepError(UNDECIDABLE, next(result.error for result in verdict.conditions if result.error))
    return Blocked(verdict.reason, step.gate[verdict.reason])


def _lacks_resource_state(position: Position, step: Gate) -> Need | None:
    """It is read again before the write, and the gate is then judged again."""
    names, look = position.names, position.request.look
    read = (name for condition in step.gate.values() for name in compile_expression(condition.require).names)
    if EARLIER_WRITES not in read or names.playbook.defines(EARLIER_WRITES):
        return None
    if (upcoming := _next_write(position)) is None:
        raise ExpressionError(LintReason.EARLIER_WRITES_MISPLACED())
    resource = _resource(names, upcoming[1])
    return None if look and look.resource == resource else NeedsResourceState(resource, upcoming[1].write)


def _next_write(position: Position) -> tuple[int, Change] | None:
    names = position.names
    later = list(enumerate(names.playbook.plans[position.request.task]))[position.index :]
    return next(((i, s) for i, s in later if isinstance(s, Change) and _applies(names, s)), None)


def _resource(names: Names, step: Change) -> str:
    """Two playbooks that change the same thing through one connection share its lock."""
    values = {fact.key: str(fact.value) for fact in snapshot(names, step.resource)}
    connection = names.playbook.tools[step.write].connection
    return f"{connection}: {PLACEHOLDER.sub(lambda match: values[match[1]], step.resource)}"


def _confirm(position: Position, step: Confirm) -> Need | None:
    names = position.names
    if (upcoming := _next_write(position)) is None:
        return None
    write = _write(names, *upcoming)
    question = request_part(names, Purpose.CONFIRM, "CONFIRMATION_NEEDED", step.confirm, gates=position.gates)
    question = question.replace(choices=yes_and_no(names.playbook))
    said = {fact.key: fact.value for fact in question.facts}
    basis = digest(position.index, said, write.step, write.values, write.amount)
    confirmation = position.request.confirmation
    position.confirmed = confirmation is not None and confirmation.basis == basis
    return None if position.confirmed else NeedsConfirmation(basis, question, write)


def _write(names: Names, index: int, step: Change) -> Write:
    playbook = names.playbook
    arguments = arguments_for(names, step.write, step)
    facts = snapshot(names, step.what)
    shown = {fact.key: fact.display for fact in facts}
    roots = {root for known in arguments.values() for root in known.roots}
    return Write(
        step=index,
        tool=step.write,
        arguments={
            name: Argument(value=known.value, evidence=known.evidence) for name, known in arguments.items()
        },
        resource=_resource(names, step),
        what=PLACEHOLDER.sub(lambda match: shown[match[1]], step.what),
        facts=facts,
        amount=names.evaluate(step.amount, "money").value if step.amount else None,
        uses=tuple(
            sorted(
                root
                for root in roots
                if root not in playbook.slots or playbook.slots[root].scope == "conversation"
            )
        ),
    )
