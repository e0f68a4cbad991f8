"""Which lookups a step still has to make."""

from turns.core.contracts import events as e
from turns.core.contracts.base import Value, digest
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.replies import FactSource, Purpose
from turns.core.contracts.state import Customer, ObservationRef, entry_key
from turns.core.contracts.statuses import AttemptStatus
from turns.core.engine.arguments import arguments_for
from turns.core.engine.names import ResolvedValue
from turns.core.engine.needs import Need, NeedsLookup, NotFound
from turns.core.engine.picker import Bookkeeping
from turns.core.engine.steps.position import Position
from turns.core.playbook.built_in_names import EACH
from turns.core.playbook.expressions import ExpressionError
from turns.core.playbook.steps import Lookup
from turns.core.reasons.stops import StopReason

MAX_LOOKUPS = 20  # of one step with `for_each`


def look_up(position: Position, step: Lookup) -> Need | None:
    names = position.names
    if names.customer_of(step):
        names.bind(position.index)
        return None
    given = arguments_for(names, step.read, step)
    reading = position.request.readings.get(position.index)
    arguments = {name: known.value for name, known in given.items()}
    if need := _lookup_need(step, arguments, reading):
        return need
    assert reading
    if step.reread and _predates_a_write(position, reading):
        return NeedsLookup(step, arguments, reading)
    names.bind(position.index)
    if step.identifies and not names.context.state.identified:
        roots = {root for known in given.values() for root in known.roots}
        if slots := tuple(name for name in names.playbook.identity if name in roots):
            result = names.context.observations[reading.evidence].result
            customer = Customer(slots=slots, tool=step.read, result=result, evidence=reading.evidence)
            return Bookkeeping([e.Identify(customer=customer)])
    return None


def look_up_each(position: Position, step: Lookup) -> Need | None:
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


def _predates_a_write(position: Position, reading: ObservationRef) -> bool:
    """Another request has just changed something, which may leave this one nothing to ask about."""
    context, request = position.names.context, position.request
    if request.confirmation or request.attempt or request.call:
        return False
    is_written = any(
        each.purpose is Purpose.SUCCESS and each.scope != request.scope for each in context.state.owed
    )
    return is_written and input_number_of(reading.evidence) < context.input


def _lookup_need(step: Lookup, arguments: dict[str, Value], reading: ObservationRef | None) -> Need | None:
    if reading is None or reading.arguments != digest(arguments) or reading.status is AttemptStatus.UNKNOWN:
        return NeedsLookup(step, arguments, reading)
    return NotFound(step, reading.evidence) if reading.status is AttemptStatus.FAILURE else None
