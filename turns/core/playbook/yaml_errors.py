"""Explain YAML syntax errors by their likely cause."""

import re

from ruamel.yaml.error import MarkedYAMLError

_ODD_SPACE = re.compile(r"[ -]*(?:\w+:)?[\u00a0\u3000]")
# What the line looks like, what is wrong, and the fix. The first match is reported.
_COMMON_ERRORS = (
    ("^```", "this is a Markdown code fence", "Remove it, and the one at the end."),
    (r"^[ -]*\w+：", "this key ends in a full-width colon", "Write `:` and a space."),
    (
        r"(?:^[ -]*(?:\w+: +)?\[?|[{,] *\w+: +)\{[\w.]+\}",
        "a template that starts with `{` is read as a mapping",
        "Put the whole template in quotes.",
    ),
    (
        r"""^[ -]*\w+: +(?:"[^"]*"|'[^']*') +[^\s#]""",
        "this text goes on after its closing quote",
        "Put the other kind of quotes round the whole of it.",
    ),
    (
        r"""^[ -]*\w+: +[^\s"'\[{].*:(?: |$)""",
        "a colon inside this text is read as the end of a key",
        "Put the text in quotes.",
    ),
)


def explain_syntax(error: MarkedYAMLError, lines: list[str]) -> tuple[int, str, str]:
    """The line's number, what is wrong, and a suggestion."""
    # An open quote or a key with no colon is noticed only later; the context is where it began.
    began_earlier = error.context in ("while scanning a quoted scalar", "while scanning a simple key")
    mark = error.context_mark if began_earlier else error.problem_mark or error.context_mark
    number = min(mark.line + 1, len(lines))
    line = lines[number - 1]
    if "\t" in line[: mark.column + 1]:
        return number, "YAML does not allow a tab here", "Use spaces."
    for earlier, text in enumerate(lines[:number], 1):
        if _ODD_SPACE.match(text):
            return earlier, "YAML does not count no-break or full-width spaces as spaces", "Retype them."
    if "escape" in (error.problem or ""):
        suggestion = "Use single quotes round a text with backslashes."
        return number, "a backslash in double quotes starts an escape", suggestion
    for pattern, what, suggestion in _COMMON_ERRORS:
        if re.search(pattern, line):
            return number, what, suggestion
    what = f"this is not valid YAML: {error.problem}"
    if "flow" in (error.context or "") and error.context_mark:
        suggestion = "Close the bracket, and put quotes round any text inside with `,`, `: `, `[` or `{`."
        return error.context_mark.line + 1, what, suggestion
    return number, what, "Check the indentation, quotes and colons here and on the line before."
