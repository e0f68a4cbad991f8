"""Explain YAML syntax errors by their likely cause."""

import re

from ruamel.yaml.error import MarkedYAMLError

from turns.core.playbook.errors import KeyPath
from turns.core.reasons.playbook_format import FormatFix, FormatReason

UNCLOSED_QUOTE = (FormatReason.UNCLOSED_QUOTE(), FormatFix.CLOSE_QUOTE())

_KEY_OR_ENTRY = re.compile(r"( *)(?:- |[\w-]+:(?: |$))")
_SENTENCE_KEYS = frozenset(
    {"ask", "hint", "say", "confirm", "report", "success", "failure", "why", "phrases"}
)
_NOUN_KEYS = frozenset({"label", "what", "resource", "show", "text", "subject", "template"})
_SENTENCE_END = re.compile(r"[.!?。！？][\"')”）]?$")
# One space before the "#", and after it what no comment starts with or holds.
_REST_OF_A_TEXT = re.compile(r" #(?:\S| *$| \d|.*\{[\w.]+\})")
_ODD_SPACE = re.compile(r"[ -]*(?:\w+:)?[\u00a0\u3000]")
# What the line looks like, what is wrong, and the fix. The first match is reported.
_COMMON_ERRORS = (
    ("^```", FormatReason.CODE_FENCE(), FormatFix.REMOVE_FENCES()),
    (r"^[ -]*\w+：", FormatReason.FULL_WIDTH_COLON(), FormatFix.WRITE_COLON()),
    (
        r"(?:^[ -]*(?:\w+: +)?\[?|[{,] *\w+: +)\{[\w.]+\}",
        FormatReason.TEMPLATE_AS_MAPPING(),
        FormatFix.QUOTE_TEMPLATE(),
    ),
    (
        r"""^[ -]*\w+: +(?:"[^"]*"|'[^']*') +[^\s#]""",
        FormatReason.TEXT_AFTER_QUOTE(),
        FormatFix.USE_OTHER_QUOTES(),
    ),
    (
        r"""^[ -]*\w+: +[^\s"'\[{].*:(?: |$)""",
        FormatReason.COLON_IN_TEXT(),
        FormatFix.QUOTE_TEXT(),
    ),
)


def runs_into_keys(lines: list[str]) -> bool:
    """Whether a quoted text over these lines takes in keys or entries that are not indented under its own."""
    indent = len(lines[0]) - len(lines[0].lstrip(" -"))
    return any((start := _KEY_OR_ENTRY.match(line)) and len(start[1]) <= indent for line in lines[1:])


def cuts_wording(place: KeyPath, text: str, rest_of_line: str) -> bool:
    """Whether what YAML takes for a comment, after a text with no quotes, looks like more of that text."""
    keys = [key for key in place if isinstance(key, str)]
    # Under these, each key is the name of a slot, a field or a phrase.
    key = keys[-2] if keys[-2:-1] in (["ask"], ["template"], ["phrases"]) else "".join(keys[-1:])
    if key not in _SENTENCE_KEYS | _NOUN_KEYS or not rest_of_line.startswith(" #"):
        return False
    is_unfinished = key in _SENTENCE_KEYS and keys[-1] != "phrases" and not _SENTENCE_END.search(text)
    return is_unfinished or bool(_REST_OF_A_TEXT.match(rest_of_line))


def explain_syntax(error: MarkedYAMLError, lines: list[str]) -> tuple[int, str, str]:
    """The line's number, what is wrong, and a suggestion."""
    if "quoted scalar" in (error.context or ""):
        first, last = error.context_mark.line, error.problem_mark.line
        if "escape" not in (error.problem or "") or runs_into_keys(lines[first : last + 1]):
            return first + 1, *UNCLOSED_QUOTE
    # A key with no colon is noticed only later; the context is where it began.
    began_earlier = error.context == "while scanning a simple key"
    mark = error.context_mark if began_earlier else error.problem_mark or error.context_mark
    number = min(mark.line + 1, len(lines))
    line = lines[number - 1]
    if "\t" in line[: mark.column + 1]:
        return number, FormatReason.TAB(), FormatFix.USE_SPACES()
    for earlier, text in enumerate(lines[:number], 1):
        if _ODD_SPACE.match(text):
            return earlier, FormatReason.ODD_SPACE(), FormatFix.RETYPE()
    if "escape" in (error.problem or ""):
        suggestion = FormatFix.USE_SINGLE_QUOTES()
        return number, FormatReason.BACKSLASH(), suggestion
    for pattern, what, suggestion in _COMMON_ERRORS:
        if re.search(pattern, line):
            return number, what, suggestion
    what = FormatReason.NOT_YAML(why=error.problem)
    if "flow" in (error.context or "") and error.context_mark:
        suggestion = FormatFix.CLOSE_BRACKET()
        return error.context_mark.line + 1, what, suggestion
    return number, what, FormatFix.CHECK_LINE()
