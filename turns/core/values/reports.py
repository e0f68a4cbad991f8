"""Tell a message that only reports what happened from one that may ask for something."""

from turns.core.values.scan import pattern
from turns.core.values.text import fold
from turns.core.values.utterances import is_question

_CLAUSE_END = pattern(r"[,.](?![0-9])|[;!。\n]|\b(?:and|but|so|then)\b")
_OPENERS = pattern(
    r"^[ :-]*(?:(?:actually|sorry|also|well|oh|yes|no|i meant?)\b[ :-]*|其实|对了|是的|不好意思){0,4}"
)
_SUBJECT = pattern(
    r"^(?:it|its|they|he|she|there|the|my|(?:i|we) (?:already )?(?:[a-z]{2,}ed|had|got|paid))\b"
)
_COST = pattern(r"\b(?:quoted?|costs?|charge[ds]|paid|spent|estimated?)\b|报价|花了|收了|修理?费")
_WISH = pattern(
    r"\b(?:want(?:ed)?|needs?|needed|like|wish|hop(?:e|ed|ing)|prefer(?:red)?|decided|changed|please|pls"
    r"|can|could|would|should|must|will|ha(?:s|ve) to|instead|rather|enough)\b|'(?:d|ll)\b"
    r"|[想要请帮改退换吧]|麻烦|给我|就[行好够]"
)


def is_report(text: str) -> bool:
    """Every clause is a statement, and none holds a wish. In doubt it is not a report."""
    folded = fold(text)
    clauses = [rest for each in _CLAUSE_END.split(folded) if (rest := _OPENERS.sub("", each).strip())]
    if not clauses or is_question(folded) or _WISH.search(folded):
        return False
    return all(_SUBJECT.search(each) or (not each.isascii() and _COST.search(each)) for each in clauses)


def mentions_a_cost(text: str) -> bool:
    return bool(_COST.search(fold(text)))
