"""Markdown structure: numbers that only label items, and which lines belong together."""

import re
from bisect import bisect_right
from functools import cached_property

from turns.core.contracts.base import Span
from turns.core.values.text import sentences

_ITEM = re.compile(r"[ \t]*(?:[-*+•] |\d{1,2}[.)] |\d{1,2}、)")
_NUMBERED = re.compile(
    r"^[ \t>#*]*(?P<item>\d{1,2})[.)、](?!\d)(?= *\S)"
    r"|^\|[ *]*(?P<row>\d{1,2})[ *.]*\|(?=.*\n\|[ *]*\d|.*(?:\n(?!\|)|\Z))"
    r"|(?:^[ \t>#*+•-]*|(?<=\d\. )\**)(?P<label>(?:[A-Z][a-z]+ ){1,2})#?(?P<labelled>\d{1,2})(?=\**(?::|$"
    r"| [(-]))"
    r"|(?:\b(?i:option|step|choice) #?|方案|选项)(?P<option>\d{1,2})\b(?![.,:]\d)",
    re.MULTILINE,
)


def without_numbering(text: str) -> str:
    """Blank "2." and the 2 of "Option 2" or "Guest 2:". A number that continues no series is a value."""
    characters = list(text)
    reached: dict[str, int] = {}
    for found in _NUMBERED.finditer(text):
        group = found.lastgroup or ""
        series, number = found["label"] or group, int(found[group])
        if number <= reached.get(series, 0) + 1 or group == "option":
            reached[series] = max(number, reached.get(series, 0))
            characters[found.start(group) : found.end(group)] = " " * len(found[group])
    return "".join(characters)


class Layout:
    def __init__(self, text: str) -> None:
        self.text = text

    def sentence_at(self, position: int) -> Span:
        index = bisect_right(self._sentences, (position, len(self.text)))
        return self._sentences[max(0, index - 1)]

    def scopes_at(self, position: int) -> list[Span]:
        """The sentence at a position, then each list item around it, then the whole list."""
        scopes = [self.sentence_at(position)]
        lines = self._lines
        first = last = bisect_right(lines, (position, len(self.text) + 1)) - 1
        depth = lines[first][2]
        while depth > 0:
            while last + 1 < len(lines) and lines[last + 1][2] >= depth:
                last += 1
            while first > 0 and lines[first][2] >= depth:
                first -= 1
            scopes.append((lines[first][0], lines[last][1]))
            depth = min(lines[first][2], depth - 1)
        return scopes

    @cached_property
    def _sentences(self) -> list[Span]:
        return sentences(self.text)

    @cached_property
    def _lines(self) -> list[tuple[int, int, int]]:
        """The start, end and depth of each line with text. Prose has depth 0."""
        return [
            (*line.span(), len(line[0]) - len(line[0].lstrip()) + bool(_ITEM.match(line[0])))
            for line in re.finditer(r"^.*\S.*", self.text, re.MULTILINE)
        ]
