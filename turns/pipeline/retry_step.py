from turns.core.contracts.inputs import Operator, RetryStep
from turns.core.reasons.field import WITH_CODES
from turns.store.models import ClosedRequest
from turns.store.queries import playbook_at_closing


def retry_of(conversation_id: str, scope: str, by: Operator) -> RetryStep:
    """The input that retries this request's stopped step. The engine's `can_retry` says when."""
    closed = ClosedRequest.objects.filter(conversation_id=conversation_id, scope=scope).first()
    if closed is None:
        return RetryStep(scope=scope, by=by)
    return RetryStep(
        scope=scope,
        by=by,
        closed=closed.request.model_dump(mode="json", context=WITH_CODES),
        playbook=playbook_at_closing(conversation_id, scope),
    )
