"""From a playbook's text to its shape. `turns.core.lint` goes on to check its meaning."""

import json
import re
from typing import Any

from pydantic import ValidationError

from turns.core.playbook.document import Document, Unquoted, read_document
from turns.core.playbook.errors import MAX_MISTAKES, Mistake, Place, PlaybookError
from turns.core.playbook.model import Playbook
from turns.core.playbook.schema_errors import misfits

__all__ = ["Mistake", "PlaybookError", "parse_playbook", "shape_playbook"]

_JSON_LITERAL = re.compile(r"true|false|-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,17})?")


def parse_playbook(source: str) -> Playbook:
    document = read_document(source, "playbook")
    playbook = shape_playbook(document)
    if document.mistakes:
        raise PlaybookError(document.mistakes)
    return playbook


def shape_playbook(document: Document) -> Playbook:
    """The playbook as its author seems to have meant it. It may run only if the document has no mistakes.

    A misspelt key is noted on the document and then read as the key that it resembles, so that it neither
    hides the other mistakes nor brings on false ones.
    """
    content = _typed(document.content, ())
    while True:
        try:
            return Playbook.model_validate(content)
        except ValidationError as error:
            found = list(misfits(error.errors(include_url=False), content))
        strays = [misfit for misfit in found if misfit.stray]
        document.mistakes += [document.locate(misfit.flaw) for misfit in strays or found]
        if not strays or len(document.mistakes) >= MAX_MISTAKES:
            raise PlaybookError(document.mistakes)
        for stray in strays:
            _rename(content, document, stray.flaw.place, stray.meant)


def _typed(value: Any, place: Place) -> Any:
    """A copy that shares nothing between aliases, with numbers and flags where the grammar takes raw JSON."""
    if isinstance(value, dict):
        return {key: _typed(part, (*place, key)) for key, part in value.items()}
    if isinstance(value, list):
        return [_typed(part, (*place, index)) for index, part in enumerate(value)]
    if place == ("format",) and value == "1":
        return 1
    if isinstance(value, Unquoted) and _takes_json(place) and _JSON_LITERAL.fullmatch(value):
        literal = json.loads(value)
        if json.dumps(literal) == value:  # 1.10 would lose a digit
            return literal
    return None if value is None else str(value)


def _takes_json(place: Place) -> bool:
    match place:
        case ("tools", _, "http", "lookup", *inner) | ("tools", _, "http", *inner):
            return inner[:1] in (["body"], ["query"]) or inner[:2] in (
                ["success", "status"],
                ["failure", "status"],
            )
    return False


def _rename(content: Any, document: Document, place: Place, meant: str | None) -> None:
    *parents, key = place
    for parent in parents:
        content = content[parent]
    value = content.pop(key)
    if meant and meant not in content:
        content[meant] = value
        depth = len(place)
        document.lines |= {
            (*parents, meant, *below[depth:]): line
            for below, line in document.lines.items()
            if below[:depth] == place
        }
