"""The sentences and writes that used a value which no longer stands, and their repairs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from django.db.models import Q

from turns.core.contracts import events as e
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.inputs import Compensation, Retraction
from turns.core.contracts.state import UNKNOWN_SLOT, Request, SlotState, State, Write
from turns.core.contracts.statuses import AttemptStatus
from turns.core.contracts.trace import FINAL_RESULTS, Result
from turns.store.models import AttemptRecord, Input, Message, Trace, Version
from turns.store.queries import all_requests


@dataclass(frozen=True)
class WrongValue:
    """A slot or permission as it was before it changed."""

    scope: str | None
    name: str
    evidence: frozenset[str]
    value: Value = field(compare=False)

    def was_used_by(self, write: Write) -> bool:
        if not self.evidence:  # it had no value, so the write was sent without one
            return self.scope is None and self.name in write.uses
        return any(self.evidence & set(argument.evidence) for argument in write.arguments.values())


@dataclass(frozen=True)
class Values:
    """A state's slots and permissions, with those of the given requests, which may have closed."""

    state: State
    requests: Sequence[Request]

    def slot(self, scope: str | None, name: str) -> SlotState:
        if scope is not None:
            owner = next((request for request in self.requests if request.scope == scope), None)
            return owner.slots.get(name, UNKNOWN_SLOT) if owner else UNKNOWN_SLOT
        if given := self.state.permissions.get(name):
            return SlotState(value=given.granted, evidence=(given.evidence,))
        return self.state.slots.get(name, UNKNOWN_SLOT)

    def named(self, names: Iterable[tuple[str | None, str]]) -> Iterator[WrongValue]:
        for scope, name in names:
            slot = self.slot(scope, name)
            yield WrongValue(scope, name, frozenset(slot.evidence), slot.value)

    def changed(self, earlier: Iterable[WrongValue]) -> list[WrongValue]:
        return [was for was in earlier if was.value != self.slot(was.scope, was.name).value]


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
    origin: Message | None  # the first reply after a wrong value came in


def corrected_values(before: State, events: Iterable[e.Event], now: Values) -> list[WrongValue]:
    """What a correction replaced, unless it has been put back since."""
    names = [
        (event.scope, event.slot) if isinstance(event, e.Correct) else (None, event.permission)
        for event in events
        if isinstance(event, e.Correct | e.CorrectPermission)
    ]
    has_closed = any(before.has_closed(scope) for scope, _ in names)
    return now.changed(Values(before, all_requests(before) if has_closed else before.requests).named(names))


def correction_impact(now: Values, previewed: Iterable[WrongValue] = ()) -> CorrectionImpact:
    """A customer's own change makes an earlier value wrong only if a write had already used it."""
    conversation_id = now.state.conversation
    writes = AttemptRecord.objects.filter(conversation_id=conversation_id, started_at__isnull=False)
    not_failed = list(writes.exclude(status=AttemptStatus.FAILURE).order_by("intended_at"))
    outdated = {key: now.changed(used) for key, used in values_used(conversation_id, not_failed).items()}
    done = [row for row in not_failed if outdated.get(row.key)]
    other = [row for row in not_failed if row not in done and row.status == AttemptStatus.SUCCESS]
    used = (wrong for row in done for wrong in outdated[row.key])
    wrongs = list(dict.fromkeys((*previewed, *_all_corrected_values(now), *used)))
    said = _affected_sentences(conversation_id, wrongs)
    return CorrectionImpact(said, done, other, _first_affected_reply(conversation_id, wrongs))


def _versions_made_by(conversation_id: str, kind: str) -> Q:
    inputs = Input.objects.filter(conversation_id=conversation_id, kind=kind)
    return Q(input__in=inputs.values("number"))


def _all_corrected_values(now: Values) -> Iterator[WrongValue]:
    conversation_id = now.state.conversation
    versions = Version.objects.filter(conversation_id=conversation_id)
    for version in versions.filter(_versions_made_by(conversation_id, "correction")).order_by("number"):
        yield from corrected_values(versions.get(number=version.number - 1).state, version.events, now)


def values_used(conversation_id: str, writes: list[AttemptRecord]) -> dict[str, list[WrongValue]]:
    """By each write's key, as they were when it started."""
    by_key = {row.key: row for row in writes}
    # A write starts in a commit that has no input, or is taken to have started after a restore.
    may_start = Q(input=None) | _versions_made_by(conversation_id, "restored")
    versions = Version.objects.filter(may_start, conversation_id=conversation_id).order_by("number")
    found = {}
    for version in versions if writes else ():
        for event in version.events:
            if isinstance(event, e.StartAttempt) and (row := by_key.get(event.key)):
                then, request = version.state, version.state.request(row.scope)
                shared = dict.fromkeys((*then.slots, *then.permissions, *row.write.uses))
                names: list[tuple[str | None, str]] = [(None, name) for name in shared]
                names += [(row.scope, name) for name in (request.slots if request else ())]
                values = Values(then, then.requests).named(names)
                found[row.key] = [each for each in values if each.was_used_by(row.write)]
    return found


def repairs(conversation_id: str) -> dict[str, Input]:
    """The latest repair that took effect, by the write's key or the message's id."""
    return {
        payload.key if isinstance(payload, Compensation) else payload.message: row
        for row, payload in _repairs(conversation_id)
    }


def retractions(conversation_id: str) -> dict[tuple[str | None, str], Input]:
    """The latest for each scope and slot. It covers every earlier message that stated the value."""
    return {
        (payload.scope, payload.slot): row
        for row, payload in _repairs(conversation_id)
        if isinstance(payload, Retraction)
    }


def _first_affected_reply(conversation_id: str, wrongs: list[WrongValue]) -> Message | None:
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
    traces = Trace.objects.filter(**since, result__in=FINAL_RESULTS)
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
