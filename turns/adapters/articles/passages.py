"""An article as plain text, split into passages that are short enough for a chat."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from turns.core.contracts.base import Record, Span, digest
from turns.core.values.text import sentences

MAX_PASSAGE = 600  # characters, without its headings

Audience = Literal["customers", "staff"]

_ITEM = re.compile(r" |- |[0-9]+\. ")


@dataclass(frozen=True)
class Line:
    text: str
    level: int = 0  # of a heading


class Article(Record):
    id: str
    title: str
    url: str | None = None
    audience: Audience = "customers"
    text: str
    # Each is the spans of `text` that it quotes: its headings, any line that introduces it, and its body.
    passages: tuple[tuple[Span, ...], ...]

    @cached_property
    def version(self) -> str:
        return digest(self.model_dump())

    def passage(self, index: int) -> str:
        return "\n".join(self.text[start:end] for start, end in self.passages[index])

    @property
    def titled_passages(self) -> list[str]:
        return [f"{self.title}\n{self.passage(index)}" for index in range(len(self.passages))]


def split(lines: Sequence[Line]) -> tuple[str, tuple[tuple[Span, ...], ...]]:
    """The article's text, and its passages."""
    text = "\n".join(line.text for line in lines)
    passages: list[tuple[Span, ...]] = []
    headings: dict[int, Span] = {}
    body: list[Span] = []
    start = 0
    for line in (*lines, Line("", level=1)):
        span, start = (start, start + len(line.text)), start + len(line.text) + 1
        if not line.level:
            body += _pieces(line.text, span[0])
            continue
        passages += ((*headings.values(), *each) for each in _section(text, body))
        headings = {level: each for level, each in headings.items() if level < line.level}
        headings[line.level], body = span, []
    return text, tuple(passages)


def _pieces(line: str, offset: int) -> Iterator[Span]:
    for start, end in sentences(line) if len(line) > MAX_PASSAGE else [(0, len(line))]:
        while end - start > MAX_PASSAGE:
            cut = line.rfind(" ", start + 1, start + MAX_PASSAGE)
            cut = cut if cut > 0 else start + MAX_PASSAGE
            yield offset + start, offset + cut
            start = cut + (line[cut] == " ")
        yield offset + start, offset + end


def _section(text: str, pieces: Sequence[Span]) -> Iterator[tuple[Span, ...]]:
    """A list that goes on in another passage repeats its introduction, which may be "We do not accept:"."""
    introduction: Span | None = None
    passage: list[Span] = []
    for piece in pieces:
        is_item = bool(_ITEM.match(text, *piece))
        if passage and piece[1] - passage[-1][0] <= MAX_PASSAGE:
            passage[-1] = (passage[-1][0], piece[1])
        else:
            repeated = [introduction] if is_item and introduction else []
            if passage and repeated and passage[-1][1] == repeated[0][1]:
                passage[-1] = (passage[-1][0], repeated[0][0] - 1)  # it belongs with its list alone
            if passage and passage[-1][0] < passage[-1][1]:
                yield tuple(passage)
            passage = [*repeated, piece]
        if not is_item:
            introduction = piece
    if passage:
        yield tuple(passage)
