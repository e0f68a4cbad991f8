"""Diffs two texts by line, then by word, or by character in Chinese, which has no spaces."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal, NamedTuple

CONTEXT = 3
# Beyond these limits, word marks are slow or unhelpful, so lines are shown as replaced.
_MAX_WORDS = 2000
_MIN_SIMILARITY = 0.5

_WORD = re.compile(r"[A-Za-z0-9_À-ɏ]+| +|.", re.DOTALL)
_KEY = re.compile(r"( *)([\w-]+):")


class Piece(NamedTuple):
    text: str
    is_changed: bool


@dataclass(frozen=True)
class Line:
    kind: Literal["same", "removed", "added"]
    old: int | None
    new: int | None
    pieces: list[Piece]


@dataclass(frozen=True)
class Hunk:
    place: list[str]  # the YAML keys that enclose its first change
    lines: list[Line]


@dataclass(frozen=True)
class Diff:
    hunks: list[Hunk]

    @property
    def added(self) -> int:
        return sum(line.kind == "added" for hunk in self.hunks for line in hunk.lines)

    @property
    def removed(self) -> int:
        return sum(line.kind == "removed" for hunk in self.hunks for line in hunk.lines)


def lines_of(source: str) -> list[str]:
    """Split on line feeds only, to match the line numbers of playbook mistakes."""
    return source.removesuffix("\n").split("\n") if source else []


def diff(before: str, after: str) -> Diff:
    old, new = lines_of(before), lines_of(after)
    hunks = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(CONTEXT):
        tag, i, _, j, _ = next(change for change in group if change[0] != "equal")
        place = _place(old, i) if tag == "delete" else _place(new, j)
        lines = [line for _, i, to_i, j, to_j in group for line in _lines(old[i:to_i], i, new[j:to_j], j)]
        hunks.append(Hunk(place, lines))
    return Diff(hunks)


def _lines(old: list[str], old_start: int, new: list[str], new_start: int) -> Iterator[Line]:
    if old == new:
        for n, text in enumerate(old, 1):
            yield Line("same", old_start + n, new_start + n, [Piece(text, False)])
        return
    was, now = (_WORD.findall("".join(f"{line}\n" for line in lines)) for lines in (old, new))
    kept_old, kept_new = _kept(was, now)
    for number, pieces in enumerate(_marked(was, kept_old), old_start + 1):
        yield Line("removed", number, None, pieces)
    for number, pieces in enumerate(_marked(now, kept_new), new_start + 1):
        yield Line("added", None, number, pieces)


def _kept(was: list[str], now: list[str]) -> tuple[set[int], set[int]]:
    """The positions of unchanged words, on each side."""
    if len(was) + len(now) <= _MAX_WORDS:
        blocks = SequenceMatcher(None, was, now, autojunk=False).get_matching_blocks()
        pairs = [(i + n, j + n) for i, j, size in blocks for n in range(size)]
        shared = sum(not was[i].isspace() for i, _ in pairs)
        fewest = min(sum(not word.isspace() for word in side) for side in (was, now))
        if shared and shared >= _MIN_SIMILARITY * fewest:
            return {i for i, _ in pairs}, {j for _, j in pairs}
    return set(range(len(was))), set(range(len(now)))


def _marked(words: list[str], kept: set[int]) -> Iterator[list[Piece]]:
    line: list[Piece] = []
    for position, word in enumerate(words):
        if word != "\n":
            line.append(Piece(word, position not in kept))
            continue
        runs = groupby(line, key=lambda piece: piece.is_changed)
        yield [Piece("".join(piece.text for piece in run), is_changed) for is_changed, run in runs]
        line = []


def _place(lines: list[str], index: int) -> list[str]:
    """The enclosing YAML keys, found from indentation so that it works on invalid YAML."""
    first = next((line for line in lines[index:] if line.strip()), "")
    depth, keys = len(first) - len(first.lstrip(" ")), []
    for line in reversed(lines[:index]):
        if (key := _KEY.match(line)) and len(key[1]) < depth:
            depth = len(key[1])
            keys.append(key[2])
    return keys[::-1]
