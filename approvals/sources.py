"""Where a value came from: the customer's words, a record, or a person's correction."""

from collections.abc import Iterable
from dataclasses import dataclass

from turns.core.contracts.evidence import Evidence, Generated, Observation, Observed, Words, input_number_of
from turns.core.contracts.inputs import (
    AgentCall,
    Correction,
    CustomerMessage,
    Edit,
    Identification,
    Operator,
    Payload,
    StartTask,
)
from turns.store.models import Input
from turns.store.queries import evidence_by_id

# Characters shown on each side of a quote: enough to include a "not" or an "unless".
CONTEXT = 80


@dataclass(frozen=True)
class Quote:
    before: str
    words: str
    after: str


@dataclass(frozen=True)
class Source:
    """At most one field is set. If none is, the evidence is missing."""

    quote: Quote | None = None
    observation: Observation | None = None
    correction: Correction | None = None
    entered_by: Operator | None = None
    vouched_by: str | None = None
    proposed_by: str | None = None
    generated: Generated | None = None


def sources_of(conversation_id: str, ids: Iterable[str]) -> dict[str, Source]:
    wanted = set(ids)
    evidence = evidence_by_id(conversation_id, wanted)
    inputs = Input.objects.filter(conversation_id=conversation_id, number__in=map(input_number_of, wanted))
    payloads = {stored.number: stored.arrival.payload for stored in inputs}
    return {ref: _source(evidence.get(ref), payloads.get(input_number_of(ref))) for ref in wanted}


def _source(evidence: Evidence | None, payload: Payload | None) -> Source:
    if isinstance(evidence, Observed):
        return Source(observation=evidence.observation)
    if isinstance(evidence, Words) and isinstance(payload, CustomerMessage):
        start, end = evidence.span
        before, after = payload.text[:start], payload.text[end:]
        before = before if len(before) <= CONTEXT else f"…{before[-CONTEXT:]}"
        after = after if len(after) <= CONTEXT else f"{after[:CONTEXT]}…"
        return Source(quote=Quote(before, payload.text[start:end], after))
    if isinstance(evidence, Generated):
        return Source(generated=evidence)
    if isinstance(payload, AgentCall):
        return Source(proposed_by=payload.agent)
    if isinstance(payload, Identification):
        return Source(vouched_by=payload.voucher)
    if isinstance(payload, Edit | StartTask):
        return Source(entered_by=payload.by)
    return Source(correction=payload if isinstance(payload, Correction) else None)
