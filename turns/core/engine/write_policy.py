"""The policy for a write: repeat lookups, get any approval, create the intent, report the outcome."""

from turns.core.contracts import events as e
from turns.core.contracts.actions import ReadResourceState, StartWrite
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.replies import Part, Purpose
from turns.core.contracts.state import Attempt, ResourceState, Write
from turns.core.contracts.statuses import ApprovalStatus, AttemptStatus, Lifecycle, Phase
from turns.core.engine import approval_rules, proposals, state_machine, unread
from turns.core.engine.gates import UNDECIDABLE
from turns.core.engine.idempotency import idempotency_key
from turns.core.engine.moves import Move, halt
from turns.core.engine.needs import AtWrite, StepError
from turns.core.engine.parts import receipt_for, request_part, write_phrase
from turns.core.engine.steps.position import Position
from turns.core.playbook.expressions import ExpressionError
from turns.core.playbook.steps import Change

_ENDINGS = {
    ApprovalStatus.REJECTED: (Lifecycle.REJECTED, "rejected"),
    ApprovalStatus.EXPIRED: (Lifecycle.EXPIRED, "expired"),
}


def ended_approval(position: Position) -> Move | None:
    request, approval = position.request, position.request.approval
    if approval is None or approval.status not in _ENDINGS:
        return None
    lifecycle, name = _ENDINGS[approval.status]
    votes = tuple(vote.evidence for vote in approval.votes)
    notice = write_phrase(position.names.playbook, name, request, approval.write, evidence=votes)
    closing = state_machine.close(request, lifecycle, f"APPROVAL_{approval.status.name}", approval.write.step)
    return Move([e.QueuePart(part=notice), *closing])


def before_write(position: Position, need: AtWrite) -> Move:
    request, context, write = position.request, position.names.context, need.write
    approval, look = request.approval, request.look
    if request.attempt and look and _changed_since(position, look.input):
        # The summary is unchanged, but an approval rule may read a value that it leaves out.
        return Move(
            [e.WithdrawIntent(scope=request.scope, key=request.attempt.key, reason="DETAILS_CHANGED")]
        )
    if request.attempt or (approval and approval.status is ApprovalStatus.PENDING):
        return Move()
    if unread.blocks_write(context.state, request):
        return Move()
    if look is None or (look.input, look.resource) != (context.input, write.resource):
        return read_resource_state(position, write.resource, write.tool, "ABOUT_TO_WRITE")
    if approval_rules.was_rejected(request, write, look):
        notice = write_phrase(context.playbook, "already_rejected", request, write)
        closing = state_machine.close(request, Lifecycle.REJECTED, "ALREADY_REJECTED", position.index)
        return Move([e.QueuePart(part=notice), *closing])
    required = approval_rules.review(position, need, look)
    verdict = required.verdict
    if verdict.reason == UNDECIDABLE:
        move = halt(position, StepError(UNDECIDABLE, verdict.error))
    elif approval_rules.is_covered(approval, required, look):
        move = _create_intent(position, write, look)
    else:
        move = proposals.propose(position, write, required)
    move.verdict = verdict
    return move


def read_resource_state(position: Position, resource: str, tool: str, reason: str) -> Move:
    request, version = position.request, position.names.context.state.version
    action = ReadResourceState(
        base_version=version, reason=reason, scope=request.scope, resource=resource, tool=tool
    )
    return Move(state_machine.advance(request, position.index, Phase.CHECKING), action)


def after_write(position: Position, step: Change) -> Move:
    request, attempt = position.request, position.request.attempt
    assert attempt
    if attempt.outcome is None:
        return Move()
    if attempt.status is AttemptStatus.FAILURE:
        notice = _outcome(
            position, attempt, Purpose.NOT_DONE, step.failure, "failed", evidence=(attempt.outcome,)
        )
        closing = state_machine.close(
            request, Lifecycle.FAILED, "WRITE_FAILED", position.index, attempt.outcome
        )
        return Move([e.QueuePart(part=notice), *closing])
    receipt = receipt_for(position.names.playbook, request, attempt, attempt.outcome)
    notice = _outcome(position, attempt, Purpose.SUCCESS, step.success, "went_through", receipt=receipt)
    if position.index == len(request.steps) - 1:
        return Move(
            [
                e.QueuePart(part=notice),
                *state_machine.close(request, Lifecycle.COMPLETED, "COMPLETED", position.index),
            ]
        )
    return Move([e.QueuePart(part=notice), e.PassStep(scope=request.scope, step=position.index)])


def _changed_since(position: Position, input_number: int) -> bool:
    names = position.names
    given = (names.get(name) for name in (*names.playbook.slots, *names.playbook.permissions))
    return any(input_number_of(evidence) > input_number for known in given for evidence in known.evidence)


def _outcome(
    position: Position,
    attempt: Attempt,
    purpose: Purpose,
    wording: tuple[str, ...] | None,
    standard: str,
    **rest: object,
) -> Part:
    """The step's wording, or the standard phrase if the response lacks a value that it needs."""
    if wording:
        try:
            return request_part(
                position.names, purpose, f"WRITE_{attempt.status.name}", wording, gates=attempt.gates, **rest
            )
        except ExpressionError:
            pass
    return write_phrase(
        position.names.playbook, standard, position.request, attempt.write, gates=attempt.gates, **rest
    )


def _create_intent(position: Position, write: Write, look: ResourceState) -> Move:
    request, approval = position.request, position.request.approval
    assert request.confirmation
    attempt = Attempt(
        key=idempotency_key(position.names.context.state, write),
        write=write,
        revision=look.revision,
        confirmation=request.confirmation.evidence,
        approval=approval.id if approval else None,
        votes=tuple(vote.evidence for vote in approval.votes) if approval else (),
        gates=position.gates,
    )
    action = StartWrite(
        base_version=position.names.context.state.version,
        reason="APPROVED" if approval else "CONFIRMED",
        scope=request.scope,
        key=attempt.key,
        tool=write.tool,
        arguments=write.values,
    )
    return Move(
        [
            e.CreateIntent(scope=request.scope, attempt=attempt),
            *state_machine.advance(request, position.index, Phase.EXECUTING),
        ],
        action,
    )
