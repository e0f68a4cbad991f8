"""One canonical form for each type of slot, whether a customer or a supervisor gives the value."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

import phonenumbers
import re2
from babel.numbers import get_currency_precision

from turns.core.contracts.base import Value
from turns.core.contracts.extraction import Doubt
from turns.core.playbook.model import Playbook
from turns.core.playbook.records import MAX_ENTRIES, Entry, entries_in, entry_line, split_lines
from turns.core.playbook.slots import Slot
from turns.core.reasons.values import ValueReason
from turns.core.values.address import address_from_fields, address_line, find_addresses
from turns.core.values.display import show_date, show_money, show_picks, show_time
from turns.core.values.full_name import name_from_fields, name_from_line, name_line
from turns.core.values.masking import MASK
from turns.core.values.mentions import Mention, find_mentions
from turns.core.values.numerals import plain
from turns.core.values.text import fold, narrow

MAX_TEXT_LENGTH = 500
MAX_NAME_LENGTH = 80  # of a place or an id
MAX_DIGITS = 15
MAX_PICKS = 500

_NOUNS = {
    "money": ValueReason.TYPE_MONEY(),
    "number": ValueReason.TYPE_NUMBER(),
    "date": ValueReason.TYPE_DATE(),
    "time": ValueReason.TYPE_TIME(),
    "email": ValueReason.TYPE_EMAIL(),
    "phone": ValueReason.TYPE_PHONE(),
}
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_CLOCK = re.compile(r"(?:[01][0-9]|2[0-3]):[0-5][0-9]")
_DECIMAL = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_DIALLED = re.compile(r"[0-9+() .-]+")
_ANY_ID = "[A-Za-z0-9_-]*[0-9][A-Za-z0-9_-]*"


class BadValue(ValueError):  # noqa: N818
    def __init__(self, message: str, doubt: Doubt = Doubt.INVALID) -> None:
        super().__init__(message)
        self.doubt = doubt


def parse_value(slot: Slot, raw: Value, playbook: Playbook, today: date) -> Value:
    if slot.type == "address" and isinstance(raw, dict):
        return _address_fields(raw)
    if slot.type == "pick":
        return _picks(slot, raw)
    if slot.type == "name":
        return _name(raw)
    if slot.type == "records":
        return _records(slot, raw, playbook, today)
    written = _as_text(raw)
    if slot.type in _NOUNS:
        return mention_value(slot, _only_mention(slot, written, playbook, today), written, playbook, today)
    return _PARSERS[slot.type](slot, written)


def mention_value(slot: Slot, mention: Mention, text: str, playbook: Playbook, today: date) -> str:
    """The slot's value for something already found in a text."""
    written = fold(text[slice(*mention.span)])
    if mention.kind != slot.type and (slot.type, mention.kind) != ("money", "number"):
        raise BadValue(ValueReason.WRONG_TYPE(kind=_NOUNS[slot.type]))
    if mention.vague or mention.partial:
        raise BadValue(ValueReason.NOT_EXACT(), Doubt.VAGUE)
    if not mention.value:
        raise BadValue(ValueReason.WRONG_TYPE(kind=_NOUNS[slot.type]))
    if slot.type == "time" and _CLOCK.fullmatch(written):
        return written
    readings = _days_in_range(slot, mention, today) if slot.must_be else mention.readings
    if len(readings) > 1:
        raise BadValue(ValueReason.AMBIGUOUS(readings=" or ".join(readings)), Doubt.AMBIGUOUS)
    if slot.type == "money":
        return _money(slot, mention, playbook.currency)
    if slot.type == "number":
        return plain(_in_range(slot, Decimal(mention.value)))
    return _phone(mention.value, playbook.region) if slot.type == "phone" else readings[0]


def show_value(slot: Slot, value: Value, playbook: Playbook) -> str:
    """The value as the customer reads it. `parse_value` reads that back."""
    if slot.type == "pick":
        return show_picks(value, playbook.language)
    if slot.type == "records":
        show = partial(show_value, playbook=playbook)
        return "; ".join(entry_line(slot, entry, show) for entry in entries_in(value))
    if isinstance(value, dict):
        fields = {name: str(field) for name, field in value.items()}
        return name_line(fields) if slot.type == "name" else address_line(fields)
    if MASK in str(value):
        return str(value)
    if slot.type == "choice":
        return str(value).replace("_", " ")
    if slot.type == "money":
        return show_money(str(value), playbook.currency, playbook.language)
    if slot.type == "date":
        return show_date(str(value), playbook.language)
    return show_time(str(value), playbook.language) if slot.type == "time" else str(value)


