"""Add an example to a playbook's text, and leave every other character as it is."""

import json
import re
from typing import Any, Literal

from ruamel.yaml import YAML, nodes

from turns.core.playbook.document import plain_text, read_document
from turns.core.playbook.errors import PlaybookError

TopicSection = Literal["tasks", "answers"]

_NEEDS_NO_QUOTES = re.compile(r"(?!null$)\w[\w ']*")
_DASH = re.compile(" *- +")


class UneditableError(Exception):
    """The examples are written so that they cannot be changed alone, as with a YAML anchor."""


def with_example(source: str, section: TopicSection, name: str, example: str) -> str:
    """`source` must be a valid playbook in which that task or answer has examples."""
    source = plain_text(source)
    node = YAML(typ="safe", pure=True).compose(source)
    for key in (section, name, "examples"):
        node = next(value for each, value in node.value if each.value == key)
    edited = _appended(source, node, _scalar(example))
    before = read_document(source, "").content
    held = before[section][name]["examples"]
    topic = before[section][name] | {"examples": [*(held if isinstance(held, list) else [held]), example]}
    try:
        is_only_change = read_document(edited, "").content == before | {
            section: before[section] | {name: topic}
        }
    except PlaybookError as error:
        raise UneditableError from error
    if not is_only_change:
        raise UneditableError
    return edited


def _scalar(text: str) -> str:
    return text if _NEEDS_NO_QUOTES.fullmatch(text) else json.dumps(text, ensure_ascii=False)


def _appended(source: str, node: Any, scalar: str) -> str:
    start, end = node.start_mark.index, node.end_mark.index
    if isinstance(node, nodes.ScalarNode):
        end = len(source[:end].rstrip("\n"))
        return f"{source[:start]}[{_scalar(node.value)}, {scalar}]{source[end:]}"
    if not node.value:
        return source[: end - 1] + scalar + source[end - 1 :]
    last = node.value[-1]
    end = len(source[: last.end_mark.index].rstrip("\n"))
    if node.flow_style:
        return f"{source[:end]}, {scalar}{source[end:]}"
    dash = _DASH.match(source, source.rfind("\n", 0, last.start_mark.index) + 1)
    if dash is None:
        raise UneditableError
    end += len(source[end:].partition("\n")[0])  # a comment stays with its own line
    return f"{source[:end]}\n{dash[0]}{scalar}{source[end:]}"
