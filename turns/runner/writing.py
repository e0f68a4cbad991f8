"""Lets an intent out, once; and works off an outcome that is unknown."""

import logging
from datetime import datetime, timedelta
from typing import Literal

from django.db import transaction

from turns.contracts.events import StartAttempt
from turns.contracts.evidence import Observation, input_number_of
from turns.contracts.inputs import Holdup, Outcome, Payload, Wake
from turns.contracts.state import Attempt
from turns.contracts.trace import Result, Stages
from turns.contracts.vocabulary import AttemptStatus
from turns.engine.invariants import InvariantError, check_start
from turns.jobs import leases
from turns.jobs.outages import outlast
from turns.playbook.tools import Tool
from turns.runner.halting import halt
from turns.runner.ports import Ports
from turns.runner.preparing import WARRANT_VERSION
from turns.runner.submitting import submit
from turns.runner.working import MAX_TRIES
from turns.store import resources
from turns.store.committing import Commit, commit
from turns.store.locking import locked, release_connection
from turns.store.models import AttemptRecord, Conversation, Input, Job
from turns.store.playbooks import playbook_of
from turns.store.switches import is_cautious, is_paused

logger = logging.getLogger(__name__)

# A message accepted within this time of an intent is heard before the write starts. A later one
# would have come too late on an idle system as well, so a stream of them cannot hold a write for ever.
SECOND_THOUGHTS = timedelta(seconds=5)
# After this long, what an intent rests on is read again.
FRESHNESS = timedelta(minutes=5)
# A wait shorter than this is not worth telling the customer about.
QUIET_WAIT = timedelta(seconds=3)
# Lookups go on this long after the intent, even when a person has settled it.
DOUBLE_CHECK = timedelta(hours=24)

_Start = Literal["started", "gone", "lost", "inputs", "busy", "paused", "stale"]


def send_write(job: Job, ports: Ports) -> timedelta | None:
    with locked(job.conversation_id) as conversation:
        record = AttemptRecord.objects.filter(key=job.subject, status=AttemptStatus.PENDING).first()
        if record is None:
            return None
        if record.started_at:
            start: _Start = "lost"
        elif job.tries > MAX_TRIES:
            why = f"The write was not sent: {_failures(job)}."
            _give_up(conversation, record, "WRITE_NOT_STARTED", why, ports, tell=True)
            return None
        else:
            # Fetched first: once the write has started, nothing may fail before it is sent.
            call = (record.tool, _tool(record), record.write.values, record.key)
            start = _start(conversation, record, ports)
    if start == "started":
        release_connection()
        logger.info("write started", extra=_ids(record))
        observation = ports.tools.call(*call)
        _report(job, record, Outcome(observation=observation), ports)
    elif start == "lost":
        _report(job, record, _no_news(record, "the worker that started it stopped answering"), ports)
    elif start == "stale":
        _report(job, record, Holdup(key=record.key, cause=start), ports)
    elif start == "inputs" or (start == "busy" and ports.now() - record.intended_at < QUIET_WAIT):
        return timedelta(seconds=0.1)
    elif start != "gone":
        if not record.held_up:
            submit(record.conversation_id, Holdup(key=record.key, cause=start), ports, record.turn)
        return timedelta(seconds=2)
    return None


def resolve_unknown(job: Job, ports: Ports) -> timedelta | None:
    record = AttemptRecord.objects.get(key=job.subject)
    if job.tries > MAX_TRIES:
        # It counts as a try that brought no news, and when those run out a person is asked.
        _report(job, record, _no_news(record, _failures(job)), ports)
        return None
    tool, call = _tool(record), (record.tool, _tool(record), record.write.values, record.key)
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
        outcome = _no_news(record, "it can neither be looked up nor safely sent again")
    _report(job, record, outcome, ports)
    return None


def wake_conversation(job: Job, ports: Ports) -> None:
    with transaction.atomic():
        submit(job.conversation_id, Wake(), ports)
        leases.held(job).delete()


