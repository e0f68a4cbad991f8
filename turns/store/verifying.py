"""Folds a conversation's stored events again, and holds each record against those that it came from."""

from collections.abc import Iterator

from pydantic import ValidationError

from turns.contracts.evidence import Words, input_number_of
from turns.contracts.state import State
from turns.contracts.trace import Result
from turns.engine.merge import fold, next_version
from turns.store.models import ClosedRequest, Conversation, EvidenceRecord, Input, Message, Trace, Version


def first_mismatch(conversation: Conversation) -> str | None:
    """What is wrong with the first bad record, or None. Safe beside a running server."""
    try:
        return _check_versions(conversation) or next(_check_words(conversation), None)
    except ValidationError:
        return "an input, a trace or a piece of evidence cannot be read"


def _check_words(conversation: Conversation) -> Iterator[str]:
    """Messages and quotes are second copies of what an input or a validated draft holds."""
    inputs = Input.objects.filter(conversation=conversation, number__lte=conversation.accepted)
    said = {row.number: getattr(row.arrival.payload, "text", "") for row in inputs}
    yield from (f"input {n} is missing" for n in range(1, conversation.accepted + 1) if n not in said)
    for row in EvidenceRecord.objects.filter(conversation=conversation):
        words, number = row.evidence, input_number_of(row.ref)
        if isinstance(words, Words) and number in said and said[number][slice(*words.span)] != words.quote:
            yield f"evidence {row.ref} does not stand in its input"
    rows = Message.objects.filter(conversation=conversation, number__lte=conversation.message_count)
    messages = {row.number: row for row in rows}
    traces = Trace.objects.filter(conversation=conversation, result__in=(Result.COMMITTED, Result.PARKED))
    spoken = {trace.input: trace.stages.spoken for trace in traces}
    for number in range(1, conversation.message_count + 1):
        message = messages.get(number)
        if message is None:
            yield f"message {number} is missing"
        elif message.role != Message.Role.ASSISTANT:
            if message.text != said.get(message.input):
                yield f"message {number} is not what its input holds"
        else:
            draft = reply[1].draft if (reply := spoken.get(message.input)) else None
            texts = [passage.text for passage in draft.passages] if draft else []
            if message.text not in (" ".join(texts), "".join(texts)):
                yield f"message {number} is not the draft that was validated"


def _check_versions(conversation: Conversation) -> str | None:
    state = State(conversation=conversation.id)
    stored = Version.objects.filter(conversation=conversation, number__lte=conversation.version)
    closed = ClosedRequest.objects.filter(conversation=conversation, version__lte=conversation.version)
    unexplained = {row.scope: row for row in closed}
    expected = 0
    for version in stored.order_by("number").iterator():
        if version.number != expected:
            return f"version {expected} is missing"
        try:
            state, ended = (
                next_version(state, version.events) if expected else (fold(state, version.events), [])
            )
            if state != version.state:
                return f"version {expected} is not what its events fold to"
            for request in ended:
                row = unexplained.pop(request.scope, None)
                if row is None or (row.version, row.request) != (expected, request):
                    return f"request {request.scope} is not as version {expected} closed it"
        except ValidationError:
            return f"version {expected} cannot be read"
        except ValueError as error:
            return f"version {expected} cannot be folded: {error}"
        expected += 1
    if expected <= conversation.version:
        return f"version {expected} is missing"
    if unexplained:
        return f"no event closed request {min(unexplained)}"
    return (
        None if _head_is(conversation, state) else f"the current state is not version {conversation.version}"
    )


def _head_is(conversation: Conversation, state: State) -> bool:
    try:
        return conversation.state == state
    except ValidationError:
        return False
