"""The values in a conversation that identify its customer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from turns.core.playbook.slot_values import show_value
from turns.core.values.address import find_addresses
from turns.core.values.contacts import find_emails, find_phones
from turns.core.values.scan import Scan
from turns.core.values.text import fold, narrow
from turns.store.models import Conversation, Message, PlaybookVersion
from turns.store.playbooks import playbook_of

NATIONAL_DIGITS = 10  # without a country code
_SHORTEST = 6  # a shorter value, such as a zip code, is shared by many
_ACCOUNT_ID = re.compile("(?:user|customer|member)_?id", re.IGNORECASE)


@dataclass
class CustomerProfile:
    identity: dict[str, set[str]] = field(default_factory=dict)  # by slot
    accounts: dict[str, set[str]] = field(default_factory=dict)  # by playbook
    unique: set[str] = field(default_factory=set)  # contacts and ids
    shared: set[str] = field(default_factory=set)  # names and streets

    def add(self, other: "CustomerProfile") -> None:
        for ours, theirs in ((self.identity, other.identity), (self.accounts, other.accounts)):
            for name, values in theirs.items():
                ours.setdefault(name, set()).update(values)
        self.unique |= other.unique
        self.shared |= other.shared

    def agreements(self, other: "CustomerProfile") -> list[bool]:
        """For each identity slot and account that both have, whether it is the same."""
        both = ((self.identity, other.identity), (self.accounts, other.accounts))
        return [
            bool(ours[name] & theirs[name]) for ours, theirs in both for name in ours.keys() & theirs.keys()
        ]

    def is_same(self, other: "CustomerProfile") -> bool:
        """A customer who was never identified is known by the one contact that they typed."""
        if self.identity or self.accounts:
            return any(self.agreements(other))
        return len(self.unique) == 1 and any(self.unique & values for values in other.identity.values())


def profile_of(conversation: Conversation) -> CustomerProfile:
    state = conversation.state
    playbook, customer = playbook_of(state.playbook), CustomerProfile()
    if conversation.account:
        customer.accounts[conversation.playbook] = {conversation.account}
    on_file = state.customer.result if state.customer and isinstance(state.customer.result, dict) else {}
    for account in (str(value) for name, value in on_file.items() if _ACCOUNT_ID.fullmatch(name)):
        # Digits alone may as well be somebody else's order number.
        if len(account) >= _SHORTEST and not account.isdigit():
            customer.unique.add(fold(account))
    for name, slot in playbook.slots.items():
        given = state.slots[name].value if name in state.slots else None
        for value in filter(
            None, (given, on_file.get(name)) if slot.personal or name in playbook.identity else ()
        ):
            if slot.type == "name" and value is given:
                customer.shared.add(fold(show_value(slot, value, playbook)))
            elif slot.type in ("email", "phone", "id") and len(str(value)) >= _SHORTEST:
                plain = _digits(str(value)) if slot.type == "phone" else fold(str(value))
                # What follows a name, such as a postcode, only narrows the name down.
                names = [
                    at for at, each in enumerate(playbook.identity) if playbook.slots[each].type == "name"
                ]
                if names and name in playbook.identity[names[0] :] and slot.type == "id":
                    continue
                customer.unique.add(plain)
                if name in playbook.identity:
                    customer.identity.setdefault(name, set()).add(plain)
    typed = Message.objects.filter(conversation=conversation, role=Message.Role.CUSTOMER)
    text = narrow("\n".join(typed.values_list("text", flat=True)))
    # The business's own address or number identifies nobody.
    own = set(_contacts(PlaybookVersion.objects.get(id=state.playbook).source))
    customer.unique |= set(_contacts(text)) - own
    customer.shared |= {fold(address["address1"]) for _, address in find_addresses(text)}
    return customer


def _contacts(text: str) -> Iterator[str]:
    plain = fold(text).replace("/", " ")
    scan = Scan(plain, plain, "en", None, None)
    yield from (email.value for email in find_emails(scan))
    # Shorter runs of digits are as often order numbers, which a search would find in other conversations.
    phones = (_digits(phone.value) for phone in find_phones(scan))
    yield from (phone for phone in phones if len(phone) >= NATIONAL_DIGITS)


def _digits(phone: str) -> str:
    digits = re.sub("[^0-9]", "", phone)
    is_chinese_mobile = re.fullmatch("(?:(?:00)?86)?1[3-9][0-9]{9}", digits) and not phone.startswith("+1")
    return digits[-11:] if is_chinese_mobile else digits[-NATIONAL_DIGITS:]
