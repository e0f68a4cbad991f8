"""A value that changes on every input must stay out of what a confirmation or a lookup is bound to."""

from collections.abc import Iterator

from turns.core.lint import uses
from turns.core.lint.names import names_shown
from turns.core.playbook.clock import always_changes, changing_names
from turns.core.playbook.errors import KeyPath, Problem, quoted
from turns.core.playbook.model import Playbook
from turns.core.playbook.steps import Call, tool_of
from turns.core.reasons.lint import LintFix, LintReason


def clock_problems(playbook: Playbook) -> Iterator[Problem]:
    changing = changing_names(playbook)
    for place, source in _bound_values(playbook):
        if always_changes(source, changing):
            yield Problem(place, LintReason.ALWAYS_CHANGES(source=quoted(source)), LintFix.COMPARE_TIME())


def _bound_values(playbook: Playbook) -> Iterator[tuple[KeyPath, str]]:
    for place, step in uses.written_steps(playbook):
        for formula in uses.step_formulas(place, step):
            if formula.place[len(place)] in ("with", "amount"):
                yield formula.place, formula.source
        for template in uses.step_templates(place, step):
            if template.place[len(place)] in ("confirm", "resource"):
                yield from ((template.place, name) for name in names_shown(template.source))
        if isinstance(step, Call) and (tool := playbook.tools.get(tool_of(step))):
            yield from ((place, name) for name in tool.arguments if name not in step.given)
