"""Everything that a playbook mentions must exist and be of the right kind."""

import re
from collections.abc import Collection, Iterator

from turns.core.lint import uses
from turns.core.lint.names import Namespace
from turns.core.lint.uses import Formula, Template
from turns.core.playbook.built_in_names import RUNNING_TOTAL
from turns.core.playbook.cel.syntax import LOOPS, RESERVED
from turns.core.playbook.errors import KeyPath, Problem, did_you_mean, quoted
from turns.core.playbook.expressions import FUNCTIONS, ExpressionError, compile_expression
from turns.core.playbook.placeholders import PLACEHOLDER, placeholders
from turns.core.playbook.slots import Slot
from turns.core.playbook.standard_phrases import PHRASES
from turns.core.playbook.steps import Call, Change, Collect, Include, Lookup, Step
from turns.core.reasons.lint import LintFix, LintReason
from turns.core.reasons.lint_tasks import TaskFix
from turns.core.reasons.playbook_format import FormatFix

_BRACES = re.compile(r"\{+[^{}]*\}+|[{}]\w*|｛\w+｝")
_DEFINE = LintFix.DEFINE()


def reference_problems(names: Namespace) -> Iterator[Problem]:
    yield from _heading_problems(names)
    yield from _fact_problems(names)
    yield from _definition_problems(names)
    yield from _phrase_problems(names)
    for place, step in uses.written_steps(names.playbook):
        yield from _step_problems(place, step, names)


def _unknown(
    place: KeyPath, kind: str, name: str, known: Collection[str], advice: str = ""
) -> Iterator[Problem]:
    if name not in known:
        suggestion = did_you_mean(name, known, advice or LintFix.ADD_UNDER(section=f"{kind.split()[0]}s"))
        yield Problem(place, LintReason.UNKNOWN(kind=kind, name=quoted(name)), suggestion)


def _heading_problems(names: Namespace) -> Iterator[Problem]:
    playbook = names.playbook
    for index, name in enumerate(playbook.identity):
        yield from _unknown(("identity", index), LintReason.KIND_SLOT(), name, playbook.slots)
    if mail := playbook.email_outcomes:
        addresses = [
            name
            for name, slot in playbook.slots.items()
            if (slot.type, slot.scope) == ("email", "conversation")
        ]
        advice = LintFix.NEEDS_EMAIL_SLOT()
        yield from _unknown(
            ("email_outcomes", "to"), LintReason.KIND_EMAIL_SLOT(), mail.to, addresses, advice
        )
        yield from _unknown(
            ("email_outcomes", "permission"),
            LintReason.KIND_PERMISSION(),
            mail.permission,
            playbook.permissions,
        )
        yield from _limited_problems(
            ("email_outcomes", "subject"), mail.subject, (), LintReason.EMAIL_SUBJECT()
        )
    if playbook.default_task:
        yield from _unknown(
            ("default_task",), LintReason.KIND_TASK(), playbook.default_task, playbook.offered_tasks
        )
    writes = [name for name, tool in playbook.tools.items() if tool.effect == "write"]
    for name, task in playbook.tasks.items():
        if task.compensates:
            place = ("tasks", name, "compensates")
            yield from _unknown(place, LintReason.KIND_WRITE_TOOL(), task.compensates, writes)
            if (first := playbook.compensation_of(task.compensates)) != name:
                yield Problem(
                    place,
                    LintReason.COMPENSATED_TWICE(task=first, tool=task.compensates),
                    TaskFix.KEEP_ONE_OF_TWO(),
                )
        for pick, source in task.prefer.items():
            yield from _formula_problems(Formula(("tasks", name, "prefer", pick), source), names)
        for index, entry in enumerate(task.steps):
            if isinstance(entry, Include):
                yield from _unknown(
                    ("tasks", name, "steps", index), LintReason.KIND_ROUTINE(), entry.do, playbook.routines
                )


def _fact_problems(names: Namespace) -> Iterator[Problem]:
    for name, fact in names.playbook.facts.items():
        if fact.value:
            yield from _formula_problems(Formula(("facts", name, "value"), fact.value), names)
        if fact.show:
            yield from _template_problems(Template(("facts", name, "show"), fact.show), names)
        if fact.text:
            yield from _limited_problems(("facts", name, "text"), fact.text, (), LintReason.FACT_TEXT())


