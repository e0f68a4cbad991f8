"""Find the first step of a request that its current values do not satisfy.

Steps are never marked as done. A lookup is valid only for the arguments it was made with, and a confirmation
only for the summary it answered. So changing a value needs no special rule: an earlier step is no longer
satisfied.
"""

from collections.abc import Callable
from contextlib import suppress

from turns.core.contracts.base import digest
from turns.core.contracts.state import Request
from turns.core.contracts.statuses import StepStatus
from turns.core.engine.arguments import ArgumentError
from turns.core.engine.channel_identity import is_vouched
from turns.core.engine.context import TurnContext
from turns.core.engine.gates import UNDECIDABLE
from turns.core.engine.generated import generation_request_for
from turns.core.engine.identity import NeedsAddress, Unprovable, missing_proof
from turns.core.engine.names import Names, ResolvedValue
from turns.core.engine.needs import AtReport, AtWrite, Need, NeedsOutput, NeedsVouching, Sent, StepError
from turns.core.engine.steps.change import confirm, pass_gate, write_for
from turns.core.engine.steps.collect import collect
from turns.core.engine.steps.lookup import look_up, look_up_each
from turns.core.engine.steps.position import Position, applies
from turns.core.engine.unasked_values import changed_in_part, named_parts
from turns.core.playbook.expressions import ExpressionError
from turns.core.playbook.steps import Change, Collect, Confirm, Gate, Generate, Lookup, Report, Step
from turns.core.reasons.stops import StopReason


def locate(
    context: TurnContext, request: Request, shared: Callable[[], ResolvedValue] | None = None
) -> Position:
    position = Position(Names(context, request, shared))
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
                    look_up_each(position, step)
        elif need := _try_step(position, step):
            position.need = need
            break
    return position


def step_error_from(error: ExpressionError) -> StepError:
    return StepError("ARGUMENT_OUT_OF_RANGE" if isinstance(error, ArgumentError) else UNDECIDABLE, str(error))


def _try_step(position: Position, step: Step) -> Need | None:  # noqa: C901 (one flat case a step)
    try:
        if not applies(position.names, step):
            return None
        if _lacks_vouching(position, step):
            return NeedsVouching()
        if need := _prove_identity(position):
            return need
        match step:
            case Collect(optional=True):
                is_id = position.names.playbook.slots[step.groups[0][0]].type == "id"
                return None if is_id else named_parts(position.names, step, position.index)
            case Collect():
                return changed_in_part(position.names, step) or collect(position, step)
            case Lookup():
                return look_up_each(position, step) if step.for_each else look_up(position, step)
            case Generate():
                return _generate(position, step)
            case Gate():
                return pass_gate(position, step)
            case Confirm():
                return None if position.confirmed else confirm(position, step)
            case Change() if position.confirmed:
                return AtWrite(step, write_for(position.names, position.index, step))
            case Change():
                return StepError("UNCONFIRMED_WRITE", StopReason.UNCONFIRMED_WRITE())
            case Report():
                return AtReport(step)
    except ExpressionError as error:
        return step_error_from(error)


def _prove_identity(position: Position) -> Need | None:
    match need := missing_proof(position.names, position.index):
        case NeedsAddress():
            return collect(position, Collect(collect=(need.slot,)))
        case Unprovable():
            return StepError("IDENTITY_UNPROVABLE", need.why)
    return need


def _lacks_vouching(position: Position, step: Step) -> bool:
    """Refuse at the first step if refusal is certain, to avoid needless questions and lookups."""
    names = position.names
    later = names.playbook.plans[position.request.task][position.index :]
    guarded = [each for each in later if isinstance(each, Change) and each.identity == "vouched"]
    if not guarded or is_vouched(names.context.state, names.playbook):
        return False
    upcoming = next(each for each in later if isinstance(each, Change))
    return any(each.when is None for each in guarded) or (
        isinstance(step, Confirm | Change) and upcoming.identity == "vouched" and applies(names, upcoming)
    )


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
