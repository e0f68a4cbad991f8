"""The job that resolves an unknown outcome, by lookups and resends."""

from datetime import datetime, timedelta

from turns.core.contracts.evidence import Observation
from turns.core.contracts.inputs import WriteOutcome
from turns.core.contracts.statuses import AttemptStatus
from turns.core.playbook.tools import Tool
from turns.core.reasons.tools import ToolReason
from turns.pipeline.ports import Ports
from turns.pipeline.run import MAX_TRIES
from turns.pipeline.write_attempts import job_failures, predates_a_restore, report, tool_of, unknown_outcome
from turns.store.locks import release_connection
from turns.store.models import AttemptRecord, Conversation, Input, Job
from turns.store.switches import is_paused

# Lookups go on this long after a person has settled a write, ever less often.
DOUBLE_CHECK = timedelta(days=7)


def resolve_unknown(job: Job, ports: Ports) -> timedelta | None:
    record = AttemptRecord.objects.get(key=job.subject)
    location = _status_location(record)
    if job.tries > MAX_TRIES:
        # Count it as another unknown outcome, so that staff are asked when the retries run out.
        observation = unknown_outcome(record, job_failures(job)).observation
    elif record.status != AttemptStatus.UNKNOWN:
        return _double_check(job, record, location, ports)
    else:
        observation = _try_again(record, location, ports)
    # Keep the location, because the engine decides from the latest observation whether to poll again.
    report(
        job,
        record,
        WriteOutcome(observation=observation.replace(location=observation.location or location)),
        ports,
    )
    return None


def _try_again(record: AttemptRecord, location: str | None, ports: Ports) -> Observation:
    tool = tool_of(record)
    # Resends alternate with lookups. A write with a status URL was received, and needs no resend.
    resend = (
        not location
        and (not tool.can_be_looked_up or record.tries % 2 == 0)
        and _may_resend(record, tool, ports.now())
    )
    release_connection()
    if resend:
        return ports.tools.resend(record.tool, tool, record.write.values, record.key)
    if location or tool.can_be_looked_up:
        return _look_up(record, tool, location, ports)
    return unknown_outcome(record, ToolReason.CANNOT_RESOLVE()).observation


def _look_up(record: AttemptRecord, tool: Tool, location: str | None, ports: Ports) -> Observation:
    call = (record.tool, tool, record.write.values, record.key)
    if location is None:
        return ports.tools.look_up(*call)
    polled = ports.tools.poll(*call, location)
    settles = polled.status is not AttemptStatus.UNKNOWN
    if settles or polled.retry_after or not tool.can_be_looked_up:
        return polled
    return ports.tools.look_up(*call)


def _status_location(record: AttemptRecord) -> str | None:
    reports = Input.objects.filter(conversation_id=record.conversation_id, turn=record.turn, kind="outcome")
    for row in reports.order_by("-number"):
        payload = row.arrival.payload
        if (
            isinstance(payload, WriteOutcome)
            and payload.observation.key == record.key
            and payload.observation.location
        ):
            return payload.observation.location
    return None


def _may_resend(record: AttemptRecord, tool: Tool, now: datetime) -> bool:
    conversation = Conversation.objects.get(id=record.conversation_id)
    request = conversation.state.request(record.scope)
    if request is None or request.attempt is None or request.attempt.key != record.key:
        return False  # it has been settled since its row was read
    return (
        tool.deduplicates
        and now - record.intended_at < tool.remembers * 0.9
        # Staff who are asked to settle it would not know of a resend in flight.
        and not record.needs_person
        and not is_paused(record.tool)
        # The customer may have taken the request back in the time that the backup does not cover.
        and not predates_a_restore(conversation, request.attempt)
    )


def _double_check(job: Job, record: AttemptRecord, location: str | None, ports: Ports) -> timedelta | None:
    tool = tool_of(record)
    if not record.settled_by_person or record.contradicted or not (location or tool.can_be_looked_up):
        return None
    release_connection()
    observation = _look_up(record, tool, location, ports)
    if observation.status is not AttemptStatus.UNKNOWN:
        report(job, record, WriteOutcome(observation=observation), ports)
        return None
    since = ports.now() - (record.settled_at or record.intended_at)
    return max(timedelta(minutes=10), since / 8) if since < DOUBLE_CHECK else None
