"""Labels of choices that a customer could not tell apart, or that would show a placeholder unfilled."""

from collections.abc import Iterator

from turns.core.lint import uses
from turns.core.playbook.errors import KeyPath, Problem
from turns.core.playbook.model import Playbook
from turns.core.playbook.placeholders import placeholders
from turns.core.playbook.steps import Gate
from turns.core.reasons.lint import LintFix, LintReason
from turns.core.values.text import fold

_Labels = list[tuple[KeyPath, str]]


def choice_problems(playbook: Playbook) -> Iterator[Problem]:
    for place, label in (*_answers(playbook), *(each for offer in _offers(playbook) for each in offer)):
        if placeholders(label):
            yield Problem(place, LintReason.PLACEHOLDER_IN_LABEL(), LintFix.REWORD_LABEL())
    tasks: _Labels = [(("tasks", name, "label"), task.label) for name, task in playbook.offered_tasks.items()]
    shown_together = (
        _standard(playbook, "choice_yes", "choice_no", "choice_person"),
        [*_standard(playbook, "choice_other", "choice_person"), *tasks, *_answers(playbook)],
        *([*_standard(playbook, "choice_no"), *offer] for offer in _offers(playbook)),
    )
    for labels in shown_together:
        seen = set()
        for place, label in labels:
            if fold(label) in seen:
                yield Problem(place, LintReason.SAME_LABEL(label=label), LintFix.REWORD_LABEL())
            seen.add(fold(label))


def _standard(playbook: Playbook, *names: str) -> _Labels:
    """The reworded ones last, so that a mistake is reported where it was written."""
    ordered = sorted(names, key=playbook.phrases.__contains__)
    return [(("phrases", name), playbook.phrase(name)[0]) for name in ordered]


def _answers(playbook: Playbook) -> _Labels:
    return [(("answers", name, "label"), each.label) for name, each in playbook.answers.items() if each.label]


def _offers(playbook: Playbook) -> Iterator[_Labels]:
    for place, step in uses.written_steps(playbook):
        for code, condition in step.gate.items() if isinstance(step, Gate) else ():
            yield [((*place, "gate", code, "offer", task), label) for task, label in condition.offer.items()]
