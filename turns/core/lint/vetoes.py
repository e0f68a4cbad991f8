"""Run the reply validator on each template of a playbook."""

from collections.abc import Iterator
from dataclasses import replace

from turns.core.contracts.base import Span
from turns.core.contracts.replies import Fact, Part, Passage, Purpose, Receipt
from turns.core.contracts.validation import Check
from turns.core.engine.validation_context import validation_context_for
from turns.core.lint import samples, uses
from turns.core.lint.excerpts import Excerpts
from turns.core.lint.names import Namespace
from turns.core.lint.order import plannable_tasks
from turns.core.lint.uses import Template
from turns.core.playbook.errors import KeyPath, Problem, quoted
from turns.core.playbook.placeholders import PLACEHOLDER, placeholders
from turns.core.playbook.standard_phrases import PHRASES, standard_phrases
from turns.core.playbook.steps import Change, Collect, Step
from turns.core.reasons.lint_tasks import TaskFix, TaskReason
from turns.core.reasons.playbook_format import FormatFix
from turns.core.replies.templates import fill
from turns.core.validation import validate

_FIXES = {
    Check.ACTION: TaskFix.KEEP_TO_PURPOSE(),
    Check.VALUE: TaskFix.USE_PLACEHOLDER(),
    Check.COMPLETION: TaskFix.CLAIM_IN_SUCCESS(),
    Check.PROMISE: TaskFix.DROP_PROMISE(),
    Check.REOPENED: TaskFix.DROP_DECLINED(),
    Check.INTERNAL: TaskFix.USE_CUSTOMERS_WORDS(),
}
_REFUSAL_FIX = TaskFix.STATE_OBSTACLE()


def veto_problems(names: Namespace) -> Iterator[Problem]:
    check = _WordingCheck(names)
    yield from check.general_wording()
    for task in check.playbook.tasks:
        for place, step in uses.planned_steps(names.playbook, task):
            yield from check.step_wording(task, place, step)


class _WordingCheck:
    def __init__(self, names: Namespace) -> None:
        self.names = names
        # Without the tasks that cannot be planned, which the engine is never given.
        tasks = {name: names.playbook.tasks[name] for name in plannable_tasks(names.playbook)}
        self.playbook = names.playbook.model_copy(update={"tasks": tasks})
        self.excerpts = Excerpts(self.playbook)
        self.checked: set[object] = set()

    def general_wording(self) -> Iterator[Problem]:
        for name in self.names.topics:
            for template in uses.topic_templates(self.playbook, name):
                yield from self._validate(template)
        for name, slot in self.playbook.slots.items():
            for template in (
                *uses.option_templates(("slots", name), slot),
                *uses.field_templates(name, slot),
            ):
                yield from self._validate(template)
        for template in uses.courtesies(self.playbook):
            yield from self._validate(template)
        for template in uses.answer_templates(self.playbook):
            yield from self._validate(template, given=(samples.fixed_fact("answer", template.source),))
        for template in self._reworded_phrases():
            if "{what}" not in template.source and template.purpose is not Purpose.SUCCESS:
                yield from self._validate(template, given=_labels(template))

    def step_wording(self, task: str, place: KeyPath, step: Step) -> Iterator[Problem]:
        if isinstance(step, Change):
            tool = self.playbook.tools.get(step.write)
            if tool and tool.effect == "write":
                yield from self._write_wording(task, place, step)
        elif isinstance(step, Collect):
            yield from self._questions(task, place, step)
        else:
            for template in uses.step_templates(place, step):
                yield from self._validate(template, task)

    def _questions(self, task: str, place: KeyPath, step: Collect) -> Iterator[Problem]:
        reworded = list(uses.step_templates(place, step))
        for group in step.groups:
            for index, name in enumerate(group):
                own = reworded if name in step.ask else uses.topic_templates(self.playbook, name)
                for template in own:
                    if template.subject == name and name in self.names.topics:
                        yield from self._validate(template, task, declined=group[:index])

    def _write_wording(self, task: str, place: KeyPath, step: Change) -> Iterator[Problem]:
        receipt = samples.sample_receipt(self.playbook, task, step)

        def check(template: Template) -> list[Problem]:
            backing = receipt if template.purpose is Purpose.SUCCESS else None
            return list(self._validate(template, task, receipt=backing))

        def check_with_what(template: Template) -> list[Problem]:
            return check(replace(template, source=template.source.replace("{what}", step.what)))

        for template in uses.step_templates(place, step):
            yield from check(template)
        # A `what` that fails in one standard phrase fails in most, so the first is enough.
        for name, wording in standard_phrases(self.playbook.language).items():
            in_use = "{what}" in wording[0] and name not in self.playbook.phrases
            if in_use and (
                problems := check_with_what(Template((*place, "what"), wording[0], PHRASES[name][0]))
            ):
                yield from (
                    replace(problem, what=TaskReason.IN_PHRASE(name=name, what=problem.what))
                    for problem in problems
                )
                return
        for template in self._reworded_phrases():
            if "{what}" in template.source or template.purpose is Purpose.SUCCESS:
                yield from check_with_what(template)

    def _reworded_phrases(self) -> Iterator[Template]:
        for name, wording in self.playbook.phrases.items():
            if name in PHRASES:
                purpose, allowed = PHRASES[name]
                templates = uses.phrasings(("phrases", name), wording, purpose)
                yield from (each for each in templates if set(placeholders(each.source)) <= set(allowed))

    def _validate(
        self,
        template: Template,
        task: str | None = None,
        *,
        given: tuple[Fact, ...] = (),
        receipt: Receipt | None = None,
        declined: tuple[str, ...] = (),
    ) -> Iterator[Problem]:
        # A malformed placeholder has been reported as that, and a routine is checked once for all tasks.
        is_malformed = not {"{", "}"}.isdisjoint(PLACEHOLDER.sub("", template.source))
        if template.purpose is None or is_malformed or (template, receipt, declined) in self.checked:
            return
        self.checked.add((template, receipt, declined))
        missing = (path for path in placeholders(template.source) if all(fact.key != path for fact in given))
        part = Part(
            purpose=template.purpose,
            reason="LINT_SAMPLE",
            phrasings=(template.source,),
            scope=samples.SCOPE if task else None,
            facts=(*given, *(samples.sample_fact(path, self.names) for path in missing)),
            subject=template.subject,
            receipt=receipt,
        )
        passage = fill(template.source, part.facts)
        excerpt = self.excerpts.about(passage.text, task, (*declined, template.subject or ""))
        state = samples.sample_state(excerpt, task, declined)
        verdict = validate(passage, validation_context_for(part, state, excerpt, samples.TODAY))
        for finding in verdict.findings:
            words = _with_placeholders(passage, finding.span)
            what = TaskReason.VETOED(words=quoted(words), check=finding.check)
            is_refusal_reason = template.purpose is Purpose.REFUSAL and finding.check is Check.COMPLETION
            fix = _REFUSAL_FIX if is_refusal_reason else _FIXES[finding.check]
            yield Problem(template.place, what, FormatFix.BOTH(first=finding.why, second=fix))


def _labels(template: Template) -> tuple[Fact, ...]:
    return tuple(map(samples.fixed_fact, placeholders(template.source)))


def _with_placeholders(passage: Passage, span: Span) -> str:
    """The vetoed words, with placeholders where the sample values were."""
    position, end = span
    words = ""
    for quotation in passage.quotations:
        if quotation.span[0] < end and quotation.span[1] > position:
            words += f"{passage.text[position : quotation.span[0]]}{{{quotation.fact}}}"
            position = quotation.span[1]
    return words + passage.text[position:end]
