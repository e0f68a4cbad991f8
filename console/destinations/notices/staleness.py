from datetime import datetime

from approvals import queue
from turns.core.contracts.statuses import AttemptStatus, ControlMode
from turns.store.models import AttemptRecord, Delivery, Input

Topic = Delivery.Topic


def is_stale(notice: Delivery, now: datetime) -> bool:
    """Whether someone who followed its link would find nothing left to do."""
    if notice.topic in (Topic.APPROVAL_WAITS, Topic.DEADLINE_NEARS):
        return not queue.waiting(now).filter(id=notice.subject).exists()
    if notice.topic == Topic.PERSON_NEEDED:
        since = Input.objects.filter(conversation_id=notice.subject, accepted_at__gt=notice.created_at)
        is_attended = since.filter(kind__in=("take_over", "operator_reply", "hand_back")).exists()
        return is_attended or notice.conversation.control != ControlMode.PERSON
    unknown = AttemptRecord.objects.filter(key=notice.subject, status=AttemptStatus.UNKNOWN)
    # Once a write needs a person, the notice that says so replaces the one that says to wait.
    return not unknown.filter(needs_person=notice.topic == Topic.SETTLING_NEEDED).exists()
