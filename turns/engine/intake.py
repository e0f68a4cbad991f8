"""Turns an input other than a customer's message into evidence and events, or refuses it."""

from turns.contracts import events as e
from turns.contracts import inputs as i
from turns.contracts.evidence import Act, Observed, evidence_id
from turns.contracts.state import State
from turns.contracts.vocabulary import ApprovalStatus
from turns.engine import desk, operating, outcomes, repairing, retrying, vouching
from turns.engine.corrections import correct
from turns.engine.moves import Intake, refuse
from turns.engine.situation import Situation
from turns.playbook.grammar import Playbook


def expire_approvals(state: State, arrival: i.Arrival) -> list[e.Event]:
    """A deadline is judged by when an input was accepted, however late the sweep or the worker is."""
    return [
        e.EndApproval(
            scope=request.scope, approval=approval.id, status=ApprovalStatus.EXPIRED, reason="DEADLINE_PASSED"
        )
        for request in state.requests
        if (approval := request.approval)
        and approval.status is ApprovalStatus.PENDING
        and arrival.accepted_at >= approval.expires_at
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


def take_in(situation: Situation, payload: i.Payload) -> Intake:  # noqa: C901 (one flat case an input)
    first = evidence_id(situation.input, 1)
    match payload:
        case i.Decision() | i.Edit() | i.OperatorReply(approval=str()):
            return desk.at_desk(situation, payload, first)
        case i.Compensation():
            return repairing.compensate(situation, payload, first)
        case i.Retraction():
            return repairing.retract(situation, payload, first)
        case i.StartTask():
            return operating.start_task(situation, payload, first)
        case i.CloseRequest():
            return operating.close_request(situation.state, payload, first)
        case i.RetryStep():
            return retrying.retry(situation.state, payload, first)
        case i.Identification():
            vouched = vouching.vouch(situation.state, situation.playbook, payload, situation.today, first)
            return Intake(refusal=vouched) if isinstance(vouched, i.Refusal) else Intake(*vouched)
        case i.Correction():
            events = correct(situation, payload, first)
            return (
                Intake(refusal=events)
                if isinstance(events, i.Refusal)
                else Intake(events, [Act(kind="correction", id=first)])
            )
        case i.Outcome():
            return outcomes.observe_outcome(
                situation, Observed(id=first, observation=payload.observation), payload.start
            )
        case i.Settlement():
            return outcomes.settle(situation, payload, first)
        case i.Holdup():
            return _hold_up(situation.state, payload)
        case i.Restored():
            return outcomes.restore(situation)
        case i.ControlChange(new_playbook=str(version)):
            return operating.hand_over_outdated(situation, version, first)
        case i.ControlChange() | i.OperatorReply():
            return operating.drive(situation.state, payload, first)
    return Intake()


def _hold_up(state: State, holdup: i.Holdup) -> Intake:
    found = outcomes.open_attempt(state, holdup.key)
    if found is None or found[1].started:
        return refuse("NOT_WAITING", "This write is no longer waiting to start.")
    scope = found[0].scope
    if holdup.cause == "stale":
        return Intake([e.WithdrawIntent(scope=scope, key=holdup.key, reason="READ_IS_STALE")])
    reason = "RESOURCE_BUSY" if holdup.cause == "busy" else "WRITES_PAUSED"
    return Intake([e.HoldUp(scope=scope, key=holdup.key, reason=reason)])
