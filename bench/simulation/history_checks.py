"""Checks of what Warrant has stored about a conversation."""

from collections.abc import Iterator

from bench.simulation.faults import Faults, InjectedError
from turns.core.contracts.trace import Result
from turns.pipeline.run import MAX_TRIES
from turns.store.models import ApprovalRecord, AttemptRecord, Conversation, Job, Trace
from turns.store.verify import first_mismatch


def check_history(conversation: Conversation, faults: Faults) -> Iterator[str]:
    name = conversation.id
    if mismatch := first_mismatch(conversation):
        yield f"{name}: {mismatch}"
    for trace in Trace.objects.filter(conversation_id=name, reason="REPLY_VETOED"):
        yield f"the fixed wording was vetoed at input {trace.input} of {name}"
    troubled = Trace.objects.filter(conversation_id=name, result__in=(Result.CRASHED, Result.PARKED))
    for trace in troubled.order_by("id"):
        error = trace.stages.error or ""
        if trace.result == Result.CRASHED and InjectedError.__name__ not in error:
            yield f"input {trace.input} of {name} crashed by itself: {error}"
        if trace.result == Result.PARKED and faults.failed_tries[name] < MAX_TRIES:
            yield f"input {trace.input} of {name} was parked without cause"


def check_finished(conversation: Conversation, submitted: int) -> Iterator[str]:
    own = {"conversation_id": conversation.id}
    used_up = Trace.objects.filter(**own, result__in=(Result.COMMITTED, Result.PARKED))
    inputs = list(range(1, max(conversation.accepted, submitted) + 1))
    if list(used_up.order_by("input").values_list("input", flat=True)) != inputs:
        yield f"an accepted input of {conversation.id} was not used up exactly once"
    if (
        Job.objects.filter(**own).exists()
        or ApprovalRecord.objects.filter(**own, status="pending").exists()
        or AttemptRecord.objects.filter(**own, settled_at=None).exists()
    ):
        yield f"work was left over in {conversation.id} after the faults had stopped"
