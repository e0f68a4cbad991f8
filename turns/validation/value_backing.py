"""Which fact, if any, backs a value that a text mentions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from turns.contracts.base import Value
from turns.contracts.speech import Fact
from turns.contracts.validation import Allowance
from turns.language.contacts import same_phone
from turns.language.days import parts_of
from turns.language.mentions import DateParts, Mention, find_mentions
from turns.language.numerals import plain

_BARE_NUMBER = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]")
_MEASURES = {
    "per cent": "%|percent",
    "tenths of the price": "折",
    "seconds": "seconds?|secs?|秒",
    "minutes": "minutes?|mins?|分钟",
    "hours": "hours?|hrs?|h|个?小时",
    "business days": "(?:business|working) days?|workdays?|weekdays?|个?工作日",
    "days": "(?:calendar )?days?|天|日内|个?自然日",
    "weeks": "weeks?|周|个?星期|个?礼拜",
    "months": "months?|个月",
    "years": "years?|年",
}
_MEASURE = re.compile("|".join(f"({units})" for units in _MEASURES.values()))

# A bare number says nothing of what it is, so the last word of its key is the only hint.
_MONEY_KEY = re.compile(r"(?:^|[_. ])(?:amount|price|total|cost|fee|fare|balance|refund)$|金额|价格")
_COUNT_KEY = re.compile(r"(?:^|[_. ])(?:count|quantity|days|hours|minutes|percent|zip)$|^number_of_|数量")


@dataclass(frozen=True, slots=True)
class Held:
    """One value that a fact holds."""

    fact: str
    mention: Mention
    bare: bool = False  # a number on its own, which may be an amount or measure anything


def measure_of(mention: Mention) -> str | None:
    """What a number measures, if it is a duration or a share."""
    match = _MEASURE.fullmatch(mention.unit or "")
    return list(_MEASURES)[match.lastindex - 1] if match and match.lastindex else None


def texts_of(fact: Fact) -> set[str]:
    return {fact.display, *(text for _, text in _leaves(fact.key, fact.value))}


def held_values(allowance: Allowance) -> list[Held]:
    return [held for fact in allowance.facts for held in _held_by(fact, allowance)]


def backs(held: Held, said: Mention, today: date | None) -> bool:
    known = held.mention
    if said.kind == "date":
        return known.kind == "date" and _same_date(said, known, today)
    if said.kind == "time":
        return known.kind == "time" and known.value in said.readings
    if said.kind == "email":
        return known.kind == "email" and known.value == said.value
    if {said.kind, known.kind} <= {"money", "number"}:
        return said.value == known.value and (held.bare or _same_quantity(said, known))
    return _same_code(said, known)


def _held_by(fact: Fact, allowance: Allowance) -> Iterator[Held]:
    def read(text: str) -> list[Mention]:
        return find_mentions(text, allowance.language, allowance.today)

    leaves = list(_leaves(fact.key, fact.value))
    shown = [] if any(fact.display == text for _, text in leaves) else read(fact.display)
    yield from (Held(fact.key, mention) for mention in shown)
    described = {mention.value for mention in shown if mention.currency or measure_of(mention)}
    for key, text in leaves:
        if not _BARE_NUMBER.fullmatch(text):
            yield from (Held(fact.key, mention) for mention in read(text))
        elif text.startswith("0") and text.isdigit() and len(text) > 2:
            yield Held(fact.key, Mention("id", (0, len(text)), text))
        elif (number := plain(Decimal(text))) not in described:
            kind = "money" if _MONEY_KEY.search(key) else "number"
            mention = Mention("money" if kind == "money" else "number", (0, len(text)), number)
            yield Held(fact.key, mention, bare=kind == "number" and not _COUNT_KEY.search(key))
            if _COUNT_KEY.search(key):
                yield from (Held(fact.key, replace(mention, unit=unit)) for unit in _units_for(key))
    if isinstance(fact.value, list):
        yield Held(fact.key, Mention("number", (0, 0), str(len(fact.value))))


def _units_for(key: str) -> list[str]:
    """The measure that a key such as "business_days" names."""
    words = key.replace("_", " ").split()
    return [unit for unit in (" ".join(words[-2:]), words[-1]) if _MEASURE.fullmatch(unit)][:1]


def _leaves(key: str, value: Value) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for inner_key, inner in value.items():
            yield from _leaves(inner_key, inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(key, inner)
    elif value is not None and not isinstance(value, bool):
        yield key, str(value).strip()


def _same_quantity(said: Mention, known: Mention) -> bool:
    if said.kind == "money":
        currencies = {said.currency, known.currency} - {None}
        return known.kind == "money" and len(currencies) < 2
    if measure := measure_of(said):
        return measure == measure_of(known)
    # An amount may be said without its currency, but "2 refunds" is not $2, nor 2 days.
    counts_things = bool(said.unit and (said.unit.endswith("s") or not said.unit.isascii()))
    return not (counts_things and (known.kind == "money" or measure_of(known)))


def _same_date(said: Mention, known: Mention, today: date | None) -> bool:
    if known.value in said.readings and not known.vague:
        return True
    if said.vague or known.vague:
        return bool(said.value) and said.readings == known.readings
    if said.parts is None or known.parts is None:
        return False
    if known.parts.year is None or not known.value:
        return said.parts.fits(known.parts)
    day = date.fromisoformat(known.value)
    # A bare "Friday" does not mean one three weeks off.
    too_far = today and said.parts == DateParts(weekday=day.weekday()) and abs((day - today).days) > 7
    return said.parts.fits(parts_of(day)) and not too_far


def _same_code(said: Mention, known: Mention) -> bool:
    """Digits look alike as a phone, an id or a number, so these three back one another."""
    if not {said.kind, known.kind} <= {"phone", "id", "number"} or measure_of(said):
        return False
    if said.kind == known.kind == "phone":
        return same_phone(said.value, known.value)
    one, other = (_NOT_ALPHANUMERIC.sub("", each.value).lower() for each in (said, known))
    if "number" in (said.kind, known.kind) and not (said.value if said.kind == "number" else known.value).isdigit():
        return False
    if "phone" in (said.kind, known.kind) and one.isdigit() and other.isdigit():
        return same_phone(said.value.lstrip("#"), known.value.lstrip("#"))
    return one == other
