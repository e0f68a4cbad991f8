"""A call's status, as its request now stands."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from turns.core.contracts.agent import CALL_REPLACED, CallReason, ProposedCall
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Observation
from turns.core.contracts.state import Request, State
from turns.core.contracts.statuses import AttemptStatus, Lifecycle, Phase
from turns.core.engine.state_machine import is_halted
from turns.core.reasons.agents import AgentReason


class CallStatus(StrEnum):
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    UNKNOWN = "unknown"
    BLOCKED = "blocked"
    AWAITING_CONFIRMATION = "awaiting_confirmation"
    AWAITING_APPROVAL = "awaiting_approval"
    REJECTED = "rejected"
    EXPIRED = "expired"
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True)
class CallReport:
    id: str
    status: CallStatus
    reasons: tuple[CallReason, ...] = ()
    result: Value = None


_ENDINGS = {
    Lifecycle.REJECTED: (CallStatus.REJECTED, AgentReason.REJECTED),
    Lifecycle.EXPIRED: (CallStatus.EXPIRED, AgentReason.EXPIRED),
    Lifecycle.WITHDRAWN: (CallStatus.WITHDRAWN, AgentReason.WITHDRAWN),
    Lifecycle.HANDLED_ELSEWHERE: (CallStatus.WITHDRAWN, AgentReason.WITHDRAWN),
}


def result_evidence(request: Request) -> list[str]:
    reading = request.readings.get(request.call.step) if request.call else None
    return [reading.evidence] if reading else []


def report_call(request: Request, state: State, observations: Mapping[str, Observation]) -> CallReport:
    """`observations` holds those of `result_evidence`. A result is given only once every gate has passed."""
    call = request.call
    assert call
    if call.reasons:
        return CallReport(call.id, CallStatus.FAILED if call.failed else CallStatus.BLOCKED, call.reasons)
    observation = next((observations.get(ref) for ref in result_evidence(request)), None)
    match _outcome(request, call, state):
        case AttemptStatus.SUCCESS:
            is_answer = observation and observation.status is AttemptStatus.SUCCESS
            return CallReport(
                call.id, CallStatus.SUCCEEDED, (), observation.result if observation and is_answer else None
            )
        case AttemptStatus.FAILURE:
            why = (observation and observation.error) or AgentReason.FAILED()
            return CallReport(call.id, CallStatus.FAILED, (CallReason(code="WRITE_FAILED", text=why),))
    status, code, why = _without_outcome(request, state)
    return CallReport(call.id, status, (CallReason(code=code, text=why),))


def _outcome(request: Request, call: ProposedCall, state: State) -> AttemptStatus | None:
    attempt = request.attempt
    if attempt and attempt.outcome:
        # A late answer may have disproved the outcome with which the request closed.
        is_reversed = attempt.key in state.disproved and request.lifecycle is not Lifecycle.OPEN
        succeeded = (attempt.status is AttemptStatus.SUCCESS) != is_reversed
        return AttemptStatus.SUCCESS if succeeded else AttemptStatus.FAILURE
    is_done = request.lifecycle is Lifecycle.COMPLETED or (call.is_write and request.floor > call.step)
    return AttemptStatus.SUCCESS if is_done else None


def _without_outcome(request: Request, state: State) -> tuple[CallStatus, str, str]:
    stop = request.stop.reason if request.stop else ""
    if stop == CALL_REPLACED:
        return CallStatus.WITHDRAWN, stop, AgentReason.REPLACED()
    if ending := _ENDINGS.get(request.lifecycle):
        return ending[0], stop, ending[1]()
    if is_halted(request) or request.lifecycle is not Lifecycle.OPEN:
        return CallStatus.BLOCKED, stop, AgentReason.STOPPED()
    if request.phase is Phase.AWAITING_APPROVAL and request.approval:
        why = AgentReason.AWAITING_APPROVAL(why=request.approval.why)
        return CallStatus.AWAITING_APPROVAL, request.approval.rule, why
    if request.attempt or request.confirmation:
        return CallStatus.UNKNOWN, "NO_OUTCOME_YET", AgentReason.NO_OUTCOME_YET()
    if state.challenge:
        return CallStatus.AWAITING_CONFIRMATION, "CODE_NEEDED", AgentReason.CODE_NEEDED()
    return CallStatus.AWAITING_CONFIRMATION, "CONFIRMATION_NEEDED", AgentReason.CONFIRMATION_NEEDED()
