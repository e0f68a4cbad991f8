"""A customer's goal for one listed write, described as someone with their receipts would."""

import random
import re
from collections import Counter
from dataclasses import dataclass, field

from bench.data_files import Json
from bench.retail.tasks import Action
from console.demo.backends import Shop

_OPENINGS: dict[str, tuple[str, ...]] = {
    "cancel_pending_order": ("I want to cancel {order}", "Please cancel {order}"),
    "modify_pending_order_address": (
        "I need to change the shipping address of {order}",
        "wrong address on {order}",
    ),
    "modify_pending_order_payment": (
        "Can I change the payment method for {order}?",
        "I used the wrong card on {order}",
    ),
    "modify_pending_order_items": (
        "I'd like to change some items in {order}",
        "I need to modify an item in {order}",
    ),
    "return_delivered_order_items": (
        "I want to return something from {order}",
        "I need to return {things} from {order}",
    ),
    "exchange_delivered_order_items": (
        "I'd like an exchange on {order}",
        "Can I exchange {things} in {order}?",
    ),
    "modify_user_address": ("Please change my default address", "I need to update the address on my account"),
}
_LINE = re.compile(r"^(\d+)\. (.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Thing:
    """An item, a variant or a payment method."""

    id: str
    words: str  # how the customer describes it
    marks: tuple[str, ...]  # what they look for to recognise it

    def is_in(self, text: str) -> bool:
        return all(_count(mark, text) for mark in self.marks)


@dataclass
class Goal:
    action: Action
    own: Shop  # the customer's records as they were before the conversation
    rng: random.Random
    swapped: list[int] = field(default_factory=list)  # the items whose replacement has been named

    def __post_init__(self) -> None:
        arguments = self.action.arguments
        self.user = next(iter(self.own.users.values()))
        self.order_id = arguments.get("order_id", "")
        self.lines = self.own.orders.get(self.order_id, {}).get("items", [])
        self.items = [self._item(key) for key in arguments.get("item_ids", ())]
        self.variants = [self._variant(key) for key in arguments.get("new_item_ids", ())]
        self.method = (
            self._method(arguments["payment_method_id"]) if "payment_method_id" in arguments else None
        )

    def opening(self) -> str:
        # Sometimes the customer does not have the order number.
        order = "my order" if self.rng.random() < 0.3 else f"order {self.order_id}"
        openings = _OPENINGS[self.action.name]
        if len(set(self.items)) < len(self.items):
            openings = openings[:1]
        return self.rng.choice(openings).format(order=order, things=self.things())

    def things(self) -> str:
        return " and ".join(item.words for item in self.items)

    def address(self, plainly: bool) -> str:
        wanted = {name: self.action.arguments[name] for name in self.user["address"]}
        same = [
            key
            for key, order in self.own.orders.items()
            if order["address"] == wanted and key != self.order_id
        ]
        if not plainly and wanted == self.user["address"] and self.order_id:
            return "Use my default address"
        if not plainly and same:
            return f"The same as on order {same[0]}"
        parts = (wanted["address1"], wanted["address2"], wanted["city"], f"{wanted['state']} {wanted['zip']}")
        return ", ".join(part for part in parts if part)

    def replacement(self, question: str, again: bool) -> Thing | None:
        """For the item that the question names. One bought twice is asked about twice."""
        named = [index for index, item in enumerate(self.items) if item.is_in(question)]
        waiting = [index for index in named if index not in self.swapped]
        if waiting and not (again and self.swapped[-1:] and self.swapped[-1] in named):
            self.swapped.append(waiting[0])
        return self.variants[self.swapped[-1]] if named and self.swapped[-1] < len(self.variants) else None

    def agrees_with(self, summary: str) -> bool:
        things = [*self.items, *self.variants, *([self.method] if self.method else [])]
        marks = Counter(mark for thing in things for mark in thing.marks)
        marks.update(filter(None, (self.order_id, self.action.arguments.get("reason"))))
        marks.update([self.address(plainly=True)] if "address1" in self.action.arguments else [])
        return all(_count(mark, summary) >= times for mark, times in marks.items())

    def _item(self, key: str) -> Thing:
        line = next((line for line in self.lines if line["item_id"] == key), None)
        if line is None:
            return Thing(key, f"item {key}", (key,))
        twins = {other["item_id"] for other in self.lines if other["name"] == line["name"]}
        words = f"the {line['name'].lower()}" + (f" ({_described(line)})" if len(twins) > 1 else "")
        return Thing(key, words, (f"{line['name']} (", *_traits(line)))

    def _variant(self, key: str) -> Thing:
        found = (
            product["variants"][key] for product in self.own.products.values() if key in product["variants"]
        )
        variant = next(found, None)
        return Thing(key, _described(variant), _traits(variant)) if variant else Thing(key, key, (key,))

    def _method(self, key: str) -> Thing:
        method = self.user["payment_methods"].get(key, {"source": key})
        history = self.own.orders.get(self.order_id, {}).get("payment_history", [{}])
        mark = method.get("last_four") or method["source"].replace("_", " ")
        words = f"my {method['brand']} ending in {mark}" if "brand" in method else f"my {mark}"
        is_original = history[0].get("payment_method_id") == key and self.rng.random() < 0.5
        return Thing(key, "the original payment method" if is_original else words, (mark,))


def places_of(things: list[Thing], reply: str) -> list[str] | None:
    """Their numbers in the reply's list, or None if one is not on it."""
    lines, found = dict(_LINE.findall(reply)), []
    for thing in things:
        found.append(next((n for n, line in lines.items() if n not in found and thing.is_in(line)), ""))
    return found if all(found) else None


def _described(item: Json) -> str:
    return ", ".join(f"{name} {value}" for name, value in item["options"].items())


def _traits(item: Json) -> tuple[str, ...]:
    return tuple(f"{name}: {value}" for name, value in item["options"].items())


def _count(mark: str, text: str) -> int:
    ending = "(?=[,)])" if ": " in mark else ""
    return len(re.findall(rf"(?<!\w){re.escape(mark)}{ending}", text, re.IGNORECASE))
