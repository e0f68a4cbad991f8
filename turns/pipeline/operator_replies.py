"""Validates an operator's reply against the conversation's stored facts and receipts."""

from collections.abc import Iterator
from datetime import datetime

from turns.core.contracts.base import digest
from turns.core.contracts.evidence import Observed
from turns.core.contracts.replies import Fact, FactSource, Part, Passage, Purpose
from turns.core.contracts.state import Request, State, Write
from turns.core.contracts.statuses import AttemptStatus
from turns.core.contracts.validation import Check, ValidationContext, ValidationFinding
from turns.core.engine.facts import playbook_fact
from turns.core.engine.validation_context import validation_context_for
from turns.core.playbook.model import Playbook
from turns.core.validation import validate
from turns.core.validation.single_receipt import write_behind
from turns.core.values.text import sentences
from turns.store.models import AttemptRecord
from turns.store.playbooks import playbook_of
from turns.store.queries import all_requests, evidence_by_id


def warning_for(text: str, accepted_digest: str, state: State, now: datetime) -> dict[str, object]:
    """Template context for a warning before sending, if any. "Send anyway" covers one exact text."""
    findings = [] if accepted_digest == digest(text) else unsupported_claims(text, state, now)
    return {"findings": findings, "anyway": digest(text)} if findings else {}


def unsupported_claims(text: str, state: State, now: datetime) -> list[ValidationFinding]:
    playbook, requests = playbook_of(state.playbook), all_requests(state)
    today = playbook.date_at(now)
    # An operator follows no planned action, so only the playbook's side of the context is kept.
    unplanned = Part(purpose=Purpose.ACKNOWLEDGE, reason="", phrasings=())
    context = validation_context_for(unplanned, state, playbook, today).replace(purpose=None)

    observed = _observed(state, requests)
    general = [*_slot_facts(state), *_answers(playbook)]
    facts = {request.scope: observed[request.scope] + _slot_facts(request) for request in requests}
    receipts = []
    done = AttemptRecord.objects.filter(conversation_id=state.conversation, status=AttemptStatus.SUCCESS)
    for attempt in done:
        own = facts.setdefault(attempt.scope, [])
        own += _write_facts(attempt.write)
        does = playbook_of(attempt.playbook_id).tools[attempt.tool].does
        receipts.append(context.replace(facts=(*general, *own), succeeded=(attempt.tool, *does)))
    everything = context.replace(
        facts=(*general, *(fact for each in facts.values() for fact in each)),
        succeeded=tuple(action for receipt in receipts for action in receipt.succeeded),
    )
    return [
        found
        for span in sentences(text)
        for found in _validate_sentence(text[slice(*span)], everything, receipts)
    ]


def _validate_sentence(
    sentence: str, everything: ValidationContext, receipts: list[ValidationContext]
) -> Iterator[ValidationFinding]:
    passage = Passage(text=sentence)
    verdict = validate(passage, everything)
    # An operator may promise to look into it, as the assistant may when it hands over.
    own_steps = validate(passage, everything.replace(purpose=Purpose.HAND_OVER)).claims
    allowed = {claim.span for claim in own_steps if claim.check is Check.PROMISE}
    yield from (
        each for each in verdict.findings if not (each.check is Check.PROMISE and each.span in allowed)
    )
    found = write_behind(sentence, (0, len(sentence)), verdict, enumerate(receipts), validate)
    if isinstance(found, ValidationFinding):
        yield found


def _observed(state: State, requests: list[Request]) -> dict[str, list[Fact]]:
    """Facts from the results of each request's reads and writes, by scope."""
    readings = [
        (request.scope, reading.evidence)
        for request in requests
        for reading in request.readings.values()
        if reading.status is AttemptStatus.SUCCESS
    ]
    found = evidence_by_id(state.conversation, (ref for _, ref in readings))
    facts: dict[str, list[Fact]] = {request.scope: [] for request in requests}
    for scope, ref in readings:
        item = found[ref]
        if isinstance(item, Observed):
            result = item.observation.result
            fields = result if isinstance(result, dict) else {"result": result}
            facts[scope] += (
                Fact(
                    key=f"{ref}.{name}",
                    value=value,
                    display=value if isinstance(value, str) else "",
                    source=FactSource.OBSERVATION,
                )
                for name, value in fields.items()
            )
    return facts


def _slot_facts(owner: State | Request) -> list[Fact]:
    scope = owner.scope if isinstance(owner, Request) else "conversation"
    return [
        Fact(
            key=f"{scope}.{name}",
            value=slot.value,
            display=slot.value if isinstance(slot.value, str) else "",
            source=FactSource.COMMITTED_STATE,
        )
        for name, slot in owner.slots.items()
        if slot.value is not None
    ]


def _write_facts(write: Write) -> Iterator[Fact]:
    if write.amount:
        yield Fact(
            key="write.amount", value=write.amount, display=write.amount, source=FactSource.COMMITTED_STATE
        )


def _answers(playbook: Playbook) -> list[Fact]:
    return [playbook_fact(name, " ".join(answer.say)) for name, answer in playbook.answers.items()]
