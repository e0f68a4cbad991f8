"""Reads what became of an outside agent's calls."""

from datetime import datetime

from turns.core.contracts import events as e
from turns.core.contracts.agent import CallReason, call_id
from turns.core.contracts.inputs import Refusal
from turns.core.contracts.state import Request, State
from turns.core.engine.agent.articles import search_result
from turns.core.engine.agent.status import CallReport, CallStatus, report_call, result_evidence
from turns.store import statements
from turns.store.locks import load_conversation
from turns.store.models import ClosedRequest, Conversation, Trace, Version
from turns.store.queries import observations_by_id

_RECENT = (
    "SELECT COUNT(*) FROM turns_input "
    "WHERE conversation_id = %s AND number > %s AND kind = %s AND accepted_at > %s"
)
# Only this many inputs are searched, so the count costs the same in a conversation of any length.
_SEARCHED = 500


def count_since(conversation: Conversation, kind: str, since: datetime) -> int:
    [(count,)] = statements.run(_RECENT, conversation.id, conversation.accepted - _SEARCHED, kind, since)
    return int(count)


def call_report(trace: Trace, refusal: Refusal | None) -> CallReport:
    """`trace` is the commit that consumed the call's input."""
    own_id, conversation = call_id(trace.input or 0), trace.conversation_id
    if refusal:
        return CallReport(own_id, CallStatus.BLOCKED, (CallReason(code=refusal.code, text=refusal.why),))
    if found := trace.stages.search:
        return CallReport(own_id, CallStatus.SUCCEEDED, (), search_result(found))
    versions = statements.select(Version, "conversation_id = %s AND number = %s", conversation, trace.version)
    scopes = [
        x.scope for version in versions for x in version.events if isinstance(x, e.OpenCall | e.JoinCall)
    ]
    if not scopes:
        return CallReport(own_id, CallStatus.SUCCEEDED)  # a hand-over, which needs no request
    state = load_conversation(conversation).state
    request = _request(state, scopes[0])
    return report_call(request, state, observations_by_id(conversation, result_evidence(request)))


def _request(state: State, scope: str) -> Request:
    """If staff have retried the request, its latest successor."""
    while scope in state.retried:
        later = ClosedRequest.objects.filter(conversation_id=state.conversation, version__lte=state.version)
        requests = (*state.requests, *(row.request for row in later))
        scope = next(request.scope for request in requests if request.retries == scope)
    if request := state.request(scope):
        return request
    [closed] = statements.select(
        ClosedRequest, "conversation_id = %s AND scope = %s", state.conversation, scope
    )
    return closed.request
