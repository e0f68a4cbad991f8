"""The jobs that process a conversation's inputs in order, and add one at a deadline."""

import logging
import traceback

from django.db import transaction

from turns.core.contracts.inputs import Wake
from turns.core.contracts.trace import Result
from turns.core.engine.agent.drafts import has_more_to_say
from turns.core.engine.invariants import InvariantError
from turns.core.engine.merge import fold
from turns.core.engine.unread import next_to_reread
from turns.core.reasons.stops import StopReason
from turns.pipeline.commit import commit_of, park, process
from turns.pipeline.input_run import InputRun
from turns.pipeline.jobs import leases
from turns.pipeline.jobs.outages import is_outage
from turns.pipeline.ports import Ports
from turns.pipeline.submit import submit, wake_workers
from turns.pipeline.wait import notify_waiters
from turns.store.commit import ConflictError, commit, record_failed_attempt
from turns.store.inputs import accept, accept_reread
from turns.store.locks import load_conversation, locked
from turns.store.models import Conversation, Input, Job
from turns.store.queries import next_input

logger = logging.getLogger(__name__)

# How often an input may crash, or its worker die, before it is parked.
MAX_TRIES = 5
# How many drafts in a row newer messages may supersede. The next reply is sent regardless.
MAX_DROPPED = 3


def work_inputs(job: Job, ports: Ports) -> None:
    while _work_next(job, ports) and leases.note_progress(job):
        pass


def wake_conversation(job: Job, ports: Ports) -> None:
    with transaction.atomic():
        submit(job.owner_id, Wake(), ports)
        leases.held(job).delete()


def _work_next(job: Job, ports: Ports) -> bool:
    """Returns whether there may be more to do."""
    conversation = load_conversation(job.owner_id)
    if conversation.worked == conversation.accepted:
        return False
    stored = next_input(conversation)
    run = InputRun(conversation.state, stored, ports)
    try:
        with ports.tracer.input(stored):
            if job.tries > MAX_TRIES:
                why = job.error or StopReason.WORKER_DIED()
                park(run, StopReason.INPUT_FAILED(count=MAX_TRIES, why=why))
                return _commit(job, run, Result.PARKED)
            process(run)
            return _commit(job, run, Result.COMMITTED)
    except ConflictError as conflict:
        _record(run, Result.CONFLICT, str(conflict))
        return True
    except Exception as error:
        if is_outage(error):
            raise  # not caused by this input, so record no crash
        _record(run, Result.CRASHED, "".join(traceback.format_exception(error, limit=-6)))
        if isinstance(error, InvariantError):
            job.tries = max(job.tries, MAX_TRIES)  # a retry would fail the same way
        raise


def _commit(job: Job, run: InputRun, result: Result) -> bool:
    ports, stored = run.ports, run.stored
    with ports.tracer.stage("commit"), locked(stored.conversation_id) as conversation:
        change = commit_of(run, result, _is_superseded(conversation, run))
        if number := next_to_reread(run.context.state):
            accept_reread(conversation, number, stored.number, ports.now())
        if stored.kind == "draft" and has_more_to_say(fold(change.base, change.events)):
            accept(conversation, Wake(), ports.now(), stored.turn)
        due = commit(conversation, change, ports.now())
    logger.info(
        "input worked", extra={"conversation": conversation.id, "turn": stored.turn, "result": result}
    )
    notify_waiters(conversation.id)
    wake_workers(due, ports)
    if conversation.worked < conversation.accepted:
        return True
    leases.note_removed(job)
    return False


def _is_superseded(conversation: Conversation, run: InputRun) -> bool:
    """Whether a newer input is waiting that makes the draft outdated."""
    if conversation.accepted == run.stored.number:
        return False
    newer = Input.objects.filter(conversation=conversation, number__gt=run.stored.number)
    kinds = set(newer.values_list("kind", flat=True))
    return bool(kinds & {"correction", "take_over", "edit", "close_request"}) or (
        "message" in kinds and run.base.dropped < MAX_DROPPED
    )


def _record(run: InputRun, result: Result, error: str) -> None:
    run.trace(error=error.encode(errors="replace").decode())
    record_failed_attempt(commit_of(run, result), run.ports.now())
