"""The call history and manual settlement of a write whose outcome was unknown."""

from dataclasses import dataclass
from datetime import datetime

from turns.core.contracts.evidence import Observation, evidence_id
from turns.core.contracts.inputs import Settlement, WriteOutcome
from turns.store.models import AttemptRecord, Input
from turns.store.queries import evidence_by_id


@dataclass(frozen=True)
class WriteTry:
    observation: Observation
    at: datetime


@dataclass(frozen=True)
class ManualSettlement:
    settlement: Settlement
    at: datetime


def tries_of(attempt: AttemptRecord) -> list[WriteTry]:
    inputs = Input.objects.filter(conversation_id=attempt.conversation_id, kind="outcome").order_by("number")
    return [
        WriteTry(payload.observation, stored.accepted_at)
        for stored in inputs
        if isinstance(payload := stored.arrival.payload, WriteOutcome)
        and payload.observation.key == attempt.key
    ]


def settlement_of(attempt: AttemptRecord) -> ManualSettlement | None:
    """The accepted manual settlement. Refused settlements have no evidence record."""
    if not attempt.settled_by_person:
        return None
    inputs = Input.objects.filter(conversation_id=attempt.conversation_id, kind="settlement")
    settlements = {
        evidence_id(stored.number, 1): ManualSettlement(payload, stored.accepted_at)
        for stored in inputs
        if isinstance(payload := stored.arrival.payload, Settlement) and payload.key == attempt.key
    }
    counted = evidence_by_id(attempt.conversation_id, settlements)
    return next(
        (settlements[ref] for ref, evidence in counted.items() if evidence.kind == "settlement"), None
    )
