"""Whether a write must wait for people, and the approval that it then waits for."""

from turns.contracts import events as e
from turns.contracts.actions import AwaitApproval, GateVerdict
from turns.contracts.base import digest
from turns.contracts.state import Approval, Request, Vote, Write
from turns.contracts.vocabulary import ApprovalStatus, Phase
from turns.engine import machine
from turns.engine.gates import judge_risk
from turns.engine.moves import Move
from turns.engine.plan import AtWrite, Position
from turns.playbook.steps import ApprovalRule

APPROVE_EVERYTHING = "APPROVE_EVERYTHING"
REJECTED_BEFORE = "REJECTED_BEFORE"
_OWN_RULES = {
    APPROVE_EVERYTHING: ApprovalRule(when="true", why="Every use of this tool is reviewed for now."),
    REJECTED_BEFORE: ApprovalRule(when="true", why="This was rejected once, and is being tried again."),
}


def judge(position: Position, need: AtWrite, cautious: bool) -> GateVerdict:
    verdict = judge_risk(position.names, position.index, need.step)
    own = REJECTED_BEFORE if position.request.rejected_before else APPROVE_EVERYTHING if cautious else None
    if own and verdict.verdict == "PASS":
        return verdict.replace(verdict="BLOCK", reason=own, blockers=(own,))
    return verdict


def is_covered(approval: Approval | None, write: Write, verdict: GateVerdict) -> bool:
    return verdict.verdict == "PASS" or (approval is not None and approval.basis == _basis(write, verdict))


def new_id(position: Position, prefix: str, write: Write) -> str:
    # The arguments count too: after a restore from backup the counter repeats, and a key must not.
    state = position.names.situation.state
    return f"{prefix}_{digest(state.conversation, state.proposed, write.tool, write.values)[:24]}"


def propose(position: Position, need: AtWrite, verdict: GateVerdict) -> Move:
    request, scope = position.request, position.request.scope
    approval = _approval(position, need, verdict)
    events: list[e.Event] = []
    if earlier := request.approval:
        events.append(
            e.EndApproval(
                scope=scope, approval=earlier.id, status=ApprovalStatus.SUPERSEDED, reason="RISK_CHANGED"
            )
        )
    events.append(e.Propose(scope=scope, approval=approval))
    if vote := _editors_vote(position, approval):
        events += cast(request, approval, vote)
        if approval.needed == 1:
            return Move(events)
    action = AwaitApproval(
        base_version=position.names.situation.state.version,
        reason=verdict.reason,
        scope=scope,
        approval=approval.id,
        tool=need.write.tool,
        arguments=need.write.values,
    )
    return Move([*events, *machine.advance(request, position.index, Phase.AWAITING_APPROVAL)], action)


def cast(request: Request, approval: Approval, vote: Vote) -> list[e.Event]:
    """One no ends an approval; so does the last yes that it needs."""
    events: list[e.Event] = [e.CastVote(scope=request.scope, approval=approval.id, vote=vote)]
    if not vote.approve or len(approval.votes) + 1 >= approval.needed:
        status = ApprovalStatus.APPROVED if vote.approve else ApprovalStatus.REJECTED
        events.append(
            e.EndApproval(scope=request.scope, approval=approval.id, status=status, reason="DECIDED")
        )
    return events


def _basis(write: Write, verdict: GateVerdict) -> str:
    saw = [result.saw for result in verdict.conditions if result.holds]
    return digest(write.tool, write.values, write.amount, verdict.reason, saw)


def _approval(position: Position, need: AtWrite, verdict: GateVerdict) -> Approval:
    request, names, playbook = position.request, position.names, position.names.playbook
    by_code = _OWN_RULES | need.step.approval
    rules = [by_code[code] for code in verdict.blockers]
    rule, now, hours = by_code[verdict.reason], names.situation.now, playbook.working_hours
    correctors = [names.slot(slot).corrected_by for slot in playbook.task_slots[request.task]]
    correctors += [permission.corrected_by for permission in names.situation.state.permissions.values()]
    earlier = request.approval.id if request.approval else request.amendment and request.amendment.approval
    return Approval(
        id=new_id(position, "apr", need.write),
        write=need.write,
        basis=_basis(need.write, verdict),
        rule=verdict.reason,
        why=rule.why,
        needed=rule.approvers,
        supervisors_only=any(each.role == "supervisor" for each in rules),
        expires_at=hours.after(now, rule.expires, playbook.timezone) if hours else now + rule.expires,
        barred=tuple(sorted({person for person in (*correctors, *request.shaped_by) if person})),
        replaces=earlier,
    )


def _editors_vote(position: Position, approval: Approval) -> Vote | None:
    """Whoever lowered the amount has approved that very write, as things stood when they did."""
    amendment, look = position.request.amendment, position.request.look
    if amendment is None or amendment.vote is None or look is None:
        return None
    by = amendment.vote.by
    unchanged = (amendment.write, amendment.revision) == (digest(approval.write.values), look.revision)
    entitled = by.id not in approval.barred and (by.supervises or not approval.supervisors_only)
    return (
        amendment.vote if unchanged and entitled and position.names.situation.now < amendment.until else None
    )
