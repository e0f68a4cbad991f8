from decimal import Decimal

from approvals.models import AmountLimit
from turns.contracts.state import Write


def limit_of(user_id: int | str) -> Decimal | None:
    return AmountLimit.objects.filter(user_id=int(user_id)).values_list("amount", flat=True).first()


def set_limit(user_id: int, amount: Decimal | None) -> None:
    if amount is None:
        AmountLimit.objects.filter(user_id=user_id).delete()
    else:
        AmountLimit.objects.update_or_create(user_id=user_id, defaults={"amount": amount})


def exceeds(write: Write, limit: Decimal | None) -> bool:
    return limit is not None and write.amount is not None and abs(Decimal(write.amount)) > limit
