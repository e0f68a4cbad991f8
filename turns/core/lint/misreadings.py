"""Patterns, labels and options that would take words which a customer means as something else."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import re2

from turns.core.contracts.extraction import SignalKind
from turns.core.contracts.state import State
from turns.core.lint import samples
from turns.core.lint.excerpts import playbook_with
from turns.core.lint.order import plannable_tasks
from turns.core.parsing.slot_values import is_loose
from turns.core.playbook.errors import KeyPath, Problem, quoted
from turns.core.playbook.model import Playbook
from turns.core.playbook.slot_values import id_pattern
from turns.core.playbook.slots import Slot
from turns.core.readers.rules.pipeline import run_rules
from turns.core.readers.rules.scan import MessageScan
from turns.core.reasons.lint_tasks import TaskFix, TaskReason
from turns.core.values.stems import terms_of

# Of every length, and beginning with most letters.
_WORDS = """
    flight please cancel change refund number ticket return thanks before my is to the and not you yes
    want help with have need order hello about where items booking address payment account tomorrow
    delivery exchange yesterday different everything reservation information cancellation unfortunately
"""
_MAX_TERMS = 6
_MAX_RIVALS = 4


@dataclass(frozen=True)
class _Phrase:
    """A task's label, or one way to say an option of a slot."""

    place: KeyPath
    text: str
    task: str | None = None
    slot: str | None = None
    option: str = ""


def misreading_problems(playbook: Playbook) -> Iterator[Problem]:
    for name, slot in playbook.slots.items():
        if word := _word_taken_by(slot):
            what = TaskReason.PATTERN_TAKES_WORDS(word=word.upper())
            yield Problem(("slots", name, "pattern"), what, TaskFix.REQUIRE_A_DIGIT())
    tasks = [name for name in plannable_tasks(playbook) if name in playbook.offered_tasks]
    phrases: dict[tuple[str, ...], list[_Phrase]] = {}
    for phrase in _phrases(playbook, tasks):
        phrases.setdefault(terms_of(phrase.text), []).append(phrase)
    for task in tasks:
        for example in playbook.tasks[task].examples:
            yield from _swallowed(playbook, task, example, phrases)


def _word_taken_by(slot: Slot) -> str | None:
    if slot.type != "id" or not slot.pattern or slot.loose:
        return None
    try:
        pattern = id_pattern(slot.pattern)
    except re2.error:
        return None  # reported with the slot's other keys
    word = next(filter(pattern.fullmatch, _WORDS.split()), None)
    # A pattern as wide as [a-z_]+ is read with care whatever the slot says.
    return None if not word or is_loose(slot) else word


def _phrases(playbook: Playbook, tasks: list[str]) -> Iterator[_Phrase]:
    for name in tasks:
        yield _Phrase(("tasks", name, "label"), playbook.tasks[name].label, task=name)
    for name, slot in playbook.slots.items():
        for option, others in slot.options.items() if slot.type == "choice" else ():
            place = ("slots", name, "options", option)
            yield _Phrase(place, option, slot=name, option=option)
            yield from (_Phrase((*place, n), text, slot=name, option=option) for n, text in enumerate(others))


def _swallowed(
    playbook: Playbook, task: str, example: str, phrases: dict[tuple[str, ...], list[_Phrase]]
) -> Iterator[Problem]:
    """Read the example with each phrase that is in it, one at a time, so that the work stays linear."""
    terms = terms_of(example)
    runs = (terms[start : start + n] for start in range(len(terms)) for n in range(1, _MAX_TERMS + 1))
    for run in dict.fromkeys(runs):
        for phrase in phrases.get(run, [])[:_MAX_RIVALS]:
            if not _starts(playbook, task, example, phrase) and _starts(playbook, task, example, None):
                reason = TaskReason.LABEL_TAKES_REQUEST if phrase.task else TaskReason.OPTION_TAKES_REQUEST
                what = reason(phrase=quoted(phrase.text), example=quoted(example), task=task)
                yield Problem(
                    phrase.place, what, TaskFix.LENGTHEN_LABEL() if phrase.task else TaskFix.REWORD_OPTION()
                )


def _starts(playbook: Playbook, task: str, example: str, phrase: _Phrase | None) -> bool:
    """Whether the example starts its task, in a playbook that has nothing else but the phrase."""
    bare: dict[str, Any] = {"steps": (), "label": example, "examples": (example,)}
    tasks, slots = {task: playbook.tasks[task].model_copy(update=bare)}, {}
    if phrase and phrase.task:
        own = {"label": phrase.text, "examples": (example,) if phrase.task == task else ()}
        tasks[phrase.task] = playbook.tasks[phrase.task].model_copy(update=bare | own | {"serves": None})
    if phrase and phrase.slot:
        only = {"options": {phrase.option: (phrase.text,)}}
        slots[phrase.slot] = playbook.slots[phrase.slot].model_copy(update=only)
    small = playbook_with(playbook, tasks=tasks, slots=slots)
    message = MessageScan(example, State(conversation=samples.SCOPE), small, samples.TODAY)
    message.scores_left = 0  # this is about phrases, and a fit for each of them would be slow
    findings = run_rules(message).findings
    return any((finding.kind, finding.subject) == (SignalKind.START, task) for finding in findings)
