"""The small value types that playbook sections share."""

import re
from datetime import timedelta
from typing import Annotated
from zoneinfo import ZoneInfo

from babel.numbers import is_currency
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from turns.core.reasons.playbook_format import FormatReason

_DURATION = re.compile(r"([0-9]{1,6}) ?([smhd])")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


def as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _duration(value: object) -> timedelta:
    if isinstance(value, timedelta):
        return value
    match = _DURATION.fullmatch(str(value))
    if not match or not int(match[1]):
        raise ValueError(FormatReason.BAD_DURATION())
    return timedelta(seconds=int(match[1]) * _SECONDS[match[2]])


def _timezone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(FormatReason.BAD_TIMEZONE()) from None
    return name


def _currency(code: str) -> str:
    if not is_currency(code):
        raise ValueError(FormatReason.BAD_CURRENCY())
    return code


Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$", max_length=64)]
Code = Annotated[str, StringConstraints(pattern=r"^[A-Z][A-Z0-9_]*$", max_length=64)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Phrases = Annotated[tuple[Text, ...], BeforeValidator(as_list)]
Names = Annotated[tuple[Name, ...], BeforeValidator(as_list)]
# One template, or several that say the same thing.
Wording = Annotated[tuple[Text, ...], BeforeValidator(as_list), Field(min_length=1)]
Duration = Annotated[timedelta, BeforeValidator(_duration)]
Timezone = Annotated[str, AfterValidator(_timezone)]
Currency = Annotated[str, AfterValidator(_currency)]
Region = Annotated[str, StringConstraints(pattern=r"^[A-Z]{2}$")]