@lru_cache(maxsize=256)
def id_pattern(pattern: str | None) -> Any:
    """RE2, so that no playbook's pattern can take more than linear time."""
    options = re2.Options()
    options.case_sensitive = options.log_errors = False
    options.longest_match = True
    return re2.compile(pattern or _ANY_ID, options)


def _as_text(raw: Value) -> str:
    if isinstance(raw, bool) or not isinstance(raw, str | int | float):
        raise BadValue(ValueReason.NOT_TEXT_OR_NUMBER())
    written = format(Decimal(str(raw)), "f") if isinstance(raw, float) else str(raw).strip()
    if not written:
        raise BadValue(ValueReason.EMPTY())
    if len(written) > MAX_TEXT_LENGTH:
        raise BadValue(ValueReason.TOO_LONG(limit=MAX_TEXT_LENGTH), Doubt.OUT_OF_RANGE)
    if _CONTROL.search(written):
        raise BadValue(ValueReason.CONTROL_CHARACTER())
    return written


def _only_mention(slot: Slot, written: str, playbook: Playbook, today: date) -> Mention:
    folded, whole = fold(written), (0, len(written))
    if slot.type in ("money", "number") and _DECIMAL.fullmatch(folded):
        return Mention("number", whole, folded)
    if slot.type == "phone" and _DIALLED.fullmatch(folded):
        return Mention("phone", whole, folded)
    mentions = find_mentions(written, playbook.language, today, playbook.region)
    if len(mentions) == 1:
        start, end = mentions[0].span
        if mentions[0].vague or (folded[:start] + folded[end:]).strip(" .。") in ("", "the"):
            return mentions[0]
    raise BadValue(ValueReason.WRONG_TYPE(kind=_NOUNS[slot.type]))


def _days_in_range(slot: Slot, mention: Mention, today: date) -> Sequence[str]:
    is_past, now = slot.must_be == "past", today.isoformat()
    if days := [day for day in mention.readings if (day <= now if is_past else day >= now)]:
        return days
    raise BadValue(
        ValueReason.DATE_NOT_PAST() if is_past else ValueReason.DATE_NOT_FUTURE(), Doubt.OUT_OF_RANGE
    )


def _money(slot: Slot, mention: Mention, currency: str) -> str:
    amount, digits = Decimal(mention.value), get_currency_precision(currency)
    if mention.currency not in (None, currency):
        raise BadValue(ValueReason.WRONG_CURRENCY(wanted=currency, given=mention.currency))
    if amount.is_signed():
        raise BadValue(ValueReason.NEGATIVE_AMOUNT())
    if len(mention.value.partition(".")[2].rstrip("0")) > digits:
        raise BadValue(ValueReason.TOO_MANY_DECIMALS(currency=currency, limit=digits))
    return f"{_in_range(slot, amount):.{digits}f}"


def _in_range(slot: Slot, number: Decimal) -> Decimal:
    if slot.min is not None and number < slot.min:
        raise BadValue(ValueReason.BELOW_MINIMUM(limit=plain(slot.min)), Doubt.OUT_OF_RANGE)
    if slot.max is not None and number > slot.max:
        raise BadValue(ValueReason.ABOVE_MAXIMUM(limit=plain(slot.max)), Doubt.OUT_OF_RANGE)
    if number.adjusted() >= MAX_DIGITS:
        raise BadValue(ValueReason.TOO_MANY_DIGITS(limit=MAX_DIGITS), Doubt.OUT_OF_RANGE)
    return number


def _phone(written: str, region: str | None) -> str:
    try:
        number = phonenumbers.parse(written, region)
    except phonenumbers.NumberParseException:
        raise BadValue(ValueReason.WRONG_TYPE(kind=_NOUNS["phone"])) from None
    if not phonenumbers.is_valid_number(number):
        raise BadValue(ValueReason.WRONG_TYPE(kind=_NOUNS["phone"]))
    if region and phonenumbers.is_valid_number_for_region(number, region):
        # As dialled at home, so a landline keeps the 0 of its area code.
        national = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
        return phonenumbers.normalize_digits_only(national)
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def _id(slot: Slot, written: str) -> str:
    code = narrow(written)
    if fold(code).startswith(fold(slot.prefix)):
        code = code[len(slot.prefix) :].lstrip()
    for spelling in (code, re.sub("[ -]", "", code)):
        if len(spelling) <= MAX_NAME_LENGTH and id_pattern(slot.pattern).fullmatch(spelling):
            cased = {"upper": spelling.upper(), "lower": spelling.lower(), "keep": spelling}
            return slot.prefix + cased[slot.case]
    raise BadValue(ValueReason.WRONG_FORM(slot=slot.label))


