"""Gathers a conversation's personal values, each with what is known of its kind."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from traces.replay.recording import Recording
from turns.core.contracts import events as e
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Observed, Words
from turns.core.contracts.inputs import CustomerMessage
from turns.core.playbook.address import find_addresses
from turns.core.playbook.slots import Slot
from turns.core.values.text import narrow

# Tools answer with more about a person than any slot asks for. These are known by their keys.
_KEYS = {
    "name": "(first|middle|last|full|given|family|sur|customer|user|contact|recipient|holder|legal|nick)name",
    "street": "(address|street|line)1?|street(address|name)|addressline1",
    "unit": "(address|line|addressline)2",
    "city": "city|town",
    "code": "zip|zipcode|post(al)?code|last(four|4)|ssn|iban|passport.*|(card|account|id)number|ip(address)?",
    "account": "(user|customer|member|client|patient)id|username|login",
    "birth": "birth(day|date)|dateofbirth|dob",
}


@dataclass
class Personal:
    known: list[str]  # what the conversation itself masks, as typed and as stored
    by_kind: list[tuple[str, str]] = field(default_factory=list)  # a kind of `_KEYS`, and the value
    of_slots: list[tuple[Slot, Value, list[str]]] = field(default_factory=list)  # with the customer's words


def gather(recording: Recording) -> Personal:
    found = Personal(recording.personal)
    for moment in recording.moments:
        commit = moment.commit
        quotes = {item.id: item.quote for item in commit.evidence if isinstance(item, Words)}
        for event in commit.events:
            if isinstance(event, e.Inform | e.HoldValue | e.Correct | e.Enter | e.Vouch) and event.value:
                slot = moment.playbook.slots[event.slot]
                if slot.personal:
                    found.of_slots.append(
                        (slot, event.value, [quotes[x] for x in event.evidence if x in quotes])
                    )
                found.by_kind += _keyed(event.value, "")
        for item in commit.evidence:
            found.by_kind += _keyed(item.observation.result, "") if isinstance(item, Observed) else ()
        if moment.arrival and isinstance(message := moment.arrival.payload, CustomerMessage):
            for _span, address in find_addresses(narrow(message.text)):
                found.by_kind += _keyed(dict(address), "")
    return found


def _keyed(value: Value, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        # A bare "name" may be a product's, unless it stands beside a way to reach someone.
        is_person = any(re.search("mail|phone|mobile|birth", name, re.IGNORECASE) for name in value)
        for name, item in value.items():
            yield from _keyed(item, "fullname" if is_person and name.lower() == "name" else name)
    elif isinstance(value, list):
        for item in value:
            yield from _keyed(item, key)
    elif value and not isinstance(value, bool):
        plain = re.sub("[^a-z0-9]", "", key.lower())
        yield from ((kind, str(value)) for kind, keys in _KEYS.items() if re.fullmatch(keys, plain))
