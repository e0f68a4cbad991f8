"""The example shop. Like a real one, it enforces its own rules on every call."""

from decimal import Decimal
from itertools import count
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field

from console.demo.backends import money
from console.demo.backends.backend import Backend, RefusalError, Text, find
from console.demo.backends.money import Money
from console.demo.backends.shop_data import read_folder
from console.demo.backends.wire import Record

ItemIds = Annotated[list[Text], Field(min_length=1)]
Swap = tuple[Record, Record]  # An item of an order, and the variant that is to take its place.


class Shop(Backend):
    def __init__(
        self, orders: dict[str, Record], users: dict[str, Record], products: dict[str, Record]
    ) -> None:
        self.orders = orders
        self.users = users
        self.products = products
        self._refund_numbers = count(1)
        super().__init__(
            reads=[
                self.find_user_id_by_email,
                self.find_user_id_by_name_zip,
                self.get_user_details,
                self.get_order_details,
                self.get_product_details,
            ],
            writes=[
                self.cancel_pending_order,
                self.issue_refund,
                self.modify_pending_order_address,
                self.modify_pending_order_payment,
                self.modify_pending_order_items,
                self.return_delivered_order_items,
                self.exchange_delivered_order_items,
                self.modify_user_address,
            ],
        )

    @classmethod
    def sample(cls) -> Self:
        return cls.from_folder(Path(__file__).with_name("sample"))

    @classmethod
    def from_folder(cls, path: str | Path) -> Self:
        """Load orders.json, users.json and products.json, or raise DataError. They are never written."""
        return cls(*read_folder(Path(path)))

    def find_user_id_by_email(self, email: Text) -> Record:
        for user_id, user in self.users.items():
            if user["email"].casefold() == email.casefold():
                return {"user_id": user_id}
        raise RefusalError("No user has that e-mail address.", 404)

    def find_user_id_by_name_zip(self, first_name: Text, last_name: Text, zip: Text) -> Record:
        matches = [
            user_id
            for user_id, user in self.users.items()
            if user["address"]["zip"] == zip
            and user["name"]["first_name"].casefold() == first_name.casefold()
            and user["name"]["last_name"].casefold() == last_name.casefold()
        ]
        if not matches:
            raise RefusalError("No user has that name and zip code.", 404)
        if len(matches) > 1:
            raise RefusalError("More than one user has that name and zip code.")
        return {"user_id": matches[0]}

    def get_user_details(self, user_id: Text) -> Record:
        return find(self.users, "user", user_id)

    def get_order_details(self, order_id: Text) -> Record:
        return find(self.orders, "order", order_id)

    def get_product_details(self, product_id: Text) -> Record:
        return find(self.products, "product", product_id)

    def cancel_pending_order(
        self, order_id: Text, reason: Literal["no longer needed", "ordered by mistake"]
    ) -> Record:
        order = self._order(order_id, "pending")
        money.refund(order, self._method(order, money.paid_with(order)), money.refundable(order))
        order.update(status="cancelled", cancel_reason=reason)
        return order

    def issue_refund(self, order_id: Text, amount: Money) -> Record:
        order = self.get_order_details(order_id)
        left = money.refundable(order)
        if not amount:
            raise RefusalError("The amount must be more than 0.")
        if amount > left:
            raise RefusalError(f"The amount {amount} is more than the {left} left to refund on {order_id}.")
        money.refund(order, self._method(order, money.paid_with(order)), amount)
        return {"refund_id": f"RF{next(self._refund_numbers):07}", "amount": amount}

    def modify_pending_order_address(
        self, order_id: Text, address1: Text, address2: str, city: Text, state: str, country: Text, zip: str
    ) -> Record:
        order = self._order(order_id, "pending")
        order["address"] = _address(address1, address2, city, state, country, zip)
        return order

    def modify_user_address(
        self, user_id: Text, address1: Text, address2: str, city: Text, state: str, country: Text, zip: str
    ) -> Record:
        user = self.get_user_details(user_id)
        user["address"] = _address(address1, address2, city, state, country, zip)
        return user

    def modify_pending_order_payment(self, order_id: Text, payment_method_id: Text) -> Record:
        order = self._order(order_id, "pending")
        old, new = self._method(order, money.paid_with(order)), self._method(order, payment_method_id)
        if new is old:
            raise RefusalError(f"{order_id} is already paid with {payment_method_id}.")
        total = money.refundable(order)
        money.charge(order, new, total)
        money.refund(order, old, total)
        return order

    def modify_pending_order_items(
        self, order_id: Text, item_ids: ItemIds, new_item_ids: ItemIds, payment_method_id: Text
    ) -> Record:
        order = self._order(order_id, "pending")
        swaps = self._swaps(order, item_ids, new_item_ids)
        method = self._method(order, payment_method_id)
        difference = _price_difference(swaps)
        if difference > 0:
            money.charge(order, method, difference)
        else:
            # Earlier refunds may have left less than the difference.
            money.refund(order, method, min(-difference, money.refundable(order)))
        for item, variant in swaps:
            item.update(item_id=variant["item_id"], price=variant["price"], options=dict(variant["options"]))
        order.update(status="pending (items modified)", modification_price_difference=difference)
        return order

    def return_delivered_order_items(
        self, order_id: Text, item_ids: ItemIds, payment_method_id: Text
    ) -> Record:
        order = self._order(order_id, "delivered")
        items = _pick(order, item_ids)
        method = self._method(order, payment_method_id)
        if method["source"] != "gift_card" and payment_method_id != money.paid_with(order):
            raise RefusalError("A refund goes to the original payment method or to a gift card.")
        # The refund happens when the goods come back, which this shop does not model.
        order.update(
            status="return requested",
            return_items=sorted(item["item_id"] for item in items),
            return_payment_method_id=payment_method_id,
        )
        return order

    def exchange_delivered_order_items(
        self, order_id: Text, item_ids: ItemIds, new_item_ids: ItemIds, payment_method_id: Text
    ) -> Record:
        order = self._order(order_id, "delivered")
        difference = _price_difference(self._swaps(order, item_ids, new_item_ids))
        money.require_funds(self._method(order, payment_method_id), difference)
        pairs = sorted(zip(item_ids, new_item_ids, strict=True))
        order.update(
            status="exchange requested",
            exchange_items=[old for old, _ in pairs],
            exchange_new_items=[new for _, new in pairs],
            exchange_payment_method_id=payment_method_id,
            exchange_price_difference=difference,
        )
        return order

    def _order(self, order_id: str, status: str) -> Record:
        order = self.get_order_details(order_id)
        if order["status"] != status:
            raise RefusalError(f"The status of {order_id} is {order['status']!r}; it must be {status!r}.")
        return order

    def _method(self, order: Record, method_id: str) -> Record:
        return find(self.get_user_details(order["user_id"])["payment_methods"], "payment method", method_id)

    def _swaps(self, order: Record, item_ids: list[str], new_item_ids: list[str]) -> list[Swap]:
        if len(item_ids) != len(new_item_ids):
            raise RefusalError("item_ids and new_item_ids must be of the same length.")
        swaps = []
        for item, new_id in zip(_pick(order, item_ids), new_item_ids, strict=True):
            variant = self.get_product_details(item["product_id"])["variants"].get(new_id)
            if variant is None:
                raise RefusalError(f"Item {new_id} is not the same product as item {item['item_id']}.")
            if new_id == item["item_id"]:
                raise RefusalError(f"Item {new_id} cannot replace itself.")
            if not variant["available"]:
                raise RefusalError(f"Item {new_id} is not available.")
            swaps.append((item, variant))
        return swaps


def _pick(order: Record, item_ids: list[str]) -> list[Record]:
    """One line of the order for each id: an item bought twice can be named twice, and no more."""
    left = list(order["items"])
    picked = []
    for item_id in item_ids:
        position = next((n for n, item in enumerate(left) if item["item_id"] == item_id), None)
        if position is None:
            raise RefusalError(f"{order['order_id']} does not hold item {item_id} as often as it is named.")
        picked.append(left.pop(position))
    return picked


def _price_difference(swaps: list[Swap]) -> Decimal:
    return sum((money.exact(new["price"]) - money.exact(old["price"]) for old, new in swaps), Decimal("0.00"))


def _address(address1: str, address2: str, city: str, state: str, country: str, zip: str) -> Record:
    return {
        "address1": address1,
        "address2": address2,
        "city": city,
        "country": country,
        "state": state,
        "zip": zip,
    }
