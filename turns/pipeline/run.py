"""Uses up a conversation's inputs, in order."""

import logging
import traceback

from turns.core.contracts.trace import Result
from turns.core.engine.invariants import InvariantError
from turns.core.engine.unread import next_to_reread
from turns.pipeline.commit import Preparation
from turns.pipeline.jobs import leases
from turns.pipeline.jobs.outages import is_outage
from turns.pipeline.ports import Ports
from turns.pipeline.submit import wake_workers
from turns.pipeline.wait import announce
from turns.store import statements
from turns.store.commit import ConflictError, commit, record_loss
from turns.store.inputs import accept_reread
from turns.store.locks import head_of, locked
from turns.store.models import Conversation, Input, Job

logger = logging.getLogger(__name__)

# Claims of one input that may end in a crash, or a dead worker, before it is parked.
MAX_TRIES = 5
# Drafts in a row that newer messages may push aside. After that the reply goes out regardless.
MAX_DROPPED = 3


def work_inputs(job: Job, ports: Ports) -> None:
    while _work_next(job, ports) and leases.note_progress(job):
        pass


def _work_next(job: Job, ports: Ports) -> bool:
    """Returns whether there may be more to do."""
    conversation = head_of(job.conversation_id)
    if conversation.worked == conversation.accepted:
        return False
    following = (conversation.id, conversation.worked + 1)
    [stored] = statements.select(Input, "conversation_id = %s AND number = %s", *following)
    preparation = Preparation(conversation.state, stored, ports)
    try:
        if job.tries > MAX_TRIES:
            preparation.park(f"It failed {MAX_TRIES} times ({job.error or 'the worker died'}).")
            return _commit(job, preparation, Result.PARKED)
        preparation.run()
        return _commit(job, preparation, Result.COMMITTED)
    except ConflictError as conflict:
        _record(preparation, Result.CONFLICT, str(conflict))
        return True
    except Exception as error:
        if is_outage(error):
            raise  # no fault of this input, so it leaves no crash on record
        _record(preparation, Result.CRASHED, "".join(traceback.format_exception(error, limit=-6)))
        if isinstance(error, InvariantError):
            job.tries = max(job.tries, MAX_TRIES)  # the same input would break it the same way
        raise


def _commit(job: Job, preparation: Preparation, result: Result) -> bool:
    ports, stored = preparation.ports, preparation.stored
    with locked(stored.conversation_id) as conversation:
        change = preparation.commit(result, _is_superseded(conversation, preparation))
        if number := next_to_reread(preparation.context.state):
            accept_reread(conversation, number, stored.number, ports.now())
        due = commit(conversation, change, ports.now())
    logger.info(
        "input worked", extra={"conversation": conversation.id, "turn": stored.turn, "result": result}
    )
    announce(conversation.id)
    wake_workers(due, ports)
    if conversation.worked < conversation.accepted:
        return True
    leases.note_removed(job)
    return False


def _is_superseded(conversation: Conversation, preparation: Preparation) -> bool:
    """Whether something newer is waiting that the draft did not know of."""
    if conversation.accepted == preparation.stored.number:
        return False
    newer = Input.objects.filter(conversation=conversation, number__gt=preparation.stored.number)
    kinds = set(newer.values_list("kind", flat=True))
    return bool(kinds & {"correction", "take_over", "edit", "close_request"}) or (
        "message" in kinds and preparation.base.dropped < MAX_DROPPED
    )


def _record(preparation: Preparation, result: Result, error: str) -> None:
    preparation.stages = preparation.stages.replace(error=error.encode(errors="replace").decode())
    record_loss(preparation.commit(result), preparation.ports.now())
