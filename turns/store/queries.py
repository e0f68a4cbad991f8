from collections.abc import Iterable

from turns.core.contracts.evidence import Evidence, Observation, Observed
from turns.core.contracts.state import Request, State
from turns.store import statements
from turns.store.models import ClosedRequest, EvidenceRecord, Input


def evidence_by_id(conversation_id: str, ids: Iterable[str]) -> dict[str, Evidence]:
    if not (refs := sorted(set(ids))):
        return {}
    where = f"conversation_id = %s AND ref IN ({statements.marks(refs)})"
    return {row.ref: row.evidence for row in statements.select(EvidenceRecord, where, conversation_id, *refs)}


def observations_of(state: State) -> dict[str, Observation]:
    ids = [reading.evidence for request in state.requests for reading in request.readings.values()]
    ids += [request.repairs.receipt.evidence for request in state.requests if request.repairs]
    found = evidence_by_id(state.conversation, ids)
    return {ref: item.observation for ref, item in found.items() if isinstance(item, Observed)}


def messages_between(state: State, after: int, before: int) -> list[int]:
    inputs = Input.objects.filter(conversation_id=state.conversation, number__gt=after, number__lt=before)
    return list(inputs.filter(kind="message").order_by("number").values_list("number", flat=True))


def all_requests(state: State) -> list[Request]:
    """The requests that were open or closed at this version, oldest first."""
    rows = ClosedRequest.objects.filter(conversation_id=state.conversation, version__lte=state.version)
    closed = [row.request for row in rows] if state.opened > len(state.requests) else []
    return sorted((*closed, *state.requests), key=lambda request: int(request.scope[1:]))
