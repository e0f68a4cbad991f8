"""Read HTTP's `Retry-After` header, which gives seconds or a date."""

import re
from datetime import UTC
from email.utils import parsedate_to_datetime


def seconds_to_wait(header: str, now: float) -> float | None:
    """None if the header is missing or malformed. `now` is a Unix time."""
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", header.strip()):
        return float(header)
    try:
        date = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return max(date.replace(tzinfo=date.tzinfo or UTC).timestamp() - now, 0)
