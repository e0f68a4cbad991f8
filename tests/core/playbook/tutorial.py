"""The tutorial's playbook, which the tests here break in one way at a time."""

import re

import pytest

from tests import ROOT
from turns.core.lint import check_playbook
from turns.core.playbook.loader import PlaybookError

DOCS = ROOT / "docs"
TUTORIAL = (DOCS / "start/first-playbook.md").read_text("utf-8")
WORKSHOP = "\n".join(re.findall(r"```yaml\n(.*?)```", TUTORIAL, re.DOTALL))


def edited(*changes, source=WORKSHOP):
    """Pairs of old and new text. An empty old text appends."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source
        source = source.replace(old, new, 1) if old else f"{source}{new}\n"
    return source


def checked(source):
    return check_playbook(source, "workshop.yaml")


def mistakes(source):
    with pytest.raises(PlaybookError) as raised:
        checked(source)
    return raised.value.mistakes


def assert_reported(source, on_line_with, saying, *, alone=True):
    found = mistakes(source)
    matching = [mistake for mistake in found if saying in str(mistake)]
    assert matching, [str(mistake) for mistake in found]
    assert on_line_with in source.split("\n")[matching[0].line - 1]
    assert not alone or len(found) == 1, [str(mistake) for mistake in found]
