"""Checklist lines, such as "Refund: ✅", which report an operation as done without a verb."""

import re

from turns.core.contracts.base import Span
from turns.core.validation.grammar import language_of
from turns.core.validation.operations import OPERATIONS
from turns.core.values.text import HAN

_MARK = r"(?:[✅✓✔☑🗸🗹👍🆗🟢]\ufe0f?|\[x\])"
_GAP = r"[ \t*_`|:=>→—–(-]*"
_STATUS = r"(?:ok|okay|all good|in effect)(?=[ \t*_`|.!)]*$)"
_MARK_AFTER = re.compile(rf"{_GAP}(?:{_MARK}|{_STATUS})|[ *]*:[ *]*\n\s*{_MARK}[ \t]*$", re.MULTILINE)
_MARK_BEFORE = re.compile(rf"{_MARK}[ \t*_`|]*\Z")
_WORDS = re.compile(rf"(?:{_MARK}|\W)*+(?P<words>.*(?:[\w%]))")
_LOOK_BEHIND = 12
_LONGEST_LABEL = 80

# The nouns of these mean something else as labels: "Email", "Contact", "New".
_NAMED = [each for each in OPERATIONS if each.name not in ("create", "send", "save", "contact")]
_NOUN = "|".join(each.nouns.pattern for each in _NAMED)
_CHINESE = "|".join(each.chinese.pattern for each in _NAMED)
_LABEL = re.compile(
    rf"(?:\S+ ){{0,3}}(?:{_NOUN})(?<!s)(?: request| status)?(?: (?:(?:of|for|to|on) .+|[^a-z ]\S*))?"
    rf"|\S{{0,6}}(?:{_CHINESE})(?:状态|申请|订单|[^a-z{HAN}]+元?)?"
)
# These list what is possible or wanted: "Free cancellation: ✅".
_FEATURE = re.compile(r"\b(?:free|flexible|eligible|available|allowed|qualif\w+|can|no|an?)\b|免费|可|支持")


def as_statement(words: str, folded: str, span: Span) -> str:
    """A clause's words, as a full statement if they are the label of a done mark. `span` is in `folded`."""
    if len(words) > _LONGEST_LABEL or not _is_marked_done(folded, span):
        return words
    if words == "status":
        return "it has been completed"
    if not _LABEL.fullmatch(words) or _FEATURE.search(words):
        return words
    if language_of(words) == "zh":
        return f"{words.removesuffix('状态')}已完成"
    return f"{words.removesuffix(' status')} has been completed"


def _is_marked_done(folded: str, span: Span) -> bool:
    if not (found := _WORDS.match(folded, *span)):
        return False
    start, end = found.span("words")
    before = _MARK_BEFORE.search(folded, max(0, start - _LOOK_BEHIND), start)
    # In "✅ Refund: $25 if you confirm", the mark is only a bullet.
    is_whole_line = not re.match(r"[ *]*[:,] *[^\s]", folded[end : end + _LOOK_BEHIND])
    return bool(_MARK_AFTER.match(folded, end) or (before and is_whole_line))