def _definition_problems(names: Namespace) -> Iterator[Problem]:
    playbook = names.playbook
    for name, slot in playbook.slots.items():
        if slot.shorthand and slot.shorthand.means:
            means = Formula(("slots", name, "shorthand", "means"), slot.shorthand.means)
            yield from _formula_problems(means, names)
        yield from _option_problems(("slots", name), slot, names)
        for question in uses.field_templates(name, slot):
            yield from _limited_problems(
                question.place, question.source, ("each",), LintReason.FIELD_QUESTION()
            )
    for name in names.topics:
        for template in uses.topic_templates(playbook, name):
            yield from _template_problems(template, names)
    for template in uses.answer_templates(playbook):
        yield from _limited_problems(template.place, template.source, (), LintReason.AN_ANSWER())
    for template in uses.courtesies(playbook):
        yield from _limited_problems(template.place, template.source, (), LintReason.A_COURTESY())


def _option_problems(place: KeyPath, slot: Slot, names: Namespace) -> Iterator[Problem]:
    if slot.source:
        yield from _formula_problems(Formula((*place, "from"), slot.source), names)
    for formula in uses.option_formulas(place, slot):
        yield from _formula_problems(formula, names)
    for template in uses.option_templates(place, slot):
        yield from _template_problems(template, names)


def _phrase_problems(names: Namespace) -> Iterator[Problem]:
    for name, wording in names.playbook.phrases.items():
        yield from _unknown(("phrases", name), LintReason.KIND_PHRASE(), name, PHRASES, LintFix.SEE_PHRASES())
        for index, source in enumerate(wording if name in PHRASES else ()):
            yield from _limited_problems(
                ("phrases", name, index), source, PHRASES[name][1], LintReason.THE_PHRASE(name=name)
            )


def _step_problems(place: KeyPath, step: Step, names: Namespace) -> Iterator[Problem]:
    for formula in uses.step_formulas(place, step):
        yield from _formula_problems(formula, names)
    for template in uses.step_templates(place, step):
        yield from _template_problems(template, names)
    if isinstance(step, Collect):
        yield from _collect_problems(place, step, names)
    if isinstance(step, Lookup):
        yield from _call_problems(place, step, "read", step.read, names)
    if isinstance(step, Change):
        yield from _call_problems(place, step, "write", step.write, names)
        if step.identity == "vouched" and not names.playbook.identity:
            what = LintReason.VOUCHED_WITHOUT_IDENTITY()
            yield Problem((*place, "identity"), what, LintFix.LIST_IDENTITY())
        own = [name for name, slot in names.playbook.slots.items() if slot.scope == "request"]
        for index, name in enumerate(step.editable):
            yield from _unknown((*place, "editable", index), LintReason.KIND_REQUEST_SLOT(), name, own)
        yield from _approval_problems(place, step, names)


def _approval_problems(place: KeyPath, step: Change, names: Namespace) -> Iterator[Problem]:
    for code, rule in step.approval.items():
        for index, name in enumerate(rule.unverified):
            yield from _unknown(
                (*place, "approval", code, "unverified", index),
                LintReason.KIND_SLOT(),
                name,
                names.playbook.slots,
            )
        if RUNNING_TOTAL in rule.when and not step.amount:
            what = LintReason.TOTAL_WITHOUT_AMOUNT(name=RUNNING_TOTAL)
            yield Problem((*place, "approval", code, "when"), what, LintFix.ADD_AMOUNT())


def _collect_problems(place: KeyPath, step: Collect, names: Namespace) -> Iterator[Problem]:
    for entry, name in uses.collected(place, step):
        yield from _unknown(entry, LintReason.KIND_TOPIC(), name, names.topics)
        permission = names.playbook.permissions.get(name)
        if permission and not permission.ask and name not in step.ask:
            what = LintReason.PERMISSION_WITHOUT_QUESTION(name=name)
            yield Problem(entry, what, LintFix.ADD_ASK())
    for name in step.ask:
        if name not in step.names:
            what = LintReason.ASKS_UNCOLLECTED(name=name)
            yield Problem((*place, "ask", name), what, did_you_mean(name, step.names))


