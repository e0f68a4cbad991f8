"""Static checks of a playbook."""

from collections.abc import Iterator
from itertools import chain

from turns.core.lint.agent_tools import serving_problems
from turns.core.lint.choices import choice_problems
from turns.core.lint.clock import clock_problems
from turns.core.lint.declarations import declaration_problems
from turns.core.lint.dialogue import dialogue_problems
from turns.core.lint.earlier_writes import earlier_writes_problems
from turns.core.lint.generated import generated_problems
from turns.core.lint.growth import growth_problems
from turns.core.lint.identity import identity_problems
from turns.core.lint.misreadings import misreading_problems
from turns.core.lint.names import Namespace, name_conflicts
from turns.core.lint.order import order_problems
from turns.core.lint.ownership import ownership_problems
from turns.core.lint.picks import pick_problems
from turns.core.lint.references import reference_problems
from turns.core.lint.types import type_problems
from turns.core.lint.uses import written_steps
from turns.core.lint.vetoes import veto_problems
from turns.core.playbook.document import Document, read_document
from turns.core.playbook.errors import Mistake, PlaybookError, Problem
from turns.core.playbook.loader import build_playbook
from turns.core.playbook.model import Playbook


def check_playbook(source: str, filename: str) -> Playbook:
    """The playbook, or a `PlaybookError` with all of its mistakes."""
    document = read_document(source, filename)
    try:
        playbook = build_playbook(document)
    except PlaybookError as error:
        raise PlaybookError(chain(error.mistakes, _doubts(document))) from None
    found = PlaybookError(
        chain(document.mistakes, _doubts(document), map(document.locate, _problems(playbook)))
    )
    if found.mistakes:
        raise found
    return playbook


def _doubts(document: Document) -> Iterator[Mistake]:
    """Leave out a line that has a mistake already: it is most likely the same one."""
    lines = {mistake.line for mistake in document.mistakes}
    return (doubt for doubt in document.doubts if doubt.line not in lines)


def _problems(playbook: Playbook) -> Iterator[Problem]:
    names = Namespace(playbook)
    yield from name_conflicts(playbook)
    yield from declaration_problems(names)
    yield from reference_problems(names)
    yield from type_problems(names)
    yield from clock_problems(playbook)
    yield from order_problems(names)
    yield from earlier_writes_problems(names)
    yield from pick_problems(playbook, written_steps(playbook), names.uses_this)
    yield from dialogue_problems(names)
    yield from choice_problems(playbook)
    yield from identity_problems(names)
    yield from serving_problems(playbook)
    yield from generated_problems(names)
    yield from ownership_problems(names)
    yield from growth_problems(names)
    yield from misreading_problems(playbook)
    yield from veto_problems(names)
