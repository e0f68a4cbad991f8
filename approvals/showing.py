"""Values as the customer's playbook writes them."""

import json

from turns.contracts.base import Value
from turns.contracts.state import Write
from turns.language.display import show_money
from turns.playbook.grammar import Playbook


def show(value: Value, kind: str, playbook: Playbook) -> str:
    if kind == "money" and isinstance(value, str):
        return show_money(value, playbook.currency, playbook.language)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def amount_of(write: Write, playbook: Playbook) -> str:
    return show(write.amount, "money", playbook) if write.amount else ""


def consequence_of(write: Write, playbook: Playbook) -> str:
    """What the write does, always with the money at stake."""
    amount = amount_of(write, playbook)
    return write.what if amount in write.what else f"{write.what} ({amount})"


def label_of(name: str, playbook: Playbook) -> str:
    return playbook.slots[name].label if name in playbook.slots else name.replace("_", " ")
