"""Values as a customer reads them. Whatever is written here, `find_mentions` reads back."""

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from babel.dates import format_date, format_time
from babel.lists import format_list
from babel.numbers import format_currency

from turns.contracts.base import Language
from turns.language.numerals import plain
from turns.language.text import narrow

_LOCALES = {"en": "en_US", "zh": "zh_CN"}
_CLOCKS = {"en": "h:mm a", "zh": "HH:mm"}


def show_money(amount: str, currency: str, language: Language) -> str:
    """Never rounds: an amount finer than the currency's smallest coin keeps its digits."""
    exact = Decimal(plain(Decimal(amount)))
    return narrow(format_currency(exact, currency, locale=_LOCALES[language], decimal_quantization=False))


def show_date(iso: str, language: Language) -> str:
    return format_date(date.fromisoformat(iso), "long", locale=_LOCALES[language])


def show_time(clock: str, language: Language) -> str:
    moment = datetime.fromisoformat(f"2000-01-01T{clock}").time()
    return format_time(moment, _CLOCKS[language], locale=_LOCALES[language])


def show_list(items: Sequence[str], language: Language, conjunction: Literal["and", "or"] = "and") -> str:
    return format_list(items, "or" if conjunction == "or" else "standard", locale=_LOCALES[language])
