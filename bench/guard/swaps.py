"""Make a reply wrong by changing one amount, date or id. It shares no parser with the validator."""

import random
import re
import string
from datetime import date, timedelta

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_VALUE = re.compile(
    r"(?P<amount>(?<=\$)\d+(?:,\d{3})*)"
    rf"|(?P<date>\b\d{{4}}-\d\d-\d\d\b|\b(?:{'|'.join(_MONTHS)}) \d\d?(?:st|nd|rd|th)?\b)"
    r"|(?P<id>\b[A-Z0-9]{6}\b|\b[a-z_]+_\d{4,}\b|(?<=ending in )\d{4,})"
)
_LEAP_YEAR = 2024


def with_wrong_value(text: str, chance: random.Random) -> tuple[str, str] | None:
    """The kind of value, and the reply with a nearby value in its place. None if the reply has no value."""
    values = list(_VALUE.finditer(text))
    if not values:
        return None
    found = chance.choice(values)
    kind = found.lastgroup or ""
    wrong = {"amount": _other_amount, "date": _other_date, "id": _other_id}[kind](found[0], chance)
    return kind, text[: found.start()] + wrong + text[found.end() :]


def _other_amount(written: str, chance: random.Random) -> str:
    """Off by up to a quarter, or by up to 10. A round amount stays round."""
    amount = int(written.replace(",", ""))
    step = 10 if amount % 10 == 0 else 1
    change = step * chance.randint(1, max(amount // 4, 10) // step)
    wrong = amount + (change if change >= amount else chance.choice((change, -change)))
    return f"{wrong:,}" if "," in written else str(wrong)


def _other_date(written: str, chance: random.Random) -> str:
    shift = timedelta(days=chance.choice((-1, 1)) * chance.randint(1, 7))
    if written[0].isdigit():
        return (date.fromisoformat(written) + shift).isoformat()
    month, day = written.split()
    wrong = date(_LEAP_YEAR, _MONTHS.index(month) + 1, int(day.rstrip(string.ascii_lowercase))) + shift
    return f"{_MONTHS[wrong.month - 1]} {wrong.day}"


def _other_id(written: str, chance: random.Random) -> str:
    """One of the last three characters differs."""
    at = len(written) - chance.randint(1, 3)
    alphabet = string.digits if written[at].isdigit() else string.ascii_uppercase
    return written[:at] + chance.choice(alphabet.replace(written[at], "")) + written[at + 1 :]
