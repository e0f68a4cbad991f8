"""Reads for the pipeline. Those that every turn makes are SQL: see `statements`."""

import json
from collections.abc import Iterable

from turns.core.contracts.evidence import Evidence, Observation, Observed
from turns.core.contracts.messages import RecentMessage
from turns.core.contracts.state import Request, State
from turns.store import statements
from turns.store.models import ClosedRequest, Conversation, EvidenceRecord, Input, Message, Version

# One query for the turn's waiting inputs and pending writes, because a commit turns either into the other.
_UNFINISHED = (
    "SELECT 1 FROM turns_conversation AS head "
    "JOIN turns_input ON conversation_id = head.id AND number > head.worked WHERE head.id = %s AND turn = %s "
    "UNION ALL SELECT 1 FROM turns_attemptrecord WHERE conversation_id = %s AND turn = %s "
    "AND status = 'pending' AND NOT (held_up AND started_at IS NULL)"
)


def first_state(conversation_id: str) -> State:
    for version in statements.select(Version, "conversation_id = %s AND number = 0", conversation_id):
        return version.state
    raise Conversation.DoesNotExist(f"There is no conversation {conversation_id}.")


def next_input(conversation: Conversation) -> Input:
    """The oldest input that has not been processed. There must be one."""
    following = (conversation.id, conversation.worked + 1)
    [stored] = statements.select(Input, "conversation_id = %s AND number = %s", *following)
    return stored


def is_turn_done(stored: Input) -> bool:
    return not statements.run(_UNFINISHED, *(stored.conversation_id, stored.turn) * 2)


def replies_of(turn: str) -> list[Message]:
    return statements.select(Message, "turn = %s AND role = 'assistant' ORDER BY number", turn)


def evidence_by_id(conversation_id: str, ids: Iterable[str]) -> dict[str, Evidence]:
    if not (refs := sorted(set(ids))):
        return {}
    where = f"conversation_id = %s AND ref IN ({statements.marks(refs)})"
    return {row.ref: row.evidence for row in statements.select(EvidenceRecord, where, conversation_id, *refs)}


def observations_of(state: State) -> dict[str, Observation]:
    ids = [reading.evidence for request in state.requests for reading in request.readings.values()]
    ids += [request.repairs.receipt.evidence for request in state.requests if request.repairs]
    return observations_by_id(state.conversation, ids)


def observations_by_id(conversation_id: str, ids: Iterable[str]) -> dict[str, Observation]:
    found = evidence_by_id(conversation_id, ids)
    return {ref: item.observation for ref, item in found.items() if isinstance(item, Observed)}


def messages_between(state: State, after: int, before: int) -> list[int]:
    inputs = Input.objects.filter(conversation_id=state.conversation, number__gt=after, number__lt=before)
    return list(inputs.filter(kind="message").order_by("number").values_list("number", flat=True))


def messages_before(state: State, input_number: int, limit: int) -> list[RecentMessage]:
    """The last messages of earlier inputs, oldest first. A reply follows the message that it answers."""
    where = "conversation_id = %s AND input < %s ORDER BY input DESC, number DESC LIMIT %s"
    latest = statements.select(Message, where, state.conversation, input_number, limit)
    return [RecentMessage.model_validate(row, from_attributes=True) for row in reversed(latest)]


def customer_messages(state: State, before: int, limit: int) -> list[RecentMessage]:
    """The customer's last messages before an input, oldest first."""
    where = "conversation_id = %s AND role = 'customer' AND input < %s ORDER BY number DESC LIMIT %s"
    latest = statements.select(Message, where, state.conversation, before, limit)
    return [RecentMessage(role="customer", input=row.input, text=row.text) for row in reversed(latest)]


def closed_requests(state: State) -> list[Request]:
    """Those that had closed by this version, in the order of their closing."""
    if state.opened <= len(state.requests):
        return []
    rows = ClosedRequest.objects.filter(conversation_id=state.conversation, version__lte=state.version)
    return [state.with_corrections(row.request) for row in rows.order_by("version", "pk")]


def all_requests(state: State) -> list[Request]:
    """The requests that were open or closed at this version, oldest first."""
    return sorted((*closed_requests(state), *state.requests), key=lambda request: request.number)


def known_values(conversation_id: str) -> list[str]:
    """The personal values that pages mask in this conversation."""
    stored = Conversation.objects.filter(id=conversation_id).values_list("personal_json", flat=True).first()
    return list(json.loads(stored or "[]"))


def playbook_at_closing(conversation_id: str, scope: str) -> str:
    """The playbook version under which a request closed."""
    closed = ClosedRequest.objects.filter(conversation_id=conversation_id, scope=scope).values("version")
    return Version.objects.get(conversation_id=conversation_id, number__in=closed).state.playbook
