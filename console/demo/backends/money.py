"""Exact amounts, and the payments and refunds in an order's payment history."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BeforeValidator

from console.demo.backends.backend import RefusalError
from console.demo.backends.wire import Record

CENT = Decimal("0.01")
LIMIT = Decimal(10**12)


def exact(number: Decimal | float) -> Decimal:
    """Convert to Decimal. Code that edits the records in process may write floats such as 89.5."""
    return Decimal(str(number))


def _whole_cents(value: object) -> Decimal:
    if isinstance(value, bool) or not isinstance(value, Decimal | int | float):
        raise ValueError("must be a number")
    amount = exact(value)
    if not amount.is_finite() or not 0 <= amount < LIMIT:
        raise ValueError(f"must be at least 0 and below {LIMIT:,}")
    if amount != amount.quantize(CENT):
        raise ValueError("must be a whole number of cents")
    return amount.quantize(CENT)


Money = Annotated[Decimal, BeforeValidator(_whole_cents)]


def refundable(order: Record) -> Decimal:
    """Payments minus refunds."""
    signs = {"payment": 1, "refund": -1}
    movements = (
        signs[entry["transaction_type"]] * exact(entry["amount"]) for entry in order["payment_history"]
    )
    return sum(movements, Decimal("0.00"))


def paid_with(order: Record) -> str:
    """The id of the method that pays for the order: the first one, unless it was changed since."""
    payments = [entry for entry in order["payment_history"] if entry["transaction_type"] == "payment"]
    if order.get("modification_price_difference", 0) > 0:
        payments.pop()  # That one paid only for the dearer items, perhaps by another method.
    return str(payments[-1]["payment_method_id"])


def require_funds(method: Record, amount: Decimal) -> None:
    if method["source"] == "gift_card" and exact(method["balance"]) < amount:
        raise RefusalError(f"{method['id']} holds {method['balance']:.2f}, less than {amount:.2f}.")


def charge(order: Record, method: Record, amount: Decimal) -> None:
    require_funds(method, amount)
    _move(order, method, "payment", amount)


def refund(order: Record, method: Record, amount: Decimal) -> None:
    if amount:
        _move(order, method, "refund", amount)


def _move(order: Record, method: Record, kind: Literal["payment", "refund"], amount: Decimal) -> None:
    if method["source"] == "gift_card":
        method["balance"] = exact(method["balance"]) + (amount if kind == "refund" else -amount)
    order["payment_history"].append(
        {"transaction_type": kind, "amount": amount, "payment_method_id": method["id"]}
    )
