"""Turn any input except a customer's message into evidence and events, or refuse it."""

from turns.core.contracts import events as e
from turns.core.contracts import inputs as i
from turns.core.contracts.evidence import InputEvidence, Observed, evidence_id
from turns.core.contracts.state import State
from turns.core.contracts.statuses import ApprovalStatus
from turns.core.engine import (
    approval_inputs,
    channel_identity,
    compensation,
    operator_inputs,
    outcomes,
    retry_step,
)
from turns.core.engine.agent.calls import events_for_agent
from turns.core.engine.context import TurnContext
from turns.core.engine.corrections import correct
from turns.core.engine.moves import InputEvents, refuse
from turns.core.playbook.model import Playbook
from turns.core.reasons.inputs import InputReason


def expire_approvals(state: State, accepted: i.AcceptedInput) -> list[e.Event]:
    """Compare deadlines with the time the input was accepted, so a slow worker changes nothing."""
    return [
        e.EndApproval(
            scope=request.scope, approval=approval.id, status=ApprovalStatus.EXPIRED, reason="DEADLINE_PASSED"
        )
        for request in state.requests
        if (approval := request.approval)
        and approval.status is ApprovalStatus.PENDING
        and accepted.accepted_at >= approval.expires_at
    ]


def adopt_playbook(version: str, old: Playbook, new: Playbook) -> e.AdoptPlaybook:
    def shape(playbook: Playbook, name: str) -> object:
        slot = playbook.slots.get(name)
        return slot and (
            slot.type,
            slot.scope,
            slot.pattern,
            slot.prefix,
            set(slot.options),
            slot.min,
            slot.max,
        )

    return e.AdoptPlaybook(
        playbook=version, forget=tuple(name for name in old.slots if shape(old, name) != shape(new, name))
    )


def events_for_input(context: TurnContext, payload: i.Payload) -> InputEvents:  # noqa: C901 (one flat case an input)
    first = evidence_id(context.input, 1)
    match payload:
        case i.Decision() | i.WithdrawVote() | i.Edit() | i.OperatorReply(approval=str()):
            return approval_inputs.approver_events(context, payload, first)
        case i.AgentCall() | i.AgentDraft():
            return events_for_agent(context, payload, first)
        case i.Compensation():
            return compensation.compensate(context, payload, first)
        case i.Retraction():
            return compensation.retract(context, payload, first)
        case i.StartTask():
            return operator_inputs.start_task(context, payload, first)
        case i.CloseRequest():
            return operator_inputs.close_request(context.state, payload, first)
        case i.RetryStep():
            return retry_step.retry(context.state, payload, first)
        case i.Identification():
            vouched = channel_identity.vouch(context.state, context.playbook, payload, context.today, first)
            return InputEvents(refusal=vouched) if isinstance(vouched, i.Refusal) else InputEvents(*vouched)
        case i.Correction():
            events = correct(context, payload, first)
            return (
                InputEvents(refusal=events)
                if isinstance(events, i.Refusal)
                else InputEvents(events, [InputEvidence(kind="correction", id=first)])
            )
        case i.WriteOutcome():
            return outcomes.observe_outcome(
                context, Observed(id=first, observation=payload.observation), payload.start
            )
        case i.Settlement():
            return outcomes.settle(context, payload, first)
        case i.WriteDelay():
            return _delay_write(context.state, payload)
        case i.Restored():
            return outcomes.restore(context)
        case i.ControlChange(new_playbook=str(version)):
            return operator_inputs.hand_over_outdated(context, version, first)
        case i.ControlChange() | i.OperatorReply():
            return operator_inputs.change_control(context.state, payload, first)
    return InputEvents()


def _delay_write(state: State, delay: i.WriteDelay) -> InputEvents:
    found = outcomes.open_attempt(state, delay.key)
    if found is None or found[1].started:
        return refuse("NOT_WAITING", InputReason.WRITE_NOT_WAITING())
    scope = found[0].scope
    if delay.cause == "stale":
        return InputEvents([e.WithdrawIntent(scope=scope, key=delay.key, reason="READ_IS_STALE")])
    reason = "RESOURCE_BUSY" if delay.cause == "busy" else "WRITES_PAUSED"
    return InputEvents([e.DelayAttempt(scope=scope, key=delay.key, reason=reason)])
