"""Parse an expression into a tree, by the grammar in CEL's language definition."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from turns.core.playbook.cel.values import ExpressionError
from turns.core.reasons.expressions import ExpressionReason

MAX_LENGTH = 500
MAX_NESTING = 12
MAX_DEPTH = 100
INT_RANGE = range(-(2**63), 2**63)
LOOPS = ("all", "exists", "exists_one", "filter", "map")
RESERVED = frozenset(
    ("true", "false", "null", "in", "as", "break", "const", "continue", "else", "for", "function")
) | {"if", "import", "let", "loop", "package", "namespace", "return", "var", "void", "while"}

_TOKEN = re.compile(
    r"""(?P<space>[\t\n\f\r ]+|//.*)
    |(?P<text>[bB]?(?:
        [rR](?:"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"[^"\n\r]*"|'[^'\n\r]*')
        |"{3}(?:[^\\]|\\.)*?"{3}|'{3}(?:[^\\]|\\.)*?'{3}|"(?:[^"\\\n\r]|\\.)*"|'(?:[^'\\\n\r]|\\.)*'))
    |(?P<double>\d*\.\d+(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+)
    |(?P<int>(?:0x[0-9a-fA-F]+|\d+)[uU]?)
    |(?P<name>[A-Za-z_]\w*)
    |(?P<symbol>[=!<>]=|&&|\|\||.)""",
    re.VERBOSE | re.ASCII,
)
_ESCAPE = re.compile(r"\\(?:([0-3][0-7]{2})|([xX][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|(.))")
_ESCAPED = dict(zip("abfnrtv\\?\"'`", "\a\b\f\n\r\t\v\\?\"'`", strict=True))
_CONSTANTS = {"true": True, "false": False, "null": None}
# From the loosest to the tightest.
_OPERATORS = (("||",), ("&&",), ("<", "<=", ">", ">=", "==", "!=", "in"), ("+", "-"), ("*", "/", "%"))

T = TypeVar("T")


@dataclass(frozen=True)
class Node:
    source: str
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Constant(Node):
    value: bool | int | float | str | None


@dataclass(frozen=True)
class Variable(Node):
    name: str


@dataclass(frozen=True)
class Select(Node):
    field: str
    is_test: bool = False  # has(record.field)


@dataclass(frozen=True)
class Apply(Node):
    """A function or an operator. `[]` indexes, `?:` chooses, `[,]` makes a list and `{,}` a record."""

    name: str
    is_method: bool = False  # the first part stood before a dot


@dataclass(frozen=True)
class Loop(Node):
    """Its parts are the list, then what is evaluated for each entry."""

    name: str
    variable: str


def parse(source: str) -> Node:
    too_long = ExpressionError(ExpressionReason.TOO_LONG(length=MAX_LENGTH, depth=MAX_NESTING))
    if len(source) > MAX_LENGTH:
        raise too_long
    tokens = [token for token in _TOKEN.finditer(source) if token.lastgroup != "space"]
    nesting = 0
    for token in tokens:
        nesting += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
        if nesting > MAX_NESTING:
            raise too_long
    tree = _Parser(source, tokens).whole()
    level = [tree]
    for _ in range(MAX_DEPTH):
        if not (level := [part for node in level for part in node.parts]):
            return tree
    raise ExpressionError(ExpressionReason.TOO_MANY_OPERATORS(limit=MAX_DEPTH))


def walk(node: Node) -> Iterator[Node]:
    yield node
    for part in node.parts:
        yield from walk(part)


def path_of(node: Node) -> str | None:
    """`order.status`, if the node is a name with nothing but fields after it."""
    if isinstance(node, Select) and (record := path_of(node.parts[0])):
        return f"{record}.{node.field}"
    return node.name if isinstance(node, Variable) else None


def paths_read(node: Node, bound: frozenset[str] = frozenset()) -> Iterator[str]:
    """Each use of a name that is not a loop's variable, with its fields."""
    if path := path_of(node):
        if path.partition(".")[0] not in bound:
            yield path
        return
    for index, part in enumerate(node.parts):
        yield from paths_read(part, bound | {node.variable} if isinstance(node, Loop) and index else bound)


class _Parser:
    def __init__(self, source: str, tokens: list[re.Match[str]]) -> None:
        self.source = source
        self.tokens = tokens
        self.at = 0

    def whole(self) -> Node:
        tree = self._choice()
        if self.at < len(self.tokens):
            raise self._unexpected()
        return tree

    def _choice(self) -> Node:
        start, condition = self.at, self._binary(0)
        if not self._take("?"):
            return condition
        chosen = self._binary(0)
        self._expect(":")
        otherwise = self._choice()
        return Apply(self._since(start), (condition, chosen, otherwise), "?:")

    def _binary(self, level: int) -> Node:
        if level == len(_OPERATORS):
            return self._unary()
        start, left = self.at, self._binary(level + 1)
        while operator := self._take(*_OPERATORS[level]):
            if operator in _OPERATORS[-1]:
                raise ExpressionError(ExpressionReason.INEXACT())
            right = self._binary(level + 1)
            left = Apply(self._since(start), (left, right), operator)
        return left

    def _unary(self) -> Node:
        operators = []
        while not self._at_negative_number() and (operator := self._take("!", "-")):
            operators.append((self.at - 1, operator))
        node = self._member()
        for start, operator in reversed(operators):
            node = Apply(self._since(start), (node,), operator)
        return node

    def _member(self) -> Node:
        start, node = self.at, self._primary()
        while opening := self._take(".", "["):
            if opening == "[":
                index = self._choice()
                self._expect("]")
                node = Apply(self._since(start), (node, index), "[]")
                continue
            name = self._name(refused=(*_CONSTANTS, "in"))
            if self._take("("):
                arguments = self._list(")", self._choice)
                node = _method(self._since(start), node, name, arguments)
            else:
                node = Select(self._since(start), (node,), name)
        return node

    def _primary(self) -> Node:
        start = self.at
        if self._take("("):
            inner = self._choice()
            self._expect(")")
            return inner
        if self._take("["):
            entries = self._list("]", self._choice)
            return Apply(self._since(start), tuple(entries), "[,]")
        if self._take("{"):
            pairs = self._list("}", self._pair)
            return Apply(self._since(start), tuple(part for pair in pairs for part in pair), "{,}")
        if word := self._take(*_CONSTANTS):
            return Constant(word, (), _CONSTANTS[word])
        sign = self._take("-") or ""
        if self._kind() in ("text", "int", "double"):
            self.at += 1
            return Constant(self._since(start), (), _literal(sign, self.tokens[self.at - 1]))
        name = self._name(refused=tuple(RESERVED))
        if not self._take("("):
            return Variable(name, (), name)
        arguments = self._list(")", self._choice)
        return _function(self._since(start), name, arguments)

    def _pair(self) -> tuple[Node, Node]:
        key = self._choice()
        self._expect(":")
        return key, self._choice()

    def _list(self, closing: str, entry: Callable[[], T]) -> list[T]:
        entries: list[T] = []
        while not self._take(closing):
            if entries:
                self._expect(",")
                if closing != ")" and self._take(closing):
                    break
            entries.append(entry())
        return entries

    def _name(self, refused: tuple[str, ...]) -> str:
        if self._kind() != "name" or self.tokens[self.at][0] in refused:
            raise self._unexpected()
        self.at += 1
        return self.tokens[self.at - 1][0]

    def _kind(self, ahead: int = 0) -> str | None:
        return self.tokens[self.at + ahead].lastgroup if self.at + ahead < len(self.tokens) else None

    def _at_negative_number(self) -> bool:
        return self._kind(1) in ("int", "double") and self.tokens[self.at][0] == "-"

    def _take(self, *wanted: str) -> str | None:
        if self.at == len(self.tokens) or self.tokens[self.at][0] not in wanted:
            return None
        self.at += 1
        return self.tokens[self.at - 1][0]

    def _expect(self, wanted: str) -> None:
        if not self._take(wanted):
            raise self._unexpected()

    def _since(self, start: int) -> str:
        return self.source[self.tokens[start].start() : self.tokens[self.at - 1].end()]

    def _unexpected(self) -> ExpressionError:
        if self.at == len(self.tokens):
            return ExpressionError(ExpressionReason.UNFINISHED())
        token = self.tokens[self.at]
        return ExpressionError(ExpressionReason.UNEXPECTED(text=token[0], position=token.start() + 1))


def _function(source: str, name: str, arguments: list[Node]) -> Node:
    match name, arguments:
        case "has", [Select(parts=parts, field=field, is_test=False)]:
            return Select(source, parts, field, is_test=True)
        case "has", _:
            raise ExpressionError(ExpressionReason.BAD_MACRO(name=name, example="has(order.note)"))
    if name in LOOPS:
        raise _bad_loop(name)
    return Apply(source, tuple(arguments), name)


def _method(source: str, target: Node, name: str, arguments: list[Node]) -> Node:
    if name not in LOOPS:
        return Apply(source, (target, *arguments), name, is_method=True)
    match arguments:
        case [Variable(name=variable), *bodies] if len(bodies) == 1 or (name, len(bodies)) == ("map", 2):
            return Loop(source, (target, *bodies), name, variable)
    raise _bad_loop(name)


def _bad_loop(name: str) -> ExpressionError:
    return ExpressionError(
        ExpressionReason.BAD_MACRO(name=name, example=f"items.{name}(item, item.in_stock)")
    )


def _literal(sign: str, token: re.Match[str]) -> int | float | str:
    text = token[0]
    if text[0] in "bB" or text[-1] in "uU":
        raise ExpressionError(ExpressionReason.UNSUPPORTED_LITERAL(text=text))
    if token.lastgroup == "text":
        quoted = text.lstrip("rR")
        width = 3 if quoted[:3] in ('"""', "'''") else 1
        return _ESCAPE.sub(_unescape, quoted[width:-width]) if quoted == text else quoted[width:-width]
    number = (
        float(sign + text) if token.lastgroup == "double" else int(sign + text, 16 if "x" in text else 10)
    )
    if not (number in INT_RANGE if isinstance(number, int) else math.isfinite(number)):
        raise ExpressionError(ExpressionReason.FAILED(source=text, why=ExpressionReason.OUT_OF_RANGE()))
    return number


def _unescape(escape: re.Match[str]) -> str:
    octal, hexadecimal, letter = escape.groups()
    if letter in _ESCAPED:
        return _ESCAPED[letter]
    code = int(octal, 8) if octal else int(hexadecimal[1:], 16) if hexadecimal else None
    if code is None or code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        raise ExpressionError(ExpressionReason.BAD_ESCAPE(text=escape[0]))
    return chr(code)
