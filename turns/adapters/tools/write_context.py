"""What a write asked for, which decides what its answer means: "cancelled" is success for a cancellation."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal

from turns.adapters.tools import status_words as words
from turns.core.playbook.expressions import compile_expression
from turns.core.playbook.http import SCALES
from turns.core.playbook.shapes import ANY_KEY
from turns.core.playbook.tools import Tool


class WriteContext:
    def __init__(self, name: str, tool: Tool, arguments: Mapping[str, object]) -> None:
        path = re.sub(r"\{[^}]*\}", "", tool.http.path or "")
        named = words.split(name)
        self.stems = {words.stem(word) for word in (*named, *words.split(path))}
        ids = (words.split(each) for each in tool.arguments if words.split(each)[-1] in words.ID_WORDS)
        # Of `refund_order(order_id)`, "order" is what is acted on and "refund" is the action.
        self.resources = {words.stem(word) for parts in ids for word in parts}
        self.action = self.stems - self.resources
        self.verb = words.stem(named[0])
        money = [argument for argument, parameter in tool.arguments.items() if parameter.type == "money"]
        self.cancels = tool.http.method == "DELETE" or bool(self.stems & words.CANCEL_VERBS)
        self.moves_money = bool(money) or "refund" in self.stems or self.verb in words.MONEY_VERBS
        self.creates = self.verb in words.CREATE_VERBS and not (self.moves_money or self.cancels)
        # Where an order stands says nothing of a cancellation or a refund.
        stages = (
            words.ORDER_STAGES if self.cancels else {"delivered", "active"} if self.moves_money else set()
        )
        # "requested" ends `create_ticket`, but after `create_booking` someone has yet to agree.
        self.files = self.creates and bool(self.stems & words.FILINGS)
        filed = words.FILED if self.files else words.FILED - words.ASKED if self.creates else set()
        self.done_words = (words.DONE - stages) | filed
        self.expects_fields = _names_fields(tool)
        self.arguments = arguments
        self.values = set(leaves(dict(arguments)))
        amount = magnitude(arguments.get(money[0])) if len(money) == 1 else None
        self.amounts = {amount.scaleb(scale) for scale in SCALES.values()} if amount else set()

    def was_sent(self, value: object) -> bool:
        """An amount may come back as a number, in minor units or with a sign."""
        return str(value).lower() in self.values or magnitude(value) in self.amounts

    def is_about(self, field: str) -> bool:
        """As `refund_id` and `refundCreate` are for a refund. `customer_id` and `refunds` are not."""
        parts = [word for word in words.split(field) if word not in words.ID_WORDS | {"create"}]
        is_plural = field.endswith("s") and not field.endswith("ss")
        nouns = {words.stem(word) for word in parts if word != f"{self.verb}ment"}
        return bool(parts) and not is_plural and nouns <= self.action | words.RECEIPT_NOUNS


def _names_fields(tool: Tool) -> bool:
    """Whether the playbook says that the answer has fields."""
    if tool.http.keep:
        return any("answer" in compile_expression(source).names for source in tool.http.keep.values())
    return isinstance(tool.returns, dict) and ANY_KEY not in tool.returns


def magnitude(value: object) -> Decimal | None:
    return abs(Decimal(str(value))) if re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]{1,9})?", str(value)) else None


def leaves(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from leaves(part)
    elif value is not None and not isinstance(value, bool):
        yield str(value).lower()
