"""Recovery steps to run after the database is restored from a backup.

Other systems kept running after the backup. Any write that the backup shows as open may have been sent, and
so may any that lacked only a confirmation or an approval.
"""

from dataclasses import dataclass

from turns.core.contracts.inputs import Restored
from turns.core.contracts.state import Request
from turns.core.contracts.statuses import AttemptStatus, Phase
from turns.core.reasons.stops import StopReason
from turns.pipeline.ports import Ports
from turns.pipeline.revoke_consent import revoke_and_hand_over
from turns.pipeline.submit import submit
from turns.store import outbox
from turns.store.locks import locked
from turns.store.models import Conversation, Input, Pause

# The pause's reason during recovery, and after it.
UNFINISHED = StopReason.RESTORE_UNFINISHED()
FINISHED = StopReason.RESTORE_FINISHED()

_WHY = StopReason.RESTORED_WITH_OPEN_WORK()


@dataclass
class RestoreResult:
    open_writes: int = 0
    handed_over: int = 0
    is_carried_over: bool = False  # from the database that it replaced


def after_restore(ports: Ports) -> RestoreResult:
    """Idempotent, so it is safe to interrupt and run again."""
    Pause.objects.update_or_create(tool=Pause.EVERY_TOOL, defaults={"reason": UNFINISHED})
    outbox.hold_after_restore()
    result = RestoreResult()
    everything = Conversation.objects.order_by("id").iterator()
    unfinished = [row.id for row in everything if row.has_open_work]
    for conversation_id in unfinished:
        _recover_conversation(conversation_id, ports, result)
    Pause.objects.filter(tool=Pause.EVERY_TOOL).update(reason=FINISHED)
    return result


def _recover_conversation(conversation_id: str, ports: Ports, result: RestoreResult) -> None:
    with locked(conversation_id) as conversation:
        requests = conversation.state.requests
        waiting = Input.objects.filter(conversation=conversation, number__gt=conversation.worked)
        has_unread = waiting.filter(kind__in=("message", "hand_back")).exists()
        about_to_write = [request.scope for request in requests if _is_about_to_write(request)]
        open_writes = sum(
            request.attempt.status in (AttemptStatus.PENDING, AttemptStatus.UNKNOWN)
            for request in requests
            if request.attempt
        )
        if not (has_unread or about_to_write or open_writes):
            return
        restored = submit(conversation_id, Restored(), ports)
        result.open_writes += open_writes
        if has_unread or about_to_write:
            conversation.refresh_from_db()
            revoke_and_hand_over(conversation, about_to_write, "RESTORED", _WHY, restored.turn, ports.now())
            result.handed_over += 1


def _is_about_to_write(request: Request) -> bool:
    return request.attempt is None and (request.confirmation is not None or request.phase is Phase.CONFIRMING)
