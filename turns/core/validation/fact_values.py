"""Which fact, if any, backs a value that a text mentions."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from turns.core.contracts.base import Value
from turns.core.contracts.replies import Fact
from turns.core.contracts.validation import ValidationContext
from turns.core.values.contacts import same_phone
from turns.core.values.days import parts_of
from turns.core.values.mentions import DateParts, Mention, find_mentions
from turns.core.values.numerals import plain

_BARE_NUMBER = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?")
_COMPACT_TIME = re.compile("(?:[01][0-9]|2[0-3])[0-5][0-9]")
_TIME_KEY = re.compile(r"(?:^|[_. -])time$|leave|arriv|depart|时间$", re.IGNORECASE)
_MEASURES = {
    "per cent": "%|percent",
    "tenths of the price": "折",
    "seconds": "seconds?|secs?|秒",
    "minutes": "minutes?|mins?|分钟",
    "hours": "hours?|hrs?|h|个?小时",
    "business days": "(?:business|working) days?|workdays?|weekdays?|个?工作日",
    "days": "(?:calendar )?days?|天|日内|个?自然日",
    "weeks": "weeks?|周|个?星期|个?礼拜",
    "months": "months?|个?月",
    "years": "years?|年",
}
_MEASURE = re.compile("|".join(f"({units})" for units in _MEASURES.values()))

# A bare number does not say what it is, so the end of its key is the only hint.
_MONEY, _COUNT = "money", "count"
_SENSES_BY_KEY = [
    (re.compile(rf"(?:^|[_. ])(?:{endings})$"), frozenset({_COUNT, *senses}))
    for endings, senses in {
        "amount|price|total|cost|fee|fare|balance|.*(?:金额|价格?|费用?|门票)": [_MONEY],
        "count|quantity|zip|.*数量|.*人数": [],
        "percent|percentage": ["per cent"],
        "minutes": ["minutes"],
        "hours": ["hours"],
        "(?:business|working)_days": ["business days"],
        "days|.*天数": ["days", "business days"],
    }.items()
]
_ANY_SENSE = frozenset({_MONEY, _COUNT, *_MEASURES})


@dataclass(frozen=True, slots=True)
class FactValue:
    """One value in a fact."""

    fact: str
    mention: Mention
    senses: frozenset[str] = frozenset()  # what a bare number may be described as


def measure_of(mention: Mention) -> str | None:
    """What a number measures, if it is a duration or a share."""
    match = _MEASURE.fullmatch(mention.unit or "")
    return list(_MEASURES)[match.lastindex - 1] if match and match.lastindex else None


def is_in_minutes(held: FactValue) -> bool:
    return measure_of(held.mention) == "minutes" or held.senses == {_COUNT, "minutes"}


def is_bare(held: FactValue) -> bool:
    """Whether a fact is a number with no known unit or meaning."""
    return held.senses == _ANY_SENSE


def is_length(held: FactValue) -> bool:
    """Whether a number is only the length of a list, and appears in no fact."""
    return held.mention.span == (0, 0)


def is_count_like(held: FactValue, said: Mention) -> bool:
    """Whether a fact could be the true count of what was said."""
    return held.senses in (_ANY_SENSE, {_COUNT}) or held.mention.unit == said.unit


def texts_of(fact: Fact) -> set[str]:
    return {fact.display, *(text for _, text in _leaves(fact.key, fact.value))}


def fact_values(context: ValidationContext) -> list[FactValue]:
    currency = _stated_currency(context)
    held = [each for fact in context.facts for each in _values_of(fact, context, currency)]
    # Two facts under one key are a list of two. One fact from two sources is not.
    repeats = Counter((fact.key, fact.source) for fact in context.facts)
    return held + [_length(key, count) for (key, _), count in repeats.items() if count > 1]


def backs(held: FactValue, said: Mention, today: date | None) -> bool:
    known = held.mention
    if said.kind == "date":
        return known.kind == "date" and _same_date(said, known, today)
    if said.kind == "time":
        return known.kind == "time" and known.value in said.readings
    if said.kind == "email":
        return known.kind == "email" and known.value == said.value
    if {said.kind, known.kind} <= {"money", "number"}:
        return said.value == known.value and _same_quantity(said, held)
    return _same_code(said, known)


def _values_of(fact: Fact, context: ValidationContext, currency: str | None) -> Iterator[FactValue]:
    def read(text: str) -> list[Mention]:
        return find_mentions(text, context.language, context.today)

    leaves = list(_leaves(fact.key, fact.value))
    shown = [] if any(fact.display == text for _, text in leaves) else read(fact.display)
    yield from (FactValue(fact.key, mention) for mention in shown)
    described = {mention.value for mention in shown if _sense(mention) != _COUNT}
    for key, text in leaves:
        if not _BARE_NUMBER.fullmatch(text):
            yield from (FactValue(fact.key, mention) for mention in read(text))
        elif _TIME_KEY.search(key) and _COMPACT_TIME.fullmatch(text):
            yield FactValue(fact.key, Mention("time", (0, 4), f"{text[:2]}:{text[2:]}"))
            yield FactValue(fact.key, Mention("id", (0, 4), text))
        elif text.startswith("0") and text.isdigit() and len(text) > 2:
            yield FactValue(fact.key, Mention("id", (0, len(text)), text))
        elif (number := plain(Decimal(text))) not in described:
            senses = next((senses for ending, senses in _SENSES_BY_KEY if ending.search(key)), _ANY_SENSE)
            yield FactValue(fact.key, Mention("number", (0, len(text)), number, currency=currency), senses)
    if isinstance(fact.value, list):
        yield _length(fact.key, len(fact.value))


def _length(key: str, count: int) -> FactValue:
    return FactValue(key, Mention("number", (0, 0), str(count)), frozenset({_COUNT}))


def _stated_currency(context: ValidationContext) -> str | None:
    """The currency of bare amounts, where the facts name exactly one."""
    codes = {
        text.upper()
        for fact in context.facts
        for key, text in _leaves(fact.key, fact.value)
        if key.endswith("currency") and len(text) == 3 and text.isascii()
    }
    return codes.pop() if len(codes) == 1 else None


def _leaves(key: str, value: Value) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for inner_key, inner in value.items():
            yield from _leaves(inner_key, inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(key, inner)
    elif value is not None and not isinstance(value, bool):
        yield key, str(value).strip()


def _sense(mention: Mention) -> str:
    return _MONEY if mention.kind == "money" else measure_of(mention) or _COUNT


def _same_quantity(said: Mention, held: FactValue) -> bool:
    known = held.mention
    if said.currency and known.currency and said.currency != known.currency:
        return False
    if _sense(said) in (held.senses or {_sense(known)}):
        return True
    if said.unit == "分" and is_in_minutes(held):
        return True
    # An amount may be said without its currency, but $2 does not back "2 refunds".
    counts_things = said.unit is not None and (said.unit.endswith("s") or not said.unit.isascii())
    return _sense(said) == _COUNT and not counts_things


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
    # A bare "Friday" does not match a date more than a week away.
    too_far = today and said.parts == DateParts(weekday=day.weekday()) and abs((day - today).days) > 7
    return said.parts.fits(parts_of(day)) and not too_far


def _same_code(said: Mention, known: Mention) -> bool:
    """The same digits may parse as a phone, an id or a number, so these kinds match each other."""
    one, other = _as_code(said), _as_code(known)
    if not one or not other:
        return False
    if "phone" in (said.kind, known.kind) and one.lstrip("+").isdigit() and other.lstrip("+").isdigit():
        # A landline may be said without its area code, but may not be given one.
        return same_phone(one, other) or (
            len(one) > 6 and bool(re.fullmatch(rf"0\d{{2,3}}{re.escape(one)}", other))
        )
    return one == other


def _as_code(mention: Mention) -> str | None:
    if mention.kind == "id":
        return mention.value.lower().lstrip("#").replace("-", "")
    whole_number = mention.kind == "number" and mention.value.isdigit() and not measure_of(mention)
    return mention.value if whole_number or mention.kind == "phone" else None
