"""Parse a playbook's text and validate its schema. `turns.core.lint` checks the rest."""

import json
import re
from typing import Any

from pydantic import ValidationError

from turns.core.playbook.document import Document, Unquoted, read_document
from turns.core.playbook.errors import MAX_MISTAKES, KeyPath, Mistake, PlaybookError
from turns.core.playbook.model import Playbook
from turns.core.playbook.schema_errors import explain_errors

__all__ = ["Mistake", "PlaybookError", "build_playbook", "parse_playbook"]

_JSON_LITERAL = re.compile(r"true|false|-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,17})?")


def parse_playbook(source: str) -> Playbook:
    document = read_document(source, "playbook")
    playbook = build_playbook(document)
    if document.mistakes:
        raise PlaybookError(document.mistakes)
    return playbook


def build_playbook(document: Document) -> Playbook:
    """Build the playbook despite unknown keys. It may run only if the document has no mistakes.

    A misspelt key is noted on the document and then read as the key that it resembles, so that it neither
    hides the other mistakes nor causes false ones.
    """
    content = _with_json_types(document.content, ())
    while True:
        try:
            return Playbook.model_validate(content)
        except ValidationError as error:
            found = list(explain_errors(error.errors(include_url=False), content))
        unknown_keys = [each for each in found if each.is_unknown_key]
        document.mistakes += [document.locate(each.problem) for each in unknown_keys or found]
        if not unknown_keys or len(document.mistakes) >= MAX_MISTAKES:
            raise PlaybookError(document.mistakes)
        for unknown in unknown_keys:
            _rename(content, document, unknown.problem.place, unknown.likely_key)


def _with_json_types(value: Any, place: KeyPath) -> Any:
    """A copy that shares nothing between aliases, with numbers and flags where the grammar takes raw JSON."""
    if isinstance(value, dict):
        return {key: _with_json_types(part, (*place, key)) for key, part in value.items()}
    if isinstance(value, list):
        return [_with_json_types(part, (*place, index)) for index, part in enumerate(value)]
    if place == ("format",) and value == "1":
        return 1
    if isinstance(value, Unquoted) and _takes_json(place) and _JSON_LITERAL.fullmatch(value):
        literal = json.loads(value)
        if json.dumps(literal) == value:  # 1.10 would lose a digit
            return literal
    return None if value is None else str(value)


def _takes_json(place: KeyPath) -> bool:
    match place:
        case ("tools", _, "http", "lookup", *inner) | ("tools", _, "http", *inner):
            return inner[:1] in (["body"], ["query"]) or inner[:2] in (
                ["success", "status"],
                ["failure", "status"],
            )
    return False


def _rename(content: Any, document: Document, place: KeyPath, likely_key: str | None) -> None:
    *parents, key = place
    for parent in parents:
        content = content[parent]
    value = content.pop(key)
    if likely_key and likely_key not in content:
        content[likely_key] = value
        depth = len(place)
        document.lines |= {
            (*parents, likely_key, *below[depth:]): line
            for below, line in document.lines.items()
            if below[:depth] == place
        }
