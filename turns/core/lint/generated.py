"""Check that generated output is only shown or passed on as text, and decides nothing."""

from collections.abc import Iterable, Iterator

from turns.core.lint import uses
from turns.core.lint.names import Namespace, names_in, names_shown
from turns.core.playbook.errors import KeyPath, Problem, did_you_mean
from turns.core.playbook.model import Playbook
from turns.core.playbook.placeholders import placeholders
from turns.core.playbook.steps import Change, Generate, Lookup, Step, tool_of
from turns.core.reasons.lint_tasks import TaskFix, TaskReason


def generated_problems(names: Namespace) -> Iterator[Problem]:
    steps = list(uses.written_steps(names.playbook))
    fields: dict[str, set[str]] = {}
    for place, step in steps:
        if isinstance(step, Generate):
            fields.setdefault(step.generate, set()).update(step.fields)
            yield from _step_problems(place, step)
    in_steps = (use for place, step in steps for use in _uses_in_decisions(place, step, names))
    for path_of_use, used in (*in_steps, *_uses_in_definitions(names.playbook)):
        for need in (need for name in used for need in names.needs(name) if need.name in fields):
            what = TaskReason.GENERATED_DECIDES(name=need.name)
            yield Problem(path_of_use, what, TaskFix.USE_SLOT_OR_RESULT())
    for place, step in steps:
        for template in uses.step_templates(place, step):
            for name, _, field in (path.partition(".") for path in placeholders(template.source)):
                if name in fields and field not in fields[name]:
                    offered = ", ".join(f"`{{{name}.{each}}}`" for each in sorted(fields[name]))
                    yield Problem(
                        template.place,
                        TaskReason.GENERATED_NEEDS_FIELD(name=name),
                        TaskFix.FIELDS_ARE(fields=offered),
                    )


def _step_problems(place: KeyPath, step: Generate) -> Iterator[Problem]:
    for name, field in step.fields.items():
        if (field.type == "choice") != bool(field.options):
            what = TaskReason.OPTIONS_WITHOUT_CHOICE()
            yield Problem((*place, "fields", name), what, TaskFix.BOTH_OR_NEITHER())
        if step.template and name not in step.template:
            what = TaskReason.TEMPLATE_LACKS_FIELD(name=name)
            yield Problem((*place, "template"), what, TaskFix.GIVE_EVERY_FIELD())
    for name, texts in step.template.items():
        path_of_use, declared = (*place, "template", name), step.fields.get(name)
        if declared is None:
            yield Problem(
                path_of_use, TaskReason.STEP_LACKS_FIELD(name=name), did_you_mean(name, step.fields)
            )
        elif declared.type != "list" and len(texts) != 1:
            yield Problem(path_of_use, TaskReason.FIELD_NOT_A_LIST(name=name), TaskFix.GIVE_ONE_TEXT())
        elif declared.options and texts[0] not in declared.options:
            yield Problem(
                path_of_use,
                TaskReason.NOT_AN_OPTION(name=name),
                TaskFix.USE_ONE_OF(options=", ".join(declared.options)),
            )


def _uses_in_decisions(
    place: KeyPath, step: Step, names: Namespace
) -> Iterator[tuple[KeyPath, Iterable[str]]]:
    """Conditions, sums, what a write is said to change, and every argument but free text."""
    for formula in uses.step_formulas(place, step):
        if formula.place[len(place)] != "with":
            yield formula.place, names_in(formula.source)
    if isinstance(step, Change):
        for key, template in (("what", step.what), ("resource", step.resource)):
            yield (*place, key), names_shown(template)
    if isinstance(step, Lookup | Change):
        tool = names.playbook.tools.get(tool_of(step))
        for argument, parameter in tool.arguments.items() if tool else ():
            # An argument is text unless it says otherwise, but one named after an id slot is an id.
            same_name = names.playbook.slots.get(argument)
            if parameter.type != "text" or (same_name and same_name.type != "text"):
                yield (*place, "with", argument), names_in(step.given.get(argument, argument))


def _uses_in_definitions(playbook: Playbook) -> Iterator[tuple[KeyPath, Iterable[str]]]:
    """Uses that would turn it into a slot's value, an option, a sum or a line of a list."""
    for name, slot in playbook.slots.items():
        place = ("slots", name)
        yield (*place, "from"), names_in(slot.source)
        if slot.shorthand:
            yield (*place, "shorthand", "means"), names_in(slot.shorthand.means)
        yield from ((each.place, names_in(each.source)) for each in uses.option_formulas(place, slot))
        labels = (each for each in uses.option_templates(place, slot) if each.purpose is None)
        yield from ((each.place, names_shown(each.source)) for each in labels)
    for name, fact in playbook.facts.items():
        yield ("facts", name, "show"), names_shown(fact.show)
        if fact.type != "text":
            yield ("facts", name, "value"), names_in(fact.value)
