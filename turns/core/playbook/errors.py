"""Errors in a playbook, with their line and a suggested fix."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from turns.core.reasons.playbook_format import FormatFix

MAX_MISTAKES = 100
_MAX_LISTED = 12
_MAX_QUOTED = 80

# Keys and list positions, from the top of the file down.
KeyPath = tuple[str | int, ...]


@dataclass(frozen=True)
class Problem:
    """A mistake whose line has not been looked up yet."""

    place: KeyPath
    what: str
    suggestion: str


@dataclass(frozen=True)
class Mistake:
    file: str
    line: int
    what: str
    suggestion: str

    def __str__(self) -> str:
        suggestion = self.suggestion
        if suggestion[:1].islower():  # a check's own message, made into a sentence
            suggestion = suggestion[0].upper() + suggestion[1:]
        return f"{self.file}:{self.line}: {self.what}. {suggestion}"


class PlaybookError(ValueError):
    def __init__(self, mistakes: Iterable[Mistake]) -> None:
        # A routine's mistake is found again in every task that uses it.
        distinct: dict[tuple[int, str], Mistake] = {}
        for mistake in mistakes:
            distinct.setdefault((mistake.line, mistake.what), mistake)
            if len(distinct) == MAX_MISTAKES:
                break
        self.mistakes = tuple(sorted(distinct.values(), key=lambda mistake: mistake.line))
        super().__init__("\n".join(map(str, self.mistakes)))


def quoted(text: object) -> str:
    """Quote the author's text as one short printable line."""
    shown = "".join(char if char.isprintable() else " " for char in str(text)[:_MAX_QUOTED])
    return f"`{shown}…`" if len(str(text)) > _MAX_QUOTED else f"`{shown}`"


def closest(word: str, known: Iterable[str]) -> str | None:
    by_lower = {name.lower(): name for name in known}
    matches = get_close_matches(word[:_MAX_QUOTED].lower(), by_lower, n=1, cutoff=0.7)
    return by_lower[matches[0]] if matches else None


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "") -> str:
    names = list(known)
    if match := closest(word, names):
        return FormatFix.DID_YOU_MEAN(text=f"`{match}`")
    if otherwise and not 0 < len(names) <= _MAX_LISTED:
        return otherwise
    listed = FormatFix.CHOOSE_FROM(names=", ".join(map(quoted, names)))
    return FormatFix.BOTH(first=listed, second=otherwise) if otherwise else listed
