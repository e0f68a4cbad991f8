"""What is known of a write whose outcome a person may have to settle."""

from dataclasses import dataclass
from datetime import datetime

from turns.core.contracts.evidence import Observation, evidence_id
from turns.core.contracts.inputs import Settlement, WriteOutcome
from turns.store.models import AttemptRecord, Input
from turns.store.queries import evidence_by_id


@dataclass(frozen=True)
class Try:
    observation: Observation
    at: datetime


@dataclass(frozen=True)
class LookupResult:
    settlement: Settlement
    at: datetime


def tries_of(attempt: AttemptRecord) -> list[Try]:
    inputs = Input.objects.filter(conversation_id=attempt.conversation_id, kind="outcome").order_by("number")
    return [
        Try(payload.observation, stored.accepted_at)
        for stored in inputs
        if isinstance(payload := stored.arrival.payload, WriteOutcome)
        and payload.observation.key == attempt.key
    ]


def finding_on(attempt: AttemptRecord) -> LookupResult | None:
    """The settlement that counted. One that was refused left no evidence."""
    if not attempt.settled_by_person:
        return None
    inputs = Input.objects.filter(conversation_id=attempt.conversation_id, kind="settlement")
    findings = {
        evidence_id(stored.number, 1): LookupResult(payload, stored.accepted_at)
        for stored in inputs
        if isinstance(payload := stored.arrival.payload, Settlement) and payload.key == attempt.key
    }
    counted = evidence_by_id(attempt.conversation_id, findings)
    return next((findings[ref] for ref, evidence in counted.items() if evidence.kind == "settlement"), None)
