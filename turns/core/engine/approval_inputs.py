"""What an approver can do with a pending approval: vote, take a vote back, edit it, or ask the customer."""

from decimal import Decimal

from turns.core.contracts import events as e
from turns.core.contracts.base import Value, digest
from turns.core.contracts.evidence import InputEvidence
from turns.core.contracts.inputs import Change, Decision, Edit, Operator, OperatorReply, Refusal, WithdrawVote
from turns.core.contracts.state import Amendment, Approval, Request, Vote, Write
from turns.core.contracts.statuses import ApprovalStatus
from turns.core.engine import needs, plan, proposals, state_machine, unread
from turns.core.engine.approval_rules import is_over_limit
from turns.core.engine.context import TurnContext
from turns.core.engine.corrections import typed_changes
from turns.core.engine.moves import InputEvents, refuse
from turns.core.engine.parts import phrase
from turns.core.engine.voters import voter_obstacle
from turns.core.playbook import steps
from turns.core.reasons.inputs import InputReason


def approver_events(
    context: TurnContext, act: Decision | WithdrawVote | Edit | OperatorReply, evidence: str
) -> InputEvents:
    request = next((r for r in context.state.requests if r.approval and r.approval.id == act.approval), None)
    approval = request.approval if request else None
    if request is None or approval is None or approval.status is not ApprovalStatus.PENDING:
        return refuse("NOT_PENDING", InputReason.NOT_PENDING())
    if isinstance(act, OperatorReply):
        return InputEvents([e.AskCustomer(scope=request.scope, input=context.input)])
    if isinstance(act, WithdrawVote):
        own = next((vote for vote in approval.votes if vote.by.id == act.by.id), None)
        if own is None:
            return refuse("NOT_VOTED", InputReason.NOT_VOTED())
        return InputEvents([e.RemoveVote(scope=request.scope, approval=approval.id, vote=own)])
    obstacle = voter_obstacle(approval, act.by.id, act.by.supervises)
    if obstacle == "supervisors_only":
        return refuse("SUPERVISORS_ONLY", InputReason.SUPERVISORS_ONLY())
    if isinstance(act, Edit):
        return _edit(context, request, approval, act, evidence)
    if obstacle == "already_voted":
        return refuse("ALREADY_VOTED", InputReason.ALREADY_VOTED())
    if act.approve and obstacle == "own_correction":
        return refuse("OWN_CORRECTION", InputReason.OWN_CHANGE())
    if act.approve and max(unread.unread_by_approvers(context.state, request), default=0) > act.read_through:
        return refuse("MESSAGE_UNREAD", InputReason.MESSAGE_UNREAD())
    # An approver cannot have read a message that has not arrived.
    read_through = min(act.read_through, context.input)
    vote = Vote(by=act.by, approve=act.approve, evidence=evidence, read_through=read_through, limit=act.limit)
    return InputEvents(proposals.cast(request, approval, vote), [InputEvidence(kind="decision", id=evidence)])


def _edit(
    context: TurnContext, request: Request, approval: Approval, edit: Edit, evidence: str
) -> InputEvents:
    """An edit is a new proposal. If it would be blocked, refuse it and keep the approval unchanged."""
    step = context.playbook.plans[request.task][approval.write.step]
    assert isinstance(step, steps.Change)
    if fixed := [slot for slot, value in edit.values.items() if slot not in step.editable or value is None]:
        return refuse(
            "INVALID_CHANGE",
            InputReason.NOT_EDITABLE(slot=fixed[0], slots=", ".join(step.editable) or "nothing"),
        )
    changes = typed_changes(
        context, (Change(scope=request.scope, slot=s, value=v) for s, v in edit.values.items())
    )
    if isinstance(changes, Refusal):
        return InputEvents(refusal=changes)
    events: list[e.Event] = [
        *state_machine.revoke_consent(request, "EDITED"),
        *(e.Enter(scope=c.scope, slot=c.slot, value=c.value, evidence=evidence) for c in changes),
    ]
    edited = context.after(events)
    need = plan.locate(edited, edited.state.request(request.scope) or request).need
    if isinstance(need, needs.Blocked):
        return refuse(
            "EDIT_BLOCKED", InputReason.GATE_BLOCKS_EDIT(code=need.code, condition=need.condition.require)
        )
    if isinstance(need, needs.StepError | needs.NotFound):
        return refuse(
            "EDIT_BLOCKED",
            need.why if isinstance(need, needs.StepError) else InputReason.LOOKUP_FOUND_NOTHING(),
        )
    write = need.write if isinstance(need, needs.NeedsConfirmation) else None
    if write and write.values == approval.write.values:
        return refuse("INVALID_CHANGE", InputReason.EDIT_CHANGES_NOTHING())
    if write and is_over_limit(write, _earlier_total(request, write), edit.limit):
        return refuse("OVER_LIMIT", InputReason.OVER_LIMIT(limit=edit.limit))
    # A second value can decide which rule applies, even if it is not an argument of the write.
    altered = [c for c in changes if c.value != _slot_value(context, request, c.slot)]
    lowered = len(altered) == 1 and write is not None and _only_lowers(approval.write, write)
    vote = Vote(by=edit.by, approve=True, evidence=evidence, limit=edit.limit) if lowered else None
    notice = phrase(context.playbook, "edited", scope=request.scope, evidence=(evidence,))
    events += [
        _amend(request, approval, write, edit.by, vote),
        e.Resume(scope=request.scope),
        e.QueuePart(part=notice),
    ]
    return InputEvents(events, [InputEvidence(kind="edit", id=evidence)])


def _earlier_total(request: Request, write: Write) -> str:
    return request.look.total if request.look and request.look.resource == write.resource else "0"


def _slot_value(context: TurnContext, request: Request, name: str) -> Value:
    slot = (context.state.slots | request.slots).get(name)
    return slot.value if slot else None


def _amend(
    request: Request, approval: Approval, write: Write | None, by: Operator, vote: Vote | None
) -> e.Amend:
    amendment = Amendment(
        approval=approval.id,
        write=digest(write.values) if write else "",
        revision=request.look.revision if request.look else -1,
        until=approval.expires_at,
        vote=vote,
    )
    # Keep earlier bars, or someone could approve their own increase by lowering it slightly.
    return e.Amend(
        scope=request.scope, amendment=amendment, bar=(*approval.barred, *(() if vote else (by.id,)))
    )


def _only_lowers(before: Write, after: Write) -> bool:
    if before.amount is None or after.amount is None or before.tool != after.tool:
        return False
    pairs = ((before.values.get(name), after.values.get(name)) for name in before.values | after.values)
    only_the_amount = all(old == new or (old, new) == (before.amount, after.amount) for old, new in pairs)
    # Below zero, a smaller number moves more money.
    return only_the_amount and 0 <= Decimal(after.amount) < Decimal(before.amount)
