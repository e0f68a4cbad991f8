"""The job that resolves an unknown outcome, by lookups and resends."""

from datetime import datetime, timedelta

from turns.contracts.inputs import Outcome
from turns.contracts.vocabulary import AttemptStatus
from turns.playbook.tools import Tool
from turns.runner.attempts import job_failures, no_news, predates_a_restore, report, tool_of
from turns.runner.ports import Ports
from turns.runner.working import MAX_TRIES
from turns.store.locking import release_connection
from turns.store.models import AttemptRecord, Conversation, Job
from turns.store.switches import is_paused

# Lookups go on this long after the intent, even when a person has settled it.
DOUBLE_CHECK = timedelta(hours=24)


def resolve_unknown(job: Job, ports: Ports) -> timedelta | None:
    record = AttemptRecord.objects.get(key=job.subject)
    if job.tries > MAX_TRIES:
        # It counts as a try that brought no news, and when those run out a person is asked.
        report(job, record, no_news(record, job_failures(job)), ports)
        return None
    tool, call = tool_of(record), (record.tool, tool_of(record), record.write.values, record.key)
    if record.status != AttemptStatus.UNKNOWN:
        return _double_check(job, record, ports)
    # Resends alternate with lookups.
    resend = (not tool.can_be_looked_up or record.tries % 2 == 0) and _may_resend(record, tool, ports.now())
    release_connection()
    if resend:
        outcome = Outcome(observation=ports.tools.resend(*call))
    elif tool.can_be_looked_up:
        outcome = Outcome(observation=ports.tools.look_up(*call))
    else:
        outcome = no_news(record, "it can neither be looked up nor safely sent again")
    report(job, record, outcome, ports)
    return None


def _may_resend(record: AttemptRecord, tool: Tool, now: datetime) -> bool:
    conversation = Conversation.objects.get(id=record.conversation_id)
    request = conversation.state.request(record.scope)
    if request is None or request.attempt is None or request.attempt.key != record.key:
        return False  # it has been settled since its row was read
    return (
        tool.deduplicates
        and now - record.intended_at < tool.remembers * 0.9
        # A person who is asked could not know of a resend in flight.
        and not record.needs_person
        and not is_paused(record.tool)
        # The customer may have taken the request back in the time that the backup does not cover.
        and not predates_a_restore(conversation, request.attempt)
    )


def _double_check(job: Job, record: AttemptRecord, ports: Ports) -> timedelta | None:
    tool = tool_of(record)
    if not record.settled_by_person or record.contradicted or not tool.can_be_looked_up:
        return None
    release_connection()
    observation = ports.tools.look_up(record.tool, tool, record.write.values, record.key)
    if observation.status is not AttemptStatus.UNKNOWN:
        report(job, record, Outcome(observation=observation), ports)
        return None
    return timedelta(minutes=10) if ports.now() - record.intended_at < DOUBLE_CHECK else None
