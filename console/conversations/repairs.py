"""What depends on a value that no longer stands, and the inputs that repair it, from stored records only."""

from collections.abc import Sequence
from dataclasses import dataclass

from approvals.badges import Badge
from console.conversations.badges import request_badge
from traces.correction_impact import (
    Values,
    WrongSentence,
    WrongValue,
    corrected_values,
    correction_impact,
    repairs,
    retractions,
    values_used,
)
from turns.core.contracts.events import Event
from turns.core.contracts.inputs import CarriedValue, Compensation, Operator, Retraction
from turns.core.contracts.state import ObservationRef, Request, State
from turns.core.contracts.statuses import AttemptStatus, Lifecycle
from turns.core.engine.compensation import can_retract
from turns.core.engine.merge import fold
from turns.core.engine.retry_step import can_retry
from turns.store.models import AttemptRecord, Input, Message
from turns.store.playbooks import playbook_of
from turns.store.queries import all_requests, playbook_at_closing


@dataclass(frozen=True)
class CompensationProgress:
    """The latest request that compensates a write."""

    scope: str
    stage: str  # "open", "completed", "partial" or "nothing_done"
    badge: Badge
    can_retry: bool
    turn: str


@dataclass(frozen=True)
class AffectedWrite:
    record: AttemptRecord
    status: str  # "unsettled", "repaired", "possible", "no_receipt" or "impossible"
    remedy: str  # the compensating task's label
    progress: CompensationProgress | None


@dataclass(frozen=True)
class AffectedSentence:
    said: WrongSentence
    uncorrected: list[WrongValue]  # wrong values that a correcting message can still cover
    repair: Input | None


@dataclass(frozen=True)
class Impact:
    state: State
    sentences: list[AffectedSentence]
    writes: list[AffectedWrite]
    other_writes: list[AffectedWrite]
    origin: Message | None


def impact_of(state: State, previewed: Sequence[Event] = ()) -> Impact:
    """`previewed` are the events of a correction that has not been issued."""
    after = fold(state, previewed)
    requests = [after.request(each.scope) or after.with_corrections(each) for each in all_requests(state)]
    now = Values(after, requests)
    found = correction_impact(now, corrected_values(state, previewed, now))
    retracted = retractions(state.conversation) if found.said else {}
    sentences = (_affected_sentence(said, now, retracted) for said in found.said)
    return Impact(
        state,
        [each for each in sentences if each],
        [_affected_write(record, now) for record in found.done],
        [_affected_write(record, now) for record in found.other],
        found.origin,
    )


def _affected_sentence(
    said: WrongSentence, now: Values, retracted: dict[tuple[str | None, str], Input]
) -> AffectedSentence | None:
    """None if the customer has since replaced each wrong value, so that there is nothing to tell them."""
    playbook = playbook_of(now.state.playbook)
    slots = [wrong for wrong in said.wrongs if wrong.name in playbook.slots]
    since = {slot: row for slot, row in retracted.items() if row.number > said.message.input}
    sent = {wrong: since.get((wrong.scope, wrong.name)) for wrong in slots}
    uncorrected = [
        wrong
        for wrong in slots
        if sent[wrong] is None and can_retract(now.state, wrong.name, now.slot(wrong.scope, wrong.name))
    ]
    repair = next(filter(None, sent.values()), None)
    is_listed = uncorrected or repair or slots != said.wrongs
    return AffectedSentence(said, uncorrected, repair) if is_listed else None


def _affected_write(record: AttemptRecord, now: Values) -> AffectedWrite:
    playbook = playbook_of(now.state.playbook)
    task = playbook.compensation_of(record.tool)
    if record.status != AttemptStatus.SUCCESS:
        status = "unsettled"
    elif record.key in now.state.repaired:
        status = "repaired"
    elif task is None:
        status = "impossible"
    else:
        status = "possible" if _receipt_of(record, _request_of(record, now.requests)) else "no_receipt"
    tries = [each for each in now.requests if each.repairs and each.repairs.key == record.key]
    progress = _progress_of(tries[-1], now.state, record.key) if tries else None
    return AffectedWrite(record, status, playbook.tasks[task].label if task else "", progress)


def _progress_of(request: Request, state: State, key: str) -> CompensationProgress:
    stage = "partial" if request.floor else "nothing_done"
    if request.lifecycle in (Lifecycle.OPEN, Lifecycle.COMPLETED):
        stage = request.lifecycle.value
    retry = stage == "partial" and can_retry(
        state, request, playbook_at_closing(state.conversation, request.scope)
    )
    turn = repairs(state.conversation)[key].turn
    return CompensationProgress(request.scope, stage, request_badge(request), retry, turn)


def _request_of(record: AttemptRecord, requests: Sequence[Request]) -> Request:
    return next(request for request in requests if request.scope == record.scope)


def _receipt_of(record: AttemptRecord, request: Request) -> ObservationRef | None:
    receipt = request.readings.get(record.write.step)
    succeeded = record.status == AttemptStatus.SUCCESS and receipt and receipt.status is AttemptStatus.SUCCESS
    return receipt if succeeded else None


def compensation_for(record: AttemptRecord, state: State, by: Operator) -> Compensation | None:
    """None when the write has no receipt for a compensation to start from."""
    now = Values(state, all_requests(state))
    request = _request_of(record, now.requests)
    if (receipt := _receipt_of(record, request)) is None:
        return None
    values = tuple(
        CarriedValue(slot=name, value=slot.value, evidence=slot.evidence)
        for name, slot in request.slots.items()
        if slot.value is not None
    )
    used = values_used(state.conversation, [record]).get(record.key, [])
    return Compensation(
        key=record.key,
        tool=record.tool,
        receipt=receipt.evidence,
        values=values,
        by=by,
        scope=record.scope,
        sent={each.name: each.value for each in used},
        outdated=tuple(each.name for each in now.changed(used)),
    )


def retraction_for(message: str, wrong: WrongValue, impact: Impact, by: Operator) -> Retraction:
    state = impact.state
    standing = (each.record.write for each in impact.writes if each.status != "repaired")
    after_write = any(map(wrong.was_used_by, standing))
    retraction = Retraction(
        message=message, scope=wrong.scope, slot=wrong.name, by=by, after_write=after_write
    )
    if wrong.scope is None or state.request(wrong.scope):
        return retraction
    slot = Values(state, all_requests(state)).slot(wrong.scope, wrong.name)
    carried = CarriedValue(slot=wrong.name, value=slot.value, evidence=slot.evidence)
    return retraction.replace(values=(carried,))
