"""What a correction affects, and the inputs that repair it, built from stored records only."""

from dataclasses import dataclass

from traces.correction_impact import (
    WrongSentence,
    WrongValue,
    correction_impact,
    first_affected_reply,
    repairs,
    retractions,
    wrong_values,
)
from turns.core.contracts.events import Event
from turns.core.contracts.inputs import CarriedValue, Compensation, Operator
from turns.core.contracts.state import State
from turns.core.contracts.statuses import AttemptStatus
from turns.store.models import AttemptRecord, Input, Message
from turns.store.playbooks import playbook_of
from turns.store.queries import all_requests


@dataclass(frozen=True)
class AffectedWrite:
    record: AttemptRecord
    status: str  # "unsettled", "repaired", "possible", "no_receipt" or "impossible"
    remedy: str  # the compensating task's label
    repair: Input | None


@dataclass(frozen=True)
class AffectedSentence:
    said: WrongSentence
    uncorrected: list[WrongValue]  # wrong values that no correcting message has covered yet
    repair: Input | None


@dataclass(frozen=True)
class Impact:
    sentences: list[AffectedSentence]
    writes: list[AffectedWrite]
    other_writes: list[AffectedWrite]
    origin: Message | None


def impact_of(before: State, events: list[Event] | tuple[Event, ...], current: State) -> Impact:
    conversation, wrongs = before.conversation, wrong_values(before, events)
    found, repaired = correction_impact(conversation, wrongs), repairs(conversation)
    playbook, retracted = playbook_of(current.playbook), retractions(conversation)

    def affected_write(record: AttemptRecord) -> AffectedWrite:
        task = playbook.compensation_of(record.tool)
        if record.status != AttemptStatus.SUCCESS:
            status = "unsettled"
        elif record.key in current.repaired:
            status = "repaired"
        else:
            status = (
                "impossible" if task is None else "no_receipt" if record.settled_by_person else "possible"
            )
        return AffectedWrite(
            record, status, playbook.tasks[task].label if task else "", repaired.get(record.key)
        )

    def affected_sentence(said: WrongSentence) -> AffectedSentence:
        slots = (wrong for wrong in said.wrongs if wrong.name in playbook.slots)
        sent = {wrong: retracted.get((said.message.id, wrong.scope, wrong.name)) for wrong in slots}
        uncorrected = [wrong for wrong, repair in sent.items() if repair is None]
        return AffectedSentence(said, uncorrected, next(filter(None, sent.values()), None))

    return Impact(
        list(map(affected_sentence, found.said)),
        list(map(affected_write, found.done)),
        list(map(affected_write, found.other)),
        first_affected_reply(conversation, wrongs),
    )


def compensation_for(record: AttemptRecord, state: State, by: Operator) -> Compensation | None:
    """None when the write has no receipt for a compensation to start from."""
    request = next(request for request in all_requests(state) if request.scope == record.scope)
    receipt = request.readings.get(record.write.step)
    if (
        record.status != AttemptStatus.SUCCESS
        or receipt is None
        or receipt.status is not AttemptStatus.SUCCESS
    ):
        return None
    values = tuple(
        CarriedValue(slot=name, value=slot.value, evidence=slot.evidence)
        for name, slot in request.slots.items()
        if slot.value is not None
    )
    return Compensation(key=record.key, tool=record.tool, receipt=receipt.evidence, values=values, by=by)
