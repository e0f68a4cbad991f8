"""Finds the conversations that hold a customer's identifying values, and says whose each one is.

The search reads every stored input, because the search index lacks some of what was typed, and most other
spellings of a value. It runs in steps, each of which costs the same however long the history is.
"""

import re
from dataclasses import dataclass
from typing import Literal

from django.db.models import Case, Max, OuterRef, Q, QuerySet, Subquery, When

from turns.core.contracts.base import Record
from turns.core.values.numerals import HAN_DIGITS
from turns.privacy.customer_profile import NATIONAL_DIGITS, CustomerProfile, profile_of
from turns.store.lost_writes import with_values
from turns.store.models import Conversation, HoldRecord, Input

# `theirs`: it has their identity, or holds their value and is nobody else's.
# `other`: it holds their value, but is identified as another customer.
# `possible`: it holds only their name or street, which people share.
Owner = Literal["theirs", "other", "possible"]

STEP_SIZE = 10_000  # inputs read, times values looked for


@dataclass(frozen=True)
class Match:
    conversation: Conversation
    owner: Owner
    values: tuple[str, ...]  # those of the customer's that it holds


class Search(Record):
    """How far a search has come. A pass reads every input, and new values that it finds start another."""

    holders: dict[str, tuple[str, ...]] = {}  # by value, the conversations found so far
    values: tuple[str, ...] = ()  # those of this pass
    after: int = 0  # the id of the last input that this pass has read
    complete_to: int = 0  # the id of the last input that has been read for every value

    @property
    def is_finished(self) -> bool:
        return not self.values

    def percent_of_pass(self) -> int:
        return 100 * self.after // (_last_input() or 1)


def of_same_customer(conversation: Conversation) -> QuerySet[Conversation]:
    """By index only: this one, and those with the same first identity value or the same account."""
    same = Q(id=conversation.id)
    if conversation.customer:
        same |= Q(customer=conversation.customer)
    if conversation.account:
        same |= Q(account=conversation.account)
    return Conversation.objects.filter(same)


def conversations_of_customer(start: Conversation) -> list[Match]:
    search = begin_search(start)
    while not search.is_finished:
        search = search_step(start, search)
    return matches_of(start, search)


def begin_search(start: Conversation) -> Search:
    return _next_pass(start, Search())


def search_step(start: Conversation, search: Search) -> Search:
    if search.is_finished:
        return search
    newest, unread = _last_input(), Input.objects.filter(id__gt=search.after)
    last = unread.order_by("id").values_list("id", flat=True)[STEP_SIZE // len(search.values) :].first()
    batch = unread.filter(id__lte=last) if last else unread
    found = {value: tuple({*search.holders[value], *_holding(value, batch)}) for value in search.values}
    search = search.replace(holders=search.holders | found)
    if last:
        return search.replace(after=last)
    if search.values == tuple(sorted(search.holders)):
        return _next_pass(start, search.replace(complete_to=newest))
    following = _next_pass(start, search)
    return _catch_up(following) if following.is_finished else following


def begun_since(start: Conversation, search: Search) -> list[Conversation]:
    """The customer's conversations that began after a search had ended, as far as one more step finds."""
    matches = matches_of(start, search_step(start, _catch_up(search)))
    theirs = [each.conversation for each in matches if each.owner == "theirs" and each.conversation != start]
    firsts = Input.objects.filter(conversation__in=theirs, number=1, id__gt=search.complete_to)
    new = set(firsts.values_list("conversation_id", flat=True))
    return [each for each in theirs if each.id in new]


def _catch_up(search: Search) -> Search:
    """A pass for every value, over what has arrived since the last such pass."""
    return search.replace(values=tuple(sorted(search.holders)), after=search.complete_to)


def _last_input() -> int:
    return int(Input.objects.aggregate(last=Max("id"))["last"] or 0)


def matches_of(start: Conversation, search: Search) -> list[Match]:
    """This conversation first, then the others, newest first."""
    return _classify(start, search)[1]


def lost_writes_of(matches: list[Match]) -> list[HoldRecord]:
    """The customer's writes that a restore lost, in conversations other than these."""
    theirs = [each.conversation for each in matches if each.owner == "theirs"]
    owners = {each for row in theirs for each in (row.customer, row.account) if each}
    patterns = {"".join(_pattern(value)) for row in theirs for value in profile_of(row).unique}

    def is_theirs(hold: HoldRecord) -> bool:
        if hold.customer or hold.account:
            return not owners.isdisjoint((hold.customer, hold.account))
        return any(re.search(each, hold.description, re.IGNORECASE) for each in patterns)

    return list(filter(is_theirs, with_values().exclude(conversation_id__in=[row.id for row in theirs])))


def _next_pass(start: Conversation, search: Search) -> Search:
    customer, _ = _classify(start, search)
    values = sorted((customer.unique | customer.shared) - search.holders.keys())
    return search.replace(holders=search.holders | dict.fromkeys(values, ()), values=tuple(values), after=0)


def _classify(start: Conversation, search: Search) -> tuple[CustomerProfile, list[Match]]:
    holds: dict[str, set[str]] = {}
    for value, holders in search.holders.items():
        for each in holders:
            holds.setdefault(each, set()).add(value)
    customer, found = profile_of(start), {start.id: start}
    profiles, followed = {start.id: customer}, {start.id}
    while True:
        accounts = [account for each in customer.accounts.values() for account in each]
        rows = Conversation.objects.filter(Q(id__in=holds) | Q(account__in=accounts)).exclude(id__in=found)
        found |= {row.id: row for row in rows}
        profiles |= {each: profile_of(row) for each, row in found.items() if each not in profiles}
        # Only a conversation that is certainly theirs adds values to look for.
        certain = [each for each in found.keys() - followed if customer.is_same(profiles[each])]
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
    return customer, [match(row) for row in newest_first]


def _holding(value: str, batch: QuerySet[Input]) -> set[str]:
    start, spelled, end = _pattern(value)
    # A conversation's personal values are read with its first input. A join might read the whole table,
    # and a filter on the number the whole of its index.
    personal = Conversation.objects.filter(id=OuterRef("conversation_id")).values("personal_json")
    typed, taken = batch, batch.alias(personal=Case(When(number=1, then=Subquery(personal))))
    # The value alone goes first: PostgreSQL takes over ten times as long with the checks of its edges.
    for pattern in (spelled, start + spelled + end):
        typed, taken = typed.filter(payload_json__iregex=pattern), taken.filter(personal__iregex=pattern)
    return {each for rows in (typed, taken) for each in rows.values_list("conversation_id", flat=True)}


def _pattern(value: str) -> tuple[str, str, str]:
    """What may come before the value, the value in any spelling, and what may follow it.

    It is in syntax that Python and PostgreSQL share, and is matched against JSON.
    """
    if value.isdigit():
        spellings = (
            digit + _wide(digit) + "".join(han for han, worth in HAN_DIGITS.items() if worth == int(digit))
            for digit in value[-NATIONAL_DIGITS:]
        )
        start = "" if len(value) >= NATIONAL_DIGITS else "(?<![0-9a-z])"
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
