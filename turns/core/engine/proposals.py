"""Propose an approval for a write, and record votes on it."""

from turns.core.contracts import events as e
from turns.core.contracts.actions import AwaitApproval
from turns.core.contracts.base import digest
from turns.core.contracts.state import Approval, Request, Vote, Write
from turns.core.contracts.statuses import ApprovalStatus, Phase
from turns.core.engine import state_machine
from turns.core.engine.approval_rules import Review, may_cast
from turns.core.engine.idempotency import approval_id
from turns.core.engine.moves import Move
from turns.core.engine.steps.position import Position


def propose(position: Position, write: Write, required: Review) -> Move:
    request, scope = position.request, position.request.scope
    approval = _approval(position, write, required)
    events: list[e.Event] = []
    if earlier := request.approval:
        events.append(
            e.EndApproval(
                scope=scope, approval=earlier.id, status=ApprovalStatus.SUPERSEDED, reason="RISK_CHANGED"
            )
        )
    events.append(e.Propose(scope=scope, approval=approval))
    if vote := _editors_vote(position, approval, required):
        events += cast(request, approval, vote)
        if approval.needed == 1:
            return Move(events)
    action = AwaitApproval(
        base_version=position.names.context.state.version,
        reason=approval.rule,
        scope=scope,
        approval=approval.id,
        tool=write.tool,
        arguments=write.values,
    )
    return Move([*events, *state_machine.advance(request, position.index, Phase.AWAITING_APPROVAL)], action)


def cast(request: Request, approval: Approval, vote: Vote) -> list[e.Event]:
    """Record a vote. One rejection, or the last required approval, ends the approval."""
    events: list[e.Event] = [e.CastVote(scope=request.scope, approval=approval.id, vote=vote)]
    if not vote.approve or len(approval.votes) + 1 >= approval.needed:
        status = ApprovalStatus.APPROVED if vote.approve else ApprovalStatus.REJECTED
        events.append(
            e.EndApproval(scope=request.scope, approval=approval.id, status=status, reason="DECIDED")
        )
    return events


def _approval(position: Position, write: Write, required: Review) -> Approval:
    request, names, playbook = position.request, position.names, position.names.playbook
    (code, rule), now, hours = required.rules[0], names.context.now, playbook.working_hours
    correctors = [names.slot(slot).corrected_by for slot in playbook.task_slots[request.task]]
    correctors += [permission.corrected_by for permission in names.context.state.permissions.values()]
    earlier = request.approval.id if request.approval else request.amendment and request.amendment.approval
    return Approval(
        id=approval_id(position.names.context.state, write),
        write=write,
        basis=required.basis,
        rule=code,
        why=rule.why,
        needed=required.needed,
        supervisors_only=required.supervisors_only,
        holds=required.holds,
        unverified=required.unverified,
        expires_at=hours.after(now, required.expires, playbook.timezone) if hours else now + required.expires,
        barred=tuple(sorted({person for person in (*correctors, *request.shaped_by) if person})),
        replaces=earlier,
    )


def _editors_vote(position: Position, approval: Approval, required: Review) -> Vote | None:
    """Lowering the amount counts as the editor's vote, if the write and resource are unchanged since."""
    amendment, look = position.request.amendment, position.request.look
    if amendment is None or amendment.vote is None or look is None:
        return None
    vote = amendment.vote
    unchanged = (amendment.write, amendment.revision) == (digest(approval.write.values), look.revision)
    entitled = vote.by.id not in approval.barred and may_cast(vote, required, approval.write, look)
    return vote if unchanged and entitled and position.names.context.now < amendment.until else None
