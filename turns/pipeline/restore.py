"""What must happen before Warrant runs on a database that came back from a backup.

The outside world kept going after the backup. Any write that the backup shows as open may have gone
out, and so may any that it shows as only a yes or an approval away.
"""

from dataclasses import dataclass

from turns.core.contracts.inputs import Restored
from turns.core.contracts.state import Request
from turns.core.contracts.statuses import AttemptStatus, Phase
from turns.pipeline.ports import Ports
from turns.pipeline.revoke_consent import halt
from turns.pipeline.submit import submit
from turns.store import outbox
from turns.store.locks import locked
from turns.store.models import Conversation, Input, Pause

# The pause's reason while the conversations have not all been gone through, and after that.
UNFINISHED = "a restore is unfinished"
FINISHED = "restored from a backup"

_WHY = "The database was restored from a backup. What was about to be done here may have been done since."


@dataclass
class RestoreResult:
    open_writes: int = 0
    handed_over: int = 0


def after_restore(ports: Ports) -> RestoreResult:
    """Safe to repeat, and so to interrupt."""
    Pause.objects.update_or_create(tool=Pause.EVERY_TOOL, defaults={"reason": UNFINISHED})
    outbox.hold_after_restore()
    aftermath = RestoreResult()
    everything = Conversation.objects.order_by("id").iterator()
    unfinished = [row.id for row in everything if row.worked < row.accepted or row.state.requests]
    for conversation_id in unfinished:
        _secure(conversation_id, ports, aftermath)
    Pause.objects.filter(tool=Pause.EVERY_TOOL).update(reason=FINISHED)
    return aftermath


def _secure(conversation_id: str, ports: Ports, aftermath: RestoreResult) -> None:
    with locked(conversation_id) as conversation:
        requests = conversation.state.requests
        waiting = Input.objects.filter(conversation=conversation, number__gt=conversation.worked)
        unheard = waiting.filter(kind__in=("message", "hand_back")).exists()
        about_to_write = [request.scope for request in requests if _is_about_to_write(request)]
        open_writes = sum(
            request.attempt.status in (AttemptStatus.PENDING, AttemptStatus.UNKNOWN)
            for request in requests
            if request.attempt
        )
        if not (unheard or about_to_write or open_writes):
            return
        restored = submit(conversation_id, Restored(), ports)
        aftermath.open_writes += open_writes
        if unheard or about_to_write:
            conversation.refresh_from_db()
            # The customer is told nothing: they may have heard the outcome already.
            halt(conversation, about_to_write, "RESTORED", _WHY, restored.turn, ports.now(), tell=False)
            aftermath.handed_over += 1


def _is_about_to_write(request: Request) -> bool:
    return request.attempt is None and (request.confirmation is not None or request.phase is Phase.CONFIRMING)
