"""The year of a date, in digits or words."""

from datetime import date

from turns.core.values.numerals import BELOW_HUNDRED, ONES, TENS_AND_UP, small_value

_IN_A_CENTURY = rf"(?:(?:oh|o)[ -](?:{ONES})\b|{TENS_AND_UP})"
FULL_YEAR = (
    rf"(?:19|20)\d\d|two thousand(?:(?: and)? {BELOW_HUNDRED})?"
    rf"|nineteen hundred(?: and)? {BELOW_HUNDRED}|(?:nineteen|twenty)[ -]{_IN_A_CENTURY}"
)
# Up to 12, a number after a date may as well be an hour.
SHORT_YEAR = rf"(?!1[012]\b)\d\d|(?!(?:ten|eleven|twelve)\b){_IN_A_CENTURY}"

_NEAR_YEARS = 1
_FAR_YEARS = 10


def english_year(words: str) -> int:
    """Below 100 if the words leave out the century."""
    words = words.replace("-", " ")
    century, _, rest = words.partition(" ")
    if century in ("nineteen", "twenty") and rest and not rest.startswith("hundred"):
        year = small_value(rest.removeprefix("oh ").removeprefix("o "))
        if year >= 10 or rest.startswith(("oh ", "o ")):
            return small_value(century) * 100 + year
    return small_value(rest if century in ("oh", "o") else words)


def full_years(year: int, today: date | None) -> list[int]:
    """The years that a two-digit year may mean. One that lies far ahead is in the last century."""
    if year >= 100:
        return [year]
    if today is None:
        return [year + (1900 if year >= 69 else 2000)]  # as in POSIX
    latest = today.year + _FAR_YEARS - (today.year + _FAR_YEARS - year) % 100
    return [latest] if latest <= today.year + _NEAR_YEARS else [latest, latest - 100]
