from datetime import datetime, timedelta

from approvals.models import Claim
from turns.core.contracts.statuses import ApprovalStatus
from turns.store.models import ApprovalRecord

# Short, so that an abandoned approval soon becomes available to others.
CLAIM_DURATION = timedelta(minutes=10)


def claim(record: ApprovalRecord, user_id: str, now: datetime) -> Claim:
    """Claim the approval unless a colleague already has. Return the current claim."""
    Claim.objects.filter(approval=record, expires_at__lte=now).delete()
    mine = {"user_id": int(user_id), "expires_at": now + CLAIM_DURATION}
    return Claim.objects.get_or_create(approval=record, defaults=mine)[0]


def release(record: ApprovalRecord, user_id: str) -> None:
    Claim.objects.filter(approval=record, user_id=int(user_id)).delete()


def claim_on(record: ApprovalRecord, now: datetime) -> Claim | None:
    found: Claim | None = getattr(record, "claim", None)
    return found if found and found.expires_at > now and record.status == ApprovalStatus.PENDING else None
