"""Reads a shop's three files. The models only validate: records are kept as written."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from console.demo.backends.backend import DataError
from console.demo.backends.data_files import read_records
from console.demo.backends.money import Money
from console.demo.backends.wire import Record


class _Name(BaseModel):
    first_name: str
    last_name: str


class _Address(BaseModel):
    zip: str


class _PaymentMethod(BaseModel):
    id: str
    source: str
    balance: Money | None = None

    @model_validator(mode="after")
    def _gift_card_has_a_balance(self) -> Self:
        if self.source == "gift_card" and self.balance is None:
            raise ValueError("a gift card needs a balance")
        return self


class _User(BaseModel):
    user_id: str
    name: _Name
    address: _Address
    email: str
    payment_methods: dict[str, _PaymentMethod]


class _Variant(BaseModel):
    item_id: str
    options: Record
    available: bool
    price: Money


class _Product(BaseModel):
    product_id: str
    variants: dict[str, _Variant]


class _Item(BaseModel):
    product_id: str
    item_id: str
    price: Money


class _Movement(BaseModel):
    transaction_type: Literal["payment", "refund"]
    amount: Money
    payment_method_id: str


class _Order(BaseModel):
    order_id: str
    user_id: str
    status: str
    items: list[_Item]
    payment_history: list[_Movement] = Field(min_length=1)


def read_folder(folder: Path) -> tuple[dict[str, Record], dict[str, Record], dict[str, Record]]:
    """The orders, users and products, each by id."""
    orders = read_records(folder / "orders.json", _Order)
    users = read_records(folder / "users.json", _User)
    products = read_records(folder / "products.json", _Product)
    for order_id, order in orders.items():
        if order["user_id"] not in users:
            raise DataError(
                f"{folder / 'orders.json'}: {order_id} names the unknown user {order['user_id']}."
            )
    return orders, users, products
