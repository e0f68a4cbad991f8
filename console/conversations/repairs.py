"""Builds the inputs that repair a write or a message, from the record and never from a form."""

from dataclasses import dataclass

from traces.correction_impact import Said, Wrong, damage, origin, repairs, retractions, wrong_values
from turns.core.contracts.events import Event
from turns.core.contracts.inputs import CarriedValue, Compensation, Operator
from turns.core.contracts.state import State
from turns.core.contracts.statuses import AttemptStatus
from turns.store.models import AttemptRecord, Input, Message
from turns.store.playbooks import playbook_of
from turns.store.queries import all_requests


@dataclass(frozen=True)
class Done:
    record: AttemptRecord
    standing: str  # "unsettled", "repaired", "possible", "no_receipt" or "impossible"
    remedy: str  # the compensating task's label
    repair: Input | None


@dataclass(frozen=True)
class Told:
    said: Said
    untold: list[Wrong]  # the slots of it that no correcting message has covered
    repair: Input | None


@dataclass(frozen=True)
class Harm:
    said: list[Told]
    done: list[Done]
    other: list[Done]
    origin: Message | None


def harm(before: State, events: list[Event] | tuple[Event, ...], current: State) -> Harm:
    conversation, wrongs = before.conversation, wrong_values(before, events)
    found, repaired = damage(conversation, wrongs), repairs(conversation)
    playbook, retracted = playbook_of(current.playbook), retractions(conversation)

    def done(record: AttemptRecord) -> Done:
        task = playbook.compensation_of(record.tool)
        if record.status != AttemptStatus.SUCCESS:
            standing = "unsettled"
        elif record.key in current.repaired:
            standing = "repaired"
        else:
            standing = (
                "impossible" if task is None else "no_receipt" if record.settled_by_person else "possible"
            )
        return Done(record, standing, playbook.tasks[task].label if task else "", repaired.get(record.key))

    def told(said: Said) -> Told:
        slots = (wrong for wrong in said.wrongs if wrong.name in playbook.slots)
        sent = {wrong: retracted.get((said.message.id, wrong.scope, wrong.name)) for wrong in slots}
        untold = [wrong for wrong, repair in sent.items() if repair is None]
        return Told(said, untold, next(filter(None, sent.values()), None))

    return Harm(
        list(map(told, found.said)),
        list(map(done, found.done)),
        list(map(done, found.other)),
        origin(conversation, wrongs),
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
