"""The README and the docs, as text."""

import re

from tests import ROOT

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
}
_FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def prose(page):
    return _FENCE.sub("", PAGES[page])


def example(page, holding):
    (found,) = [text for _, text in _FENCE.findall(PAGES[page]) if holding in text]
    return found


def code(page):
    """Each span in backticks, and each line of a shell's example or of an indented one."""
    shells = [text for language, text in _FENCE.findall(PAGES[page]) if language in ("", "sh", "console")]
    spans = [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))]
    return [*"".join(shells).splitlines(), *spans, *re.findall(r"^ {4}(\S.*)", prose(page), re.MULTILINE)]
