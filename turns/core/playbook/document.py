"""YAML 1.2, read with line numbers and within limits.

Every scalar stays the text that was typed, and the grammar says what it is. So `no` is a word, `0123`
keeps its zero and `0.10` never passes through a float.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from turns.core.playbook.errors import KeyPath, Mistake, PlaybookError, Problem, quoted
from turns.core.playbook.yaml_errors import explain_syntax

MAX_CHARACTERS = 200_000
MAX_DEPTH = 20
MAX_VALUES = 20_000

_NULLS = ("", "~", "null")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# "Order #{order_id}" or "#W123": YAML takes these for comments and would drop the rest of the sentence.
_FALSE_COMMENT = re.compile(r" +(#(?:\{|[A-Z]*[0-9]).*)")


class Unquoted(str):
    """A scalar typed without quotes, which may stand for a number or a flag."""


@dataclass
class Document:
    file: str
    content: Any = None
    lines: dict[KeyPath, int] = field(default_factory=dict)
    mistakes: list[Mistake] = field(default_factory=list)  # those that did not stop the reading

    def locate(self, problem: Problem) -> Mistake:
        """A place that is not in the file, such as a missing key, gets the line of what would hold it."""
        place = problem.place
        while place and place not in self.lines:
            place = place[:-1]
        return Mistake(self.file, self.lines.get(place, 1), problem.what, problem.suggestion)


def decode(content: bytes, file: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        mistake = Mistake(file, line, "the file is not UTF-8", "Save it again with the encoding UTF-8.")
        raise PlaybookError([mistake]) from None


def oversized(file: str) -> PlaybookError:
    what = f"the playbook is over {MAX_CHARACTERS:,} characters"
    return PlaybookError([Mistake(file, 1, what, "Share steps through `routines`, or split it in two.")])


def plain_text(source: str) -> str:
    """Normalise the text, so that it is the same from any editor or form."""
    return source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_document(source: str, file: str) -> Document:
    source = plain_text(source)
    if len(source) > MAX_CHARACTERS:
        raise oversized(file)
    return _Reader(source, file).read()


class _Reader:
    """Builds values from the parser's events, so that a limit stops the work as soon as it is passed."""

    def __init__(self, source: str, file: str) -> None:
        self.source = source
        self.document = Document(file)
        self.events: Iterator[Any] = YAML(typ="safe", pure=True).parse(source)
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = 0
        self.size = 0  # with every alias written out

    def read(self) -> Document:
        try:
            self._read_stream()
        except MarkedYAMLError as error:
            raise self._stop(*explain_syntax(error, self.source.split("\n"))) from None
        except ReaderError as error:
            line = self.source.count("\n", 0, error.position) + 1
            what = f"the control character U+{error.character:04X} is not allowed"
            raise self._stop(line, what, "Remove it, and save the file with the encoding UTF-8.") from None
        if self.document.content is None:
            raise self._stop(
                1, "the playbook is empty", "Start with `format: 1`, `name`, `language` and `tasks`."
            )
        return self.document

    def _read_stream(self) -> None:
        started = False
        while not isinstance(event := self._next(), events.StreamEndEvent):
            if not isinstance(event, events.DocumentStartEvent):
                continue
            if started:
                what = "a second YAML document starts here"
                raise self._stop(_line(event), what, "Keep one playbook in a file, and remove this `---`.")
            started = True
            self.document.content = self._value(self._next(), ())

    def _next(self) -> Any:
        try:
            return next(self.events)
        # The parser raises these for an escape beyond Unicode and for an unknown %YAML version.
        except (AssertionError, OverflowError, ValueError) as error:
            line = max(self.document.lines.values(), default=1)
            what = f"the YAML cannot be read from here on: {quoted(error)}"
            raise self._stop(line, what, "Check its backslash escapes and any `%YAML` line.") from None

    def _value(self, event: Any, place: KeyPath) -> Any:
        self.document.lines.setdefault(place, _line(event))
        self.values += 1
        if self.values > MAX_VALUES:
            raise self._stop(_line(event), f"the playbook has over {MAX_VALUES:,} values", "Split it in two.")
        if isinstance(event, events.AliasEvent):
            return self._alias(event)
        if len(place) > MAX_DEPTH:
            what = f"this is nested more than {MAX_DEPTH} levels deep"
            raise self._stop(_line(event), what, "Check the indentation and the brackets.")
        if event.tag is not None:
            what = f"{quoted(event.tag)} is read as a YAML tag, and playbooks have none"
            raise self._stop(_line(event), what, "Put a value that starts with `!` in quotes.")
        before = self.size
        self.size += 1
        if isinstance(event, events.ScalarEvent):
            value: Any = self._scalar(event)
        elif isinstance(event, events.SequenceStartEvent):
            value = [self._value(item, (*place, index)) for index, item in enumerate(self._children())]
        else:
            value = self._mapping(place)
        if event.anchor:
            self.anchors[event.anchor] = (value, self.size - before)
        return value

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := self._next(), events.CollectionEndEvent):
            yield event

    def _scalar(self, event: Any) -> str | None:
        text: str = event.value
        self.size += len(text)
        if _UNSTORABLE.search(text):
            what = "an escape here stands for NUL or half a character"
            raise self._stop(_line(event), what, "Type the character itself.")
        if event.style:
            return text
        if text and (cut := _FALSE_COMMENT.match(self.source, event.end_mark.index)):
            what = f"{quoted(cut[1])} is read as a comment and would be left out"
            self._note(
                event.end_mark.line + 1, what, "Put the text in quotes, or a space after a comment's `#`."
            )
        return None if text in _NULLS else Unquoted(text)

    def _mapping(self, place: KeyPath) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self._children():
            if not isinstance(event, events.ScalarEvent):
                suggestion = (
                    "Put a text that starts with `{` or `[` in quotes. A placeholder has single braces."
                )
                raise self._stop(_line(event), "a key must be plain text", suggestion)
            self._scalar(event)
            key: str = event.value
            if key in mapping:
                what = f"{quoted(key)} is given twice, first on line {self.document.lines[(*place, key)]}"
                self._note(_line(event), what, "Remove or rename one of them.")
            self.document.lines.setdefault((*place, key), _line(event))
            mapping.setdefault(key, self._value(self._next(), (*place, key)))
        return mapping

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self.anchors:
            what = f"the alias {quoted('*' + event.anchor)} has no finished anchor before it"
            raise self._stop(_line(event), what, "Define the anchor first, or put the text in quotes.")
        value, size = self.anchors[event.anchor]
        self.size += size
        if self.size > MAX_CHARACTERS:
            what = f"with its aliases written out, the playbook is over {MAX_CHARACTERS:,} characters"
            raise self._stop(_line(event), what, "Share steps through `routines` instead.")
        return value

    def _note(self, line: int, what: str, suggestion: str) -> None:
        self.document.mistakes.append(Mistake(self.document.file, line, what, suggestion))

    def _stop(self, line: int, what: str, suggestion: str) -> PlaybookError:
        return PlaybookError([Mistake(self.document.file, line, what, suggestion), *self.document.mistakes])


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
