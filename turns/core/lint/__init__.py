"""Finds a playbook's mistakes before a customer does."""

from collections.abc import Iterator
from itertools import chain

from turns.core.lint.declarations import declaration_flaws
from turns.core.lint.generated import generated_flaws
from turns.core.lint.identity import identity_flaws
from turns.core.lint.names import Namespace, clashes
from turns.core.lint.order import order_flaws
from turns.core.lint.references import reference_flaws
from turns.core.lint.uses import written_steps
from turns.core.lint.vetoes import veto_flaws
from turns.core.picks.lint import pick_flaws
from turns.core.playbook.document import read_document
from turns.core.playbook.errors import Flaw, PlaybookError
from turns.core.playbook.loader import shape_playbook
from turns.core.playbook.model import Playbook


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
    yield from pick_flaws(playbook, written_steps(playbook), names.uses_this)
    yield from identity_flaws(names)
    yield from generated_flaws(names)
    yield from veto_flaws(names)
