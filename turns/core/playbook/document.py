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
from turns.core.playbook.yaml_errors import UNCLOSED_QUOTE, cuts_wording, explain_syntax, runs_into_keys
from turns.core.reasons.playbook_format import FormatFix, FormatReason
from turns.core.values.storable import UNSTORABLE

MAX_CHARACTERS = 200_000
MAX_DEPTH = 20
MAX_VALUES = 20_000

_NULLS = ("", "~", "null")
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
    # Valid YAML that hardly says what was meant. The check reports these, but a stored version still loads.
    doubts: list[Mistake] = field(default_factory=list)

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
        mistake = Mistake(file, line, FormatReason.NOT_UTF8(), FormatFix.SAVE_AS_UTF8())
        raise PlaybookError([mistake]) from None


def oversized(file: str) -> PlaybookError:
    what = FormatReason.TOO_LONG(limit=f"{MAX_CHARACTERS:,}")
    return PlaybookError([Mistake(file, 1, what, FormatFix.SHARE_OR_SPLIT())])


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
        self.lines = source.split("\n")
        self.unclosed: Mistake | None = None
        self.document = Document(file)
        self.events: Iterator[Any] = YAML(typ="safe", pure=True).parse(source)
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = 0
        self.size = 0  # with every alias written out

    def read(self) -> Document:
        try:
            self._read_stream()
        except MarkedYAMLError as error:
            raise self._stop(*explain_syntax(error, self.lines)) from None
        except ReaderError as error:
            line = self.source.count("\n", 0, error.position) + 1
            what = FormatReason.CONTROL_CHARACTER(code=f"{error.character:04X}")
            raise self._stop(line, what, FormatFix.REMOVE_CHARACTER()) from None
        if self.document.content is None:
            raise self._stop(1, FormatReason.EMPTY_PLAYBOOK(), FormatFix.START_PLAYBOOK())
        return self.document

    def _read_stream(self) -> None:
        started = False
        while not isinstance(event := self._next(), events.StreamEndEvent):
            if not isinstance(event, events.DocumentStartEvent):
                continue
            if started:
                what = FormatReason.SECOND_DOCUMENT()
                raise self._stop(_line(event), what, FormatFix.KEEP_ONE_DOCUMENT())
            started = True
            self.document.content = self._value(self._next(), ())

    def _next(self) -> Any:
        try:
            return next(self.events)
        # The parser raises these for an escape beyond Unicode and for an unknown %YAML version.
        except (AssertionError, OverflowError, ValueError) as error:
            line = max(self.document.lines.values(), default=1)
            what = FormatReason.UNREADABLE(why=quoted(error))
            raise self._stop(line, what, FormatFix.CHECK_ESCAPES()) from None

    def _value(self, event: Any, place: KeyPath) -> Any:
        self.document.lines.setdefault(place, _line(event))
        self.values += 1
        if self.values > MAX_VALUES:
            raise self._stop(
                _line(event), FormatReason.TOO_MANY_VALUES(limit=f"{MAX_VALUES:,}"), FormatFix.SPLIT()
            )
        if isinstance(event, events.AliasEvent):
            return self._alias(event)
        if len(place) > MAX_DEPTH:
            what = FormatReason.TOO_DEEP(limit=MAX_DEPTH)
            raise self._stop(_line(event), what, FormatFix.CHECK_NESTING())
        if event.tag is not None:
            what = FormatReason.TAG(text=quoted(event.tag))
            raise self._stop(_line(event), what, FormatFix.QUOTE_TAG())
        before = self.size
        self.size += 1
        if isinstance(event, events.ScalarEvent):
            value: Any = self._scalar(event)
            self._doubt_scalar(event, place)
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
        if UNSTORABLE.search(text):
            what = FormatReason.UNSTORABLE_ESCAPE()
            raise self._stop(_line(event), what, FormatFix.TYPE_CHARACTER())
        if event.style:
            return text
        if text and (cut := _FALSE_COMMENT.match(self.source, event.end_mark.index)):
            what = FormatReason.FALSE_COMMENT(text=quoted(cut[1]))
            self._note(event.end_mark.line + 1, what, FormatFix.QUOTE_HASH())
        return None if text in _NULLS else Unquoted(text)

    def _doubt_scalar(self, event: Any, place: KeyPath) -> None:
        file, start, end = self.document.file, event.start_mark, event.end_mark
        if event.style in ("'", '"') and runs_into_keys(self.lines[start.line : end.line + 1]):
            self.unclosed = self.unclosed or Mistake(file, _line(event), *UNCLOSED_QUOTE)
            self.document.doubts.append(self.unclosed)
        elif event.style or not place:
            return
        elif not event.value and {"body", "query"}.isdisjoint(place[3:-1]):  # there it sends null
            what = FormatReason.EMPTY(subject=quoted(place[-1]))
            self.document.doubts.append(
                self.document.locate(Problem(place, what, FormatFix.FILL_OR_REMOVE()))
            )
        elif cuts_wording(place, event.value, rest := self.lines[end.line][end.column :]):
            what = FormatReason.FALSE_COMMENT(text=quoted(rest.strip()))
            self.document.doubts.append(Mistake(file, end.line + 1, what, FormatFix.QUOTE_HASH()))

    def _mapping(self, place: KeyPath) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self._children():
            if not isinstance(event, events.ScalarEvent):
                suggestion = FormatFix.QUOTE_BRACKETS()
                raise self._stop(_line(event), FormatReason.KEY_NOT_TEXT(), suggestion)
            self._scalar(event)
            key: str = event.value
            if key in mapping:
                what = FormatReason.KEY_TWICE(key=quoted(key), line=self.document.lines[*place, key])
                self._note(_line(event), what, FormatFix.REMOVE_OR_RENAME())
            self.document.lines.setdefault((*place, key), _line(event))
            mapping.setdefault(key, self._value(self._next(), (*place, key)))
        return mapping

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self.anchors:
            what = FormatReason.UNKNOWN_ALIAS(alias=quoted("*" + event.anchor))
            raise self._stop(_line(event), what, FormatFix.DEFINE_ANCHOR())
        value, size = self.anchors[event.anchor]
        self.size += size
        if self.size > MAX_CHARACTERS:
            what = FormatReason.TOO_LONG_WITH_ALIASES(limit=f"{MAX_CHARACTERS:,}")
            raise self._stop(_line(event), what, FormatFix.USE_ROUTINES())
        return value

    def _note(self, line: int, what: str, suggestion: str) -> None:
        self.document.mistakes.append(Mistake(self.document.file, line, what, suggestion))

    def _stop(self, line: int, what: str, suggestion: str) -> PlaybookError:
        if self.unclosed:  # all that follows it was misread
            return PlaybookError([self.unclosed])
        return PlaybookError([Mistake(self.document.file, line, what, suggestion), *self.document.mistakes])


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
