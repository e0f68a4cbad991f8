"""The sentences and writes that used a value which was later corrected, and their repairs."""

from collections.abc import Iterable
from dataclasses import dataclass

from turns.core.contracts import events as e
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.inputs import Compensation, Retraction
from turns.core.contracts.state import UNKNOWN_SLOT, State, Write
from turns.core.contracts.statuses import AttemptStatus
from turns.core.contracts.trace import Result
from turns.store.models import AttemptRecord, Input, Message, Trace


@dataclass(frozen=True)
class WrongValue:
    """A slot or permission as it was before the correction."""

    scope: str | None
    name: str
    evidence: frozenset[str]

    def was_used_by(self, write: Write) -> bool:
        if not self.evidence:  # it had no value, so the write was sent without one
            return self.scope is None and self.name in write.uses
        return any(self.evidence & set(argument.evidence) for argument in write.arguments.values())


@dataclass(frozen=True)
class WrongSentence:
    message: Message
    sentence: int
    wrongs: list[WrongValue]

    @property
    def text(self) -> str:
        return self.message.text[slice(*self.message.sentences[self.sentence].span)]


@dataclass(frozen=True)
class CorrectionImpact:
    said: list[WrongSentence]
    done: list[AttemptRecord]  # including those whose outcome is not known yet
    other: list[AttemptRecord]  # the conversation's other successful writes


def wrong_values(before: State, events: Iterable[e.Event]) -> list[WrongValue]:
    found = []
    for event in events:
        if isinstance(event, e.Correct):
            owner = before if event.scope is None else before.request(event.scope)
            previous = owner.slots.get(event.slot, UNKNOWN_SLOT) if owner else UNKNOWN_SLOT
            if previous.value != event.value:
                found.append(WrongValue(event.scope, event.slot, frozenset(previous.evidence)))
        elif isinstance(event, e.CorrectPermission):
            given = before.permissions.get(event.permission)
            found.append(WrongValue(None, event.permission, frozenset([given.evidence] if given else [])))
    return found


def correction_impact(conversation_id: str, wrongs: list[WrongValue]) -> CorrectionImpact:
    writes = AttemptRecord.objects.filter(conversation_id=conversation_id, started_at__isnull=False)
    not_failed = list(writes.exclude(status=AttemptStatus.FAILURE).order_by("intended_at"))
    done = [row for row in not_failed if any(wrong.was_used_by(row.write) for wrong in wrongs)]
    other = [row for row in not_failed if row not in done and row.status == AttemptStatus.SUCCESS]
    return CorrectionImpact(_affected_sentences(conversation_id, wrongs), done, other)


def repairs(conversation_id: str) -> dict[str, Input]:
    """The latest repair that took effect, by the write's key or the message's id."""
    return {
        payload.key if isinstance(payload, Compensation) else payload.message: row
        for row, payload in _repairs(conversation_id)
    }


def retractions(conversation_id: str) -> dict[tuple[str, str | None, str], Input]:
    """By message, scope and slot: one message can be wrong about several values."""
    return {
        (payload.message, payload.scope, payload.slot): row
        for row, payload in _repairs(conversation_id)
        if isinstance(payload, Retraction)
    }


def first_affected_reply(conversation_id: str, wrongs: list[WrongValue]) -> Message | None:
    """The assistant's first reply after a wrong value came in."""
    numbers = [input_number_of(evidence) for wrong in wrongs for evidence in wrong.evidence]
    replies = Message.objects.filter(conversation_id=conversation_id, role=Message.Role.ASSISTANT)
    return replies.filter(input__gte=min(numbers)).order_by("number").first() if numbers else None


def _repairs(conversation_id: str) -> list[tuple[Input, Compensation | Retraction]]:
    traces = Trace.objects.filter(
        conversation_id=conversation_id, result=Result.COMMITTED, version__isnull=False
    )
    rows = Input.objects.filter(
        conversation_id=conversation_id,
        kind__in=("compensation", "retraction"),
        number__in=traces.values("input"),
    )
    payloads = ((row, row.arrival.payload) for row in rows.order_by("number"))
    return [(row, payload) for row, payload in payloads if isinstance(payload, Compensation | Retraction)]


def _affected_sentences(conversation_id: str, wrongs: list[WrongValue]) -> list[WrongSentence]:
    numbers = [input_number_of(evidence) for wrong in wrongs for evidence in wrong.evidence]
    if not numbers:
        return []
    since = {"conversation_id": conversation_id, "input__gte": min(numbers)}
    traces = Trace.objects.filter(**since, result__in=(Result.COMMITTED, Result.PARKED))
    replies_by_input = {trace.input: trace.stages.spoken for trace in traces}
    found = []
    for message in Message.objects.filter(**since, role=Message.Role.ASSISTANT).order_by("number"):
        if (sent := replies_by_input.get(message.input)) is None:
            continue
        reply, attempt = sent
        for index, sentence in enumerate(message.sentences):
            start, end = (edge - sentence.offset for edge in sentence.span)
            named = {
                claim.fact
                for claim in attempt.validations[sentence.part].claims
                if start <= claim.span[0] < end
            }
            cited = {
                item
                for fact in reply.parts[sentence.part].facts
                if fact.key in named
                for item in fact.evidence
            }
            if stated := [wrong for wrong in wrongs if wrong.evidence & cited]:
                found.append(WrongSentence(message, index, stated))
    return found
