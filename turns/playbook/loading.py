"""From a playbook's text to its shape. `turns.lint` goes on to check its meaning."""

import json
from typing import Any

from pydantic import ValidationError

from turns.playbook.document import Document, read_document
from turns.playbook.grammar import Playbook
from turns.playbook.mistakes import MAX_MISTAKES, Mistake, Place, PlaybookError
from turns.playbook.shape import misfits

__all__ = ["Mistake", "PlaybookError", "parse_playbook", "shape_playbook"]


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
    # A copy in which an alias no longer shares its value with its anchor.
    content = json.loads(json.dumps(document.content))
    if isinstance(content, dict) and content.get("format") == "1":
        content["format"] = 1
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