def _start(conversation: Conversation, record: AttemptRecord, ports: Ports) -> _Start:
    """Serialised with the acceptance of inputs. Once this transaction commits, a crash means UNKNOWN."""
    waiting = Input.objects.filter(conversation=conversation, number__gt=conversation.worked)
    if waiting.exclude(kind="message", accepted_at__gt=record.intended_at + SECOND_THOUGHTS).exists():
        return "inputs"
    state = conversation.state
    request = state.request(record.scope)
    if request is None or request.attempt is None or request.attempt.key != record.key:
        return "gone"
    if violations := check_start(request):
        raise InvariantError(violations)
    if _predates_a_restore(conversation, request.attempt):
        why = "The write was not sent: its yes is older than a restore, and may have been acted on since."
        _give_up(conversation, record, "RESTORED", why, ports, tell=False)
        return "gone"
    if is_paused(record.tool):
        return "paused"
    if request.attempt.approval is None and is_cautious(record.tool):
        return "stale"
    # The customer was told that nothing has been done yet, so whatever they have said since comes first.
    unheard, now = record.held_up and waiting.exists(), ports.now()
    taken = resources.take(request.attempt, fresh=now - record.intended_at < FRESHNESS and not unheard)
    if taken != "taken":
        return taken
    stages = Stages(warrant=WARRANT_VERSION, playbook=state.playbook)
    events = (StartAttempt(scope=record.scope, key=record.key),)
    commit(conversation, Commit(state, record.turn, None, Result.WRITE_STARTED, stages, events), now)
    return "started"


def _give_up(
    conversation: Conversation, record: AttemptRecord, reason: str, why: str, ports: Ports, *, tell: bool
) -> None:
    """Nothing was sent, so the intent can be withdrawn, and the job with it."""
    logger.error("write could not be started", extra=_ids(record))
    halt(conversation, [record.scope], reason, why, record.turn, ports.now(), tell=tell)
    submit(conversation.id, Wake(), ports, record.turn)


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
        and not _predates_a_restore(conversation, request.attempt)
    )


def _predates_a_restore(conversation: Conversation, attempt: Attempt) -> bool:
    """Judged by the yes, since an input that waited in the backup can make a new intent of an old one."""
    later = Input.objects.filter(conversation=conversation, number__gt=input_number_of(attempt.confirmation))
    return later.filter(kind="restored").exists()


def _double_check(job: Job, record: AttemptRecord, ports: Ports) -> timedelta | None:
    tool = _tool(record)
    if not record.settled_by_person or record.contradicted or not tool.can_be_looked_up:
        return None
    release_connection()
    observation = ports.tools.look_up(record.tool, tool, record.write.values, record.key)
    if observation.status is not AttemptStatus.UNKNOWN:
        _report(job, record, Outcome(observation=observation), ports)
        return None
    return timedelta(minutes=10) if ports.now() - record.intended_at < DOUBLE_CHECK else None


def _report(job: Job, record: AttemptRecord, payload: Payload, ports: Ports) -> None:
    """Even a worker that has lost its lease reports what it saw. A report made twice settles once."""

    def store() -> None:
        with transaction.atomic():
            submit(record.conversation_id, payload, ports, record.turn)
            leases.held(job).delete()

    # This thread may hold the only copy of the answer.
    outlast(store)
    if isinstance(payload, Outcome):
        seen = payload.observation
        logger.info("outcome reported", extra=_ids(record) | {"status": seen.status, "via": seen.via})


def _ids(record: AttemptRecord) -> dict[str, str]:
    return {
        "conversation": record.conversation_id,
        "turn": record.turn,
        "key": record.key,
        "tool": record.tool,
    }


def _failures(job: Job) -> str:
    return f"its job failed {MAX_TRIES} times ({job.error or 'the worker died'})"


def _no_news(record: AttemptRecord, why: str) -> Outcome:
    unknown = Observation(
        tool=record.tool,
        arguments=record.write.values,
        status=AttemptStatus.UNKNOWN,
        error=why,
        key=record.key,
        via="recovery",
    )
    return Outcome(observation=unknown)


def _tool(record: AttemptRecord) -> Tool:
    return playbook_of(record.playbook_id).tools[record.tool]
