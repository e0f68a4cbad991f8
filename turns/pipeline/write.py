"""The job that starts and sends a write."""

import logging
from datetime import timedelta
from typing import Literal

from turns.core.contracts.events import StartAttempt
from turns.core.contracts.inputs import Wake, WriteDelay, WriteOutcome
from turns.core.contracts.statuses import AttemptStatus
from turns.core.contracts.trace import Result, Stages
from turns.core.engine.invariants import InvariantError, check_start
from turns.core.reasons.stops import StopReason
from turns.core.reasons.tools import ToolReason
from turns.pipeline.ports import Ports
from turns.pipeline.revoke_consent import revoke_and_hand_over
from turns.pipeline.run import MAX_TRIES
from turns.pipeline.submit import submit
from turns.pipeline.version import WARRANT_VERSION
from turns.pipeline.write_attempts import (
    job_failures,
    log_ids,
    predates_a_restore,
    report,
    tool_of,
    unknown_outcome,
    write_start,
)
from turns.store import resources
from turns.store.attempts import pending_attempt
from turns.store.commit import Commit, commit
from turns.store.erasure_keys import pause_if_key_is_lost
from turns.store.locks import locked, release_connection
from turns.store.lost_writes import was_made_before_a_restore
from turns.store.models import AttemptRecord, Conversation, Input, Job
from turns.store.playbooks import active_id
from turns.store.switches import is_approval_forced, is_paused

logger = logging.getLogger(__name__)

# After this long, an intent's lookups are repeated.
FRESHNESS = timedelta(minutes=5)
# A wait shorter than this is not worth telling the customer about.
QUIET_WAIT = timedelta(seconds=3)

_Start = Literal["started", "gone", "lost", "repeated", "inputs", "busy", "paused", "stale"]
_WHY_UNKNOWN = {"lost": ToolReason.WORKER_STOPPED(), "repeated": StopReason.DATABASE_RESTORED()}


def send_write(job: Job, ports: Ports) -> timedelta | None:
    with locked(job.owner_id) as conversation:
        record = pending_attempt(job.subject)
        if record is None:
            return None
        if record.started_at:
            start: _Start = "lost"
        elif job.tries > MAX_TRIES:
            why = StopReason.WRITE_NOT_SENT(why=job_failures(job))
            _give_up(conversation, record, "WRITE_NOT_STARTED", why, ports)
            return None
        else:
            # Fetched first: once the write has started, nothing may fail before it is sent.
            call = (record.tool, tool_of(record), record.write.values, record.key)
            used_up = write_start(conversation, record)
            start = _start(conversation, record, ports)
    if start == "started":
        release_connection()
        logger.info("write started", extra=log_ids(record))
        observation = ports.tools.call(*call)
        may_retry = observation.status is AttemptStatus.FAILURE and observation.retry_after is not None
        report(
            job, record, WriteOutcome(observation=observation, start=used_up if may_retry else None), ports
        )
    elif start in _WHY_UNKNOWN:
        report(job, record, unknown_outcome(record, _WHY_UNKNOWN[start]), ports)
    elif start == "stale":
        report(job, record, WriteDelay(key=record.key, cause=start), ports)
    elif start == "inputs" or (start == "busy" and ports.now() - record.intended_at < QUIET_WAIT):
        return timedelta(seconds=0.1)
    elif start != "gone":
        if not record.held_up:
            submit(record.conversation_id, WriteDelay(key=record.key, cause=start), ports, record.turn)
        return timedelta(seconds=2)
    return None


def _start(conversation: Conversation, record: AttemptRecord, ports: Ports) -> _Start:
    """Start the write, serialised with accepting inputs. After this commits, a crash means UNKNOWN."""
    is_waiting = conversation.accepted > conversation.worked
    # A delayed write does not start ahead of waiting messages either: below, it is planned again.
    if is_waiting and not (record.held_up and _only_messages_wait(conversation)):
        return "inputs"
    state = conversation.state
    request = state.request(record.scope)
    if request is None or request.attempt is None or request.attempt.key != record.key:
        return "gone"
    if violations := check_start(state, request):
        raise InvariantError(violations)
    if predates_a_restore(conversation, request.attempt):
        why = StopReason.CONFIRMED_BEFORE_RESTORE()
        _give_up(conversation, record, "RESTORED", why, ports)
        return "gone"
    if is_paused(record.tool) or pause_if_key_is_lost():
        return "paused"
    if request.attempt.approval is None and is_approval_forced(record.tool):
        return "stale"
    judged_under = (request.look and request.look.newer_playbook) or state.playbook
    if judged_under != active_id(conversation.playbook):
        return "stale"
    # The customer was told that nothing has been done yet, so their later messages come first.
    has_unread, now = record.held_up and is_waiting, ports.now()
    taken = resources.take(request.attempt, fresh=now - record.intended_at < FRESHNESS and not has_unread)
    if taken != "taken":
        return taken
    stages = Stages(warrant=WARRANT_VERSION, playbook=state.playbook)
    events = (StartAttempt(scope=record.scope, key=record.key),)
    commit(conversation, Commit(state, record.turn, None, Result.WRITE_STARTED, stages, events), now)
    return "repeated" if was_made_before_a_restore(record.key) else "started"


def _only_messages_wait(conversation: Conversation) -> bool:
    waiting = Input.objects.filter(conversation=conversation, number__gt=conversation.worked)
    return not waiting.exclude(kind="message").exists()


def _give_up(conversation: Conversation, record: AttemptRecord, reason: str, why: str, ports: Ports) -> None:
    """Nothing was sent, so the intent can be withdrawn, and the job with it."""
    logger.error("write could not be started", extra=log_ids(record))
    revoke_and_hand_over(conversation, [record.scope], reason, why, record.turn, ports.now())
    submit(conversation.id, Wake(), ports, record.turn)
