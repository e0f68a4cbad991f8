"""Which fact, if any, backs a value that a text mentions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import lru_cache

from turns.core.contracts.base import Language
from turns.core.validation.layout import without_numbering
from turns.core.validation.records import Leaf, Records
from turns.core.values.contacts import same_phone
from turns.core.values.days import parts_of
from turns.core.values.mentions import DateParts, Mention, find_mentions
from turns.core.values.numerals import plain

MAX_COUNT = 30  # of people or things, in a calculation
LETTER_CODE = re.compile(r"(?<![\w-])[A-Z]{5,12}(?![\w-])", re.ASCII)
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
        "amount|price|total|cost|fee|fare|balance|refund|.*(?:金额|价格?|费用?|门票)": [_MONEY],
        "count|quantity|zip|.*数量|.*人数": [],
        "percent|percentage": ["per cent"],
        "minutes": ["minutes"],
        "hours": ["hours"],
        "(?:business|working)_days": ["business days"],
        "days|.*天数": ["days", "business days"],
    }.items()
]
_ANY_SENSE = frozenset({_MONEY, _COUNT, *_MEASURES})


@dataclass(eq=False, slots=True)
class FactValue:
    """One value in a fact."""

    fact: str
    mention: Mention
    senses: frozenset[str] = frozenset()  # what a bare number may be described as
    leaf: Leaf | None = None  # None if it is read from a display, or is a length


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


def is_amount(held: FactValue) -> bool:
    """Whether a fact is known to be money."""
    return held.mention.kind == "money" or held.senses == {_COUNT, _MONEY}


class FactValues:
    """Every value in the facts, indexed so that large lookups cost little."""

    def __init__(self, records: Records) -> None:
        self.records = records
        self.currency = _stated_currency(records)
        self.all = list(_values_in(records, self.currency))
        self._by_kind: dict[str, list[FactValue]] = defaultdict(list)
        self._by_value: dict[str | None, list[FactValue]] = defaultdict(list)
        for each in self.all:
            self._by_kind[_family(each.mention.kind)].append(each)
            self._by_value[_as_code(each.mention) or each.mention.value].append(each)

    def of_kind(self, kind: str) -> list[FactValue]:
        """Numbers and amounts count as one kind, since a bare number may be either."""
        return self._by_kind.get(_family(kind), [])

    def backers(self, said: Mention) -> list[FactValue]:
        if said.kind in ("date", "time"):
            candidates = self.of_kind(said.kind)
        elif said.kind == "phone":
            candidates = self.all
        else:
            candidates = [*self._by_value.get(_as_code(said) or said.value, ()), *self.of_kind("phone")]
        return [each for each in candidates if backs(each, said, self.records.context.today)]

    def allows_currency(self, said: Mention) -> bool:
        known = {each.mention.currency for each in self.of_kind("money")} - {None}
        return not known or known == {said.currency}


def _family(kind: str) -> str:
    return "number" if kind == "money" else kind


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


def _values_in(records: Records, currency: str | None) -> Iterator[FactValue]:
    context = records.context
    shown: set[tuple[str, str]] = set()
    for fact in context.facts:
        if fact.display and fact.display != str(fact.value).strip() and fact.display[0] not in "[{":
            for mention in _read(fact.display, context.language, context.today):
                yield FactValue(fact.key, mention)
                if _sense(mention) != _COUNT:
                    shown.add((fact.key, mention.value))
    for leaf in records.leaves:
        key = leaf.fact.key
        if not _BARE_NUMBER.fullmatch(leaf.text):
            for mention in _read(leaf.text, context.language, context.today):
                yield FactValue(key, mention, leaf=leaf)
            continue
        for mention, senses in _read_number(leaf.text, leaf.path, currency):
            if mention.kind != "number" or (key, mention.value) not in shown:
                yield FactValue(key, mention, senses, leaf)
    yield from (_length(listing.fact.key, listing.length) for listing in records.listings)
    # Two facts under one key are a list of two. One fact from two sources is not.
    repeats = Counter((fact.key, fact.source) for fact in context.facts)
    yield from (_length(key, count) for (key, _), count in repeats.items() if count > 1)


@lru_cache(maxsize=4096)
def _read(text: str, language: Language, today: date | None) -> tuple[Mention, ...]:
    """Cached, since each reply of a conversation is checked against the same policy and lookups."""
    mentions = tuple(find_mentions(without_numbering(text), language, today))
    return mentions or ((Mention("id", (0, len(text)), text),) if LETTER_CODE.fullmatch(text) else ())


@lru_cache(maxsize=4096)
def _read_number(
    text: str, path: tuple[str, ...], currency: str | None
) -> tuple[tuple[Mention, frozenset[str]], ...]:
    span = (0, len(text))
    code = Mention("id", span, text), frozenset[str]()
    if _TIME_KEY.search(path[-1]) and _COMPACT_TIME.fullmatch(text):
        return (Mention("time", span, f"{text[:2]}:{text[2:]}"), frozenset()), code
    if text.startswith("0") and text.isdigit() and len(text) > 2:
        return (code,)
    # In {"prices": {"large": 5}} the parent says what the number is.
    keys = [path[-1], *(key.removesuffix("s") for key in path[-2:-1] if key.endswith("s"))]
    senses = next((s for key in keys for ending, s in _SENSES_BY_KEY if ending.search(key)), _ANY_SENSE)
    return ((Mention("number", span, plain(Decimal(text)), currency=currency), senses),)


def _length(key: str, count: int) -> FactValue:
    return FactValue(key, Mention("number", (0, 0), str(count)), frozenset({_COUNT}))


def _stated_currency(records: Records) -> str | None:
    """The currency of bare amounts, where the facts name exactly one."""
    codes = {
        leaf.text.upper()
        for leaf in records.leaves
        if len(leaf.text) == 3 and leaf.key.endswith("currency") and leaf.text.isascii()
    }
    return codes.pop() if len(codes) == 1 else None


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
