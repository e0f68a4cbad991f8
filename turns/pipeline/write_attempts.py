"""Helpers shared by the job that sends a write and the job that resolves its outcome."""

import logging

from django.db import transaction

from turns.core.contracts.evidence import Observation, input_number_of
from turns.core.contracts.inputs import Payload, WriteOutcome, WriteStart
from turns.core.contracts.state import Attempt
from turns.core.contracts.statuses import AttemptStatus
from turns.core.playbook.tools import Tool
from turns.core.reasons.field import WITH_CODES
from turns.core.reasons.stops import StopReason
from turns.pipeline.jobs import leases
from turns.pipeline.jobs.outages import retry_during_outage
from turns.pipeline.ports import Ports
from turns.pipeline.run import MAX_TRIES
from turns.pipeline.submit import submit
from turns.store.models import AttemptRecord, Conversation, Input, Job
from turns.store.playbooks import playbook_of
from turns.store.resources import count_late_success

logger = logging.getLogger(__name__)


def report(job: Job, record: AttemptRecord, payload: Payload, ports: Ports) -> None:
    """Submit what a worker observed, even if it lost its lease. A duplicate report settles only once."""

    def store() -> None:
        try:
            with transaction.atomic():
                submit(record.conversation_id, payload, ports, record.turn)
                leases.finish(job)
        except Conversation.DoesNotExist:
            if isinstance(payload, WriteOutcome) and payload.observation.status is AttemptStatus.SUCCESS:
                count_late_success(record, ports.now())

    # This thread may hold the only copy of the answer.
    retry_during_outage(store)
    if isinstance(payload, WriteOutcome):
        seen = payload.observation
        logger.info("outcome reported", extra=log_ids(record) | {"status": seen.status, "via": seen.via})


def log_ids(record: AttemptRecord) -> dict[str, str]:
    return {
        "conversation": record.conversation_id,
        "turn": record.turn,
        "key": record.key,
        "tool": record.tool,
    }


def job_failures(job: Job) -> str:
    return StopReason.JOB_FAILED(count=MAX_TRIES, why=job.error or StopReason.WORKER_DIED())


def unknown_outcome(record: AttemptRecord, why: str) -> WriteOutcome:
    unknown = Observation(
        tool=record.tool,
        arguments=record.write.values,
        status=AttemptStatus.UNKNOWN,
        error=why,
        key=record.key,
        via="recovery",
    )
    return WriteOutcome(observation=unknown)


def tool_of(record: AttemptRecord) -> Tool:
    return playbook_of(record.playbook_id).tools[record.tool]


def predates_a_restore(conversation: Conversation, attempt: Attempt) -> bool:
    """Compare with the confirmation, since an input queued in the backup can make a new intent from it."""
    confirmed = input_number_of(attempt.confirmation)
    if confirmed == conversation.accepted:
        return False
    return Input.objects.filter(conversation=conversation, number__gt=confirmed, kind="restored").exists()


def write_start(conversation: Conversation, record: AttemptRecord) -> WriteStart | None:
    """Call just before the start, which removes the consent from the state."""
    request = conversation.state.request(record.scope)
    if request is None or request.confirmation is None:
        return None
    return WriteStart(
        deferrals=request.deferrals,
        confirmation=request.confirmation.model_dump(mode="json"),
        approval=request.approval.model_dump(mode="json", context=WITH_CODES) if request.approval else None,
    )
