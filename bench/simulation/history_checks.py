"""Checks of what Warrant has stored about a conversation."""

from collections.abc import Iterator

from django.db.models import QuerySet

from bench.simulation.faults import Faults, InjectedError
from turns.core.contracts.agent import AGENT_METHOD
from turns.core.contracts.trace import Result
from turns.pipeline.run import MAX_TRIES
from turns.store.models import ApprovalRecord, AttemptRecord, Conversation, Job, Trace
from turns.store.verify import first_mismatch


def check_history(conversation: Conversation, faults: Faults) -> Iterator[str]:
    name = conversation.id
    if mismatch := first_mismatch(conversation):
        yield f"{name}: {mismatch}"
    for trace in Trace.objects.filter(conversation_id=name, reason="REPLY_VETOED"):
        for attempt in trace.stages.tries:
            is_agents = attempt.draft is not None and attempt.draft.method == AGENT_METHOD
            if attempt.rung == "template" and not (attempt.passed or is_agents):
                found = [each.why for verdict in attempt.validations for each in verdict.findings]
                yield f"the fixed wording was vetoed at input {trace.input} of {name}: {found}"
    for trace in _of_inputs(conversation, Result.CRASHED, Result.PARKED):
        error = trace.stages.error or ""
        if trace.result == Result.CRASHED and InjectedError.__name__ not in error:
            yield f"input {trace.input} of {name} crashed by itself: {error}"
        if trace.result == Result.PARKED and faults.failed_tries[name] < MAX_TRIES:
            yield f"input {trace.input} of {name} was parked without cause"


def check_finished(conversation: Conversation, submitted: int) -> Iterator[str]:
    own = {"conversation_id": conversation.id}
    used_up = _of_inputs(conversation, Result.COMMITTED, Result.PARKED)
    inputs = list(range(1, max(conversation.accepted, submitted) + 1))
    if list(used_up.values_list("input", flat=True)) != inputs:
        yield f"an accepted input of {conversation.id} was not used up exactly once"
    if (
        Job.objects.filter(**own).exists()
        or ApprovalRecord.objects.filter(**own, status="pending").exists()
        or AttemptRecord.objects.filter(**own, settled_at=None).exists()
    ):
        yield f"work was left over in {conversation.id} after the faults had stopped"


def _of_inputs(conversation: Conversation, *results: Result) -> QuerySet[Trace]:
    """A hand-over that gets ahead of the queue is also traced as parked, with no input."""
    traces = Trace.objects.filter(conversation=conversation, result__in=results, input__isnull=False)
    return traces.order_by("input", "id")
