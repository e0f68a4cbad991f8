"""Finds a playbook's mistakes before a customer does."""

from collections.abc import Iterator
from itertools import chain

from turns.lint.declarations import declaration_flaws
from turns.lint.generated import generated_flaws
from turns.lint.names import Namespace, clashes
from turns.lint.order import order_flaws
from turns.lint.picks import pick_flaws
from turns.lint.references import reference_flaws
from turns.lint.vetoes import veto_flaws
from turns.playbook.document import read_document
from turns.playbook.grammar import Playbook
from turns.playbook.loading import shape_playbook
from turns.playbook.mistakes import Flaw, PlaybookError


def check_playbook(source: str, filename: str) -> Playbook:
    """The playbook, or a `PlaybookError` with all of its mistakes."""
    document = read_document(source, filename)
    playbook = shape_playbook(document)
    error = PlaybookError(chain(document.mistakes, map(document.locate, _flaws(playbook))))
    if error.mistakes:
        raise error
    return playbook


def _flaws(playbook: Playbook) -> Iterator[Flaw]:
    names = Namespace(playbook)
    yield from clashes(playbook)
    yield from declaration_flaws(names)
    yield from reference_flaws(names)
    yield from order_flaws(names)
    yield from pick_flaws(names)
    yield from generated_flaws(names)
    yield from veto_flaws(names)
