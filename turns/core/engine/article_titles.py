"""Read the customer's reply to an offer of articles' titles."""

from collections.abc import Sequence

from turns.core.contracts.choices import Choice
from turns.core.contracts.extraction import SignalKind, Understanding
from turns.core.contracts.state import Question
from turns.core.picks.cues import ORDINAL, position_of
from turns.core.values.scan import pattern
from turns.core.values.stems import terms_of
from turns.core.values.text import fold

_NONE = pattern(
    r"^(?:no,? )?(?:neither|none|something else)(?: one| of (?:them|these|those))?\W*$|^都不(?:是|对)"
)
_NOT = pattern(r"(?:no,? )?not |不是")
_FILLER = pattern(
    r"\b(?:one|article|about|yes|ok|okay|mean|meant|thanks|show|see|want)\b|[那这]?[个篇条]|看看?|好的"
)
_NO = Choice(label="", kind=SignalKind.DENY)


def reply_to_titles(asked: Question | None, understanding: Understanding, text: str) -> Choice | None:
    """The title that the whole message points at, or a no. What the playbook knows comes first."""
    titles = [each for each in (asked.choices if asked else ()) if each.kind == SignalKind.ARTICLE]
    kinds, folded = {signal.kind for signal in understanding.signals}, fold(text)
    if not titles or SignalKind.ARTICLE in kinds:
        return None
    rejects = _NONE.search(folded) or ((no := _NOT.match(folded)) and _pointed_at(titles, folded[no.end() :]))
    if rejects and kinds <= {SignalKind.DENY, SignalKind.DESCRIBE, SignalKind.UNSUPPORTED}:
        return _NO
    if kinds - {SignalKind.AFFIRM, SignalKind.THANK, SignalKind.DESCRIBE, SignalKind.UNSUPPORTED}:
        return None
    return _pointed_at(titles, folded)


def _pointed_at(titles: Sequence[Choice], folded: str) -> Choice | None:
    words = terms_of(_FILLER.sub(" ", ORDINAL.sub(" ", folded)))
    places = [position_of(match, len(titles)) for match in ORDINAL.finditer(folded)]
    named = [
        title
        for at, title in enumerate(titles)
        if (words or places) and places in ([], [at]) and all(_has(title.label, word) for word in words)
    ]
    return named[0] if len(named) == 1 else None


def _has(title: str, term: str) -> bool:
    return term in terms_of(title) or (not term.isascii() and term in title)
