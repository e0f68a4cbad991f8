"""Format values for customers. `find_mentions` can parse all of this output."""

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from typing import Literal

from babel import Locale
from babel.dates import format_date, format_time
from babel.lists import format_list
from babel.numbers import format_currency

from turns.core.contracts.base import Language, Value
from turns.core.contracts.menus import picks_in
from turns.core.values.mentions import find_mentions
from turns.core.values.numerals import plain
from turns.core.values.text import narrow

_LOCALES = {"en": "en_US", "zh": "zh_CN"}
_CLOCKS = {"en": "h:mm a", "zh": "Bh:mm"}
_MORE = {"en": "{} more", "zh": "另外 {} 项"}
MAX_SHOWN = 25  # entries of a list in a reply, unless the playbook says otherwise


def show_money(amount: str, currency: str, language: Language) -> str:
    """Never rounds: an amount finer than the currency's smallest coin keeps its digits."""
    exact = Decimal(plain(Decimal(amount)))
    locale = _LOCALES[language]
    if _has_own_sign(currency, language):
        return narrow(format_currency(exact, currency, locale=locale, decimal_quantization=False))
    # The sign is rare or shared, as ¥ is by yen and yuan, so the code says which is meant.
    return format_currency(
        exact, currency, "¤¤ #,##0.00", locale=locale, currency_digits=False, decimal_quantization=False
    )


@cache
def _has_own_sign(currency: str, language: Language) -> bool:
    usual = narrow(format_currency(12, currency, locale=_LOCALES[language]))
    return [(each.value, each.currency) for each in find_mentions(usual, language)] == [("12", currency)]


def show_date(iso: str, language: Language) -> str:
    return format_date(date.fromisoformat(iso), "long", locale=_LOCALES[language])


def show_time(clock: str, language: Language) -> str:
    moment = datetime.fromisoformat(f"2000-01-01T{clock}").time()
    return format_time(moment, _CLOCKS[language], locale=_LOCALES[language])


def show_list(items: Sequence[str], language: Language, conjunction: Literal["and", "or"] = "and") -> str:
    return format_list(items, "or" if conjunction == "or" else "standard", locale=_LOCALES[language])


def cut_list(items: Sequence[str], limit: int, language: Language) -> list[str]:
    """The first entries, and then how many are left out."""
    return [*items[:limit], *([_MORE[language].format(len(items) - limit)] if items[limit:] else [])]


def show_count(number: str, unit: Sequence[str], language: Language) -> str:
    """`unit` is the singular and then, if it differs, the plural."""
    is_singular = Locale.parse(_LOCALES[language]).plural_form(Decimal(number)) == "one"
    return f"{number} {unit[0 if is_singular else -1]}"


def show_picks(value: Value, language: Language, limit: int | None = None) -> str:
    labels = [
        f"{pick['for']['label']} → {pick['label']}" if "for" in pick else str(pick["label"])
        for pick in picks_in(value)
    ]
    return show_list(cut_list(labels, limit, language) if limit else labels, language, "and")
