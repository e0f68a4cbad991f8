from decimal import Decimal

from approvals.models import AmountLimit
from turns.core.contracts.state import Write
from turns.core.engine.approval_rules import is_over_limit
from turns.store.resources import resource_state


def limit_of(user_id: int | str) -> Decimal | None:
    return AmountLimit.objects.filter(user_id=int(user_id)).values_list("amount", flat=True).first()


def set_limit(user_id: int, amount: Decimal | None) -> None:
    if amount is None:
        AmountLimit.objects.filter(user_id=user_id).delete()
    else:
        AmountLimit.objects.update_or_create(user_id=user_id, defaults={"amount": amount})


def exceeds(write: Write, limit: Decimal | None) -> bool:
    """Uses the current running total, which may have grown since the approval was requested."""
    if limit is None or write.amount is None:
        return False
    return is_over_limit(write, resource_state(write.resource, 0).total, str(limit))