def _choice(slot: Slot, written: str) -> str:
    said = " ".join(fold(written).split())
    keys = [key for key in slot.options if fold(key) == said]
    keys = keys or [key for key, phrases in slot.options.items() if said in map(fold, phrases)]
    keys = keys or [key for key in slot.options if fold(key).replace("_", " ") == said]
    if len(keys) != 1:
        raise BadValue(ValueReason.NOT_AN_OPTION(options=", ".join(slot.options)))
    return keys[0]


def _place(slot: Slot, written: str) -> str:
    if len(written) > MAX_NAME_LENGTH or not any(character.isalpha() for character in written):
        raise BadValue(ValueReason.PLACE_TOO_LONG(limit=MAX_NAME_LENGTH))
    return " ".join(written.split())


def _address(slot: Slot, written: str) -> Value:
    line = narrow(written).rstrip(".")
    for span, address in find_addresses(line):
        if span == (0, len(line)):
            return {**address}
    raise BadValue(ValueReason.ADDRESS_UNREADABLE())


def _address_fields(raw: dict[str, Value]) -> Value:
    fields = {name: narrow(_as_text(field)) for name, field in raw.items() if field not in (None, "")}
    try:
        return {**address_from_fields(fields)}
    except ValueError as error:
        raise BadValue(str(error)) from None


def _name(raw: Value) -> Value:
    try:
        if isinstance(raw, dict):
            return {**name_from_fields({name: narrow(_as_text(field)) for name, field in raw.items()})}
        return {**name_from_line(narrow(_as_text(raw)))}
    except ValueError as error:
        raise BadValue(str(error)) from None


def _records(slot: Slot, raw: Value, playbook: Playbook, today: date) -> Value:
    """An entry may lack fields, which the assistant then asks for."""
    given = split_lines(slot, raw) if isinstance(raw, str) else raw
    if not isinstance(given, list) or not all(
        isinstance(e, dict) and set(e) <= set(slot.fields) for e in given
    ):
        blank: Entry = dict.fromkeys(slot.fields, "…")
        raise BadValue(ValueReason.ENTRY_FORM(form=entry_line(slot, blank, lambda _, text: str(text))))
    if len(given) > (limit := int(slot.max or MAX_ENTRIES)):
        raise BadValue(ValueReason.LIST_TOO_LONG(limit=limit), Doubt.OUT_OF_RANGE)

    def parsed(number: int, field: Slot, value: Value) -> Value:
        try:
            return parse_value(field, value, playbook, today)
        except BadValue as bad:
            raise BadValue(
                ValueReason.BAD_ENTRY(number=number, field=field.label, why=bad), bad.doubt
            ) from None

    return [
        {name: parsed(number, slot.fields[name], value) for name, value in entry.items() if value is not None}
        for number, entry in enumerate(entries_in(list(given)), 1)
    ]


def _picks(slot: Slot, raw: Value) -> Value:
    """Ids, or picks as they are stored. The engine checks them against the options."""
    entries = raw if isinstance(raw, list) else [raw]
    if not entries or (len(entries) > 1 and not (slot.many or slot.for_each)):
        reason = ValueReason.GIVE_AT_LEAST_ONE if slot.many or slot.for_each else ValueReason.GIVE_ONE
        raise BadValue(reason(slot=slot.label))
    if len(entries) > MAX_PICKS:
        raise BadValue(ValueReason.LIST_TOO_LONG(limit=MAX_PICKS), Doubt.OUT_OF_RANGE)
    picks: list[Value] = [_pick(entry) for entry in entries]
    return picks if slot.many or slot.for_each else picks[0]


def _pick(raw: Value, nested: bool = False) -> dict[str, Value]:
    fields = raw if isinstance(raw, dict) else {"id": raw}
    key = _as_text(fields.get("id"))
    pick: dict[str, Value] = {"id": key, "label": _as_text(fields.get("label", key))}
    return pick | ({"for": _pick(fields["for"], True)} if "for" in fields and not nested else {})


_PARSERS: dict[str, Callable[[Slot, str], Value]] = {
    "text": lambda slot, written: written,
    "id": _id,
    "choice": _choice,
    "place": _place,
    "address": _address,
}