def _call_problems(place: KeyPath, step: Call, effect: str, name: str, names: Namespace) -> Iterator[Problem]:
    tool = names.playbook.tools.get(name)
    if tool is None:
        yield from _unknown((*place, effect), LintReason.KIND_TOOL(), name, names.playbook.tools)
        return
    if tool.effect != effect:
        what = LintReason.WRONG_EFFECT(tool=name, effect=tool.effect, step=effect)
        yield Problem((*place, effect), what, LintFix.MATCH_EFFECT(effect=tool.effect))
    for argument in step.given:
        if argument not in tool.arguments:
            suggestion = did_you_mean(argument, tool.arguments, LintFix.ADD_ARGUMENT())
            yield Problem(
                (*place, "with", argument), LintReason.NO_SUCH_ARGUMENT(tool=name, name=argument), suggestion
            )
    for argument, parameter in tool.arguments.items():
        may_be_left_out = parameter.optional and argument not in RESERVED
        if not (may_be_left_out or argument in step.given or argument in names.known):
            what = LintReason.ARGUMENT_WITHOUT_SOURCE(name=argument, tool=name)
            yield Problem((*place, effect), what, LintFix.GIVE_ARGUMENT())


def _formula_problems(formula: Formula, names: Namespace) -> Iterator[Problem]:
    try:
        expression = compile_expression(formula.source)
    except ExpressionError as error:
        suggestion = LintFix.WRITE_CEL()
        yield Problem(
            formula.place, LintReason.BAD_EXPRESSION(source=quoted(formula.source), why=error), suggestion
        )
        return
    for name in expression.names:
        if name != RUNNING_TOTAL:
            advice = LintFix.DEFINE_OR_QUOTE(define=_DEFINE)
            yield from _unknown(formula.place, LintReason.KIND_NAME(), name, names.known, advice)
        elif not formula.in_approval:
            what = LintReason.ONLY_IN_APPROVAL(name=RUNNING_TOTAL)
            yield Problem(formula.place, what, LintFix.USE_IN_APPROVAL())
    functions = (*FUNCTIONS, *LOOPS, "has")
    for name in expression.functions:
        yield from _unknown(
            formula.place, LintReason.KIND_FUNCTION(), name, functions, LintFix.SEE_FUNCTIONS()
        )


def _template_problems(template: Template, names: Namespace) -> Iterator[Problem]:
    yield from _malformed(template.place, template.source)
    for path in placeholders(template.source):
        name = path.partition(".")[0]
        yield from _unknown(template.place, LintReason.KIND_PLACEHOLDER(), name, names.known, _DEFINE)


def _limited_problems(
    place: KeyPath, source: str, allowed: tuple[str, ...], holder: str
) -> Iterator[Problem]:
    """Wording that is used outside any task's steps, and so has few placeholders or none."""
    yield from _malformed(place, source)
    offered = ", ".join(f"`{{{name}}}`" for name in allowed)
    for path in placeholders(source):
        if path not in allowed:
            suggestion = (
                LintFix.PLACEHOLDERS_ARE(placeholders=offered) if allowed else LintFix.NO_PLACEHOLDERS()
            )
            yield Problem(
                place,
                LintReason.PLACEHOLDER_NOT_ALLOWED(holder=holder, placeholder=quoted("{" + path + "}")),
                suggestion,
            )


def _malformed(place: KeyPath, source: str) -> Iterator[Problem]:
    for braces in _BRACES.findall(source):
        if not PLACEHOLDER.fullmatch(braces):
            tidied = "{" + braces.strip("{}｛｝ ").lower() + "}"
            suggestion = (
                FormatFix.DID_YOU_MEAN(text=quoted(tidied))
                if PLACEHOLDER.fullmatch(tidied)
                else LintFix.WRITE_NAME_OR_FIELD()
            )
            yield Problem(place, LintReason.NOT_A_PLACEHOLDER(text=quoted(braces)), suggestion)
