"""Finds the conversations that hold a customer's identifying values, and says whose each one is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from django.db.models import Q, QuerySet

from turns.core.playbook.slot_values import show_value
from turns.core.values.address import find_addresses
from turns.core.values.contacts import find_emails, find_phones
from turns.core.values.numerals import HAN_DIGITS
from turns.core.values.scan import Scan
from turns.core.values.text import fold, narrow
from turns.store.models import Conversation, Input, Message, PlaybookVersion
from turns.store.playbooks import playbook_of

# `theirs`: it has their identity, or holds their value and is nobody else's.
# `other`: it holds their value, but is identified as another customer.
# `possible`: it holds only their name or street, which people share.
Owner = Literal["theirs", "other", "possible"]

_NATIONAL_DIGITS = 10  # without a country code
_SHORTEST = 6  # a shorter value, such as a zip code, is shared by many
_ACCOUNT_ID = re.compile("(?:user|customer|member)_?id", re.IGNORECASE)


@dataclass(frozen=True)
class Match:
    conversation: Conversation
    owner: Owner
    values: tuple[str, ...]  # those of the customer's that it holds


@dataclass
class _Customer:
    identity: dict[str, set[str]] = field(default_factory=dict)  # by slot
    accounts: dict[str, set[str]] = field(default_factory=dict)  # by playbook
    unique: set[str] = field(default_factory=set)
    shared: set[str] = field(default_factory=set)

    def add(self, other: "_Customer") -> None:
        for ours, theirs in ((self.identity, other.identity), (self.accounts, other.accounts)):
            for name, values in theirs.items():
                ours.setdefault(name, set()).update(values)
        self.unique |= other.unique
        self.shared |= other.shared

    def agreements(self, other: "_Customer") -> list[bool]:
        """For each identity slot and account that both have, whether it is the same."""
        both = ((self.identity, other.identity), (self.accounts, other.accounts))
        return [
            bool(ours[name] & theirs[name]) for ours, theirs in both for name in ours.keys() & theirs.keys()
        ]


def of_same_customer(conversation: Conversation) -> QuerySet[Conversation]:
    """By index only: this one, and those with the same first identity value or the same account."""
    same = Q(id=conversation.id)
    if conversation.customer:
        same |= Q(customer=conversation.customer)
    if conversation.account:
        same |= Q(account=conversation.account)
    return Conversation.objects.filter(same)


def conversations_of_customer(start: Conversation) -> list[Match]:
    """This conversation first, then the others, newest first.

    It reads every stored input, since a value may have been typed anywhere and erasures are rare.
    """
    customer, found = _customer_of(start), {start.id: start}
    profiles, holds = {start.id: customer}, dict[str, set[str]]()
    followed, searched = {start.id}, set[str]()
    while True:
        for value in (customer.unique | customer.shared) - searched:
            searched.add(value)
            for each in _holding(value):
                holds.setdefault(each, set()).add(value)
        accounts = [account for each in customer.accounts.values() for account in each]
        rows = Conversation.objects.filter(Q(id__in=holds) | Q(account__in=accounts)).exclude(id__in=found)
        found |= {row.id: row for row in rows}
        profiles |= {each: _customer_of(row) for each, row in found.items() if each not in profiles}
        # Only a conversation that is certainly theirs adds values to look for.
        certain = [each for each in found.keys() - followed if _is_same(customer, profiles[each])]
        if not certain:
            break
        followed.update(certain)
        for each in certain:
            customer.add(profiles[each])

    def match(row: Conversation) -> Match:
        values = holds.get(row.id, set())
        owner: Owner = "theirs"
        if row.id not in followed and customer.agreements(profiles[row.id]):
            owner = "other"
        elif row.id not in followed and not values & customer.unique:
            owner = "possible"
        return Match(row, owner, tuple(sorted(values)))

    newest_first = sorted(found.values(), key=lambda row: (row is start, row.updated_at), reverse=True)
    return [match(row) for row in newest_first]


def _is_same(customer: _Customer, other: _Customer) -> bool:
    """A customer who was never identified is known by the one contact that they typed."""
    if customer.identity or customer.accounts:
        return any(customer.agreements(other))
    return len(customer.unique) == 1 and any(customer.unique & values for values in other.identity.values())


def _customer_of(conversation: Conversation) -> _Customer:
    state = conversation.state
    playbook, customer = playbook_of(state.playbook), _Customer()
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
    yield from (phone for phone in phones if len(phone) >= _NATIONAL_DIGITS)


def _digits(phone: str) -> str:
    digits = re.sub("[^0-9]", "", phone)
    is_chinese_mobile = re.fullmatch("(?:(?:00)?86)?1[3-9][0-9]{9}", digits) and not phone.startswith("+1")
    return digits[-11:] if is_chinese_mobile else digits[-_NATIONAL_DIGITS:]


def _holding(value: str) -> set[str]:
    start, spelled, end = _pattern(value)
    typed, taken = Input.objects.all(), Conversation.objects.all()
    # The value alone goes first: PostgreSQL takes over ten times as long with the checks of its edges.
    for pattern in (spelled, start + spelled + end):
        typed, taken = typed.filter(payload_json__iregex=pattern), taken.filter(personal_json__iregex=pattern)
    return {*typed.values_list("conversation_id", flat=True), *taken.values_list("id", flat=True)}


def _pattern(value: str) -> tuple[str, str, str]:
    """What may come before the value, the value in any spelling, and what may follow it.

    It is in syntax that Python and PostgreSQL share, and is matched against JSON.
    """
    if value.isdigit():
        spellings = (
            digit + _wide(digit) + "".join(han for han, worth in HAN_DIGITS.items() if worth == int(digit))
            for digit in value[-_NATIONAL_DIGITS:]
        )
        start = "" if len(value) >= _NATIONAL_DIGITS else "(?<![0-9a-z])"
        return start, "[-–—./ ()_·]{0,3}".join(f"[{each}]" for each in spellings), "(?![0-9])"
    characters = (
        f"(?:{re.escape(each)}|{_wide(each)}|{_wide(each.upper())})"
        if "!" <= each <= "~"
        else re.escape(each)
        for each in value
    )
    start = r"(?:(?<![a-z0-9_])(?<![a-z0-9][.+-])|(?<=\\[nrt]))"
    return start, "".join(characters), r"(?![a-z0-9_]|\.[a-z])"


def _wide(character: str) -> str:
    return chr(ord(character) + 0xFEE0)
