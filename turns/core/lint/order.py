"""Check the order of each task's steps: nothing is used before a step provides it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

from turns.core.lint import uses
from turns.core.lint.names import Dependency, Namespace, allows_for_null, names_in, names_shown
from turns.core.lint.uses import Template
from turns.core.playbook.built_in_names import ARGUMENTS, EACH, IN_EVERY_STEP, REPAIRED, THIS
from turns.core.playbook.errors import KeyPath, Problem, did_you_mean
from turns.core.playbook.model import Playbook
from turns.core.playbook.steps import Change, Collect, Confirm, Gate, Generate, Include, Lookup, Report, Step
from turns.core.reasons.lint_tasks import TaskFix, TaskReason

MAX_STEPS = 200

_LOCALS = {
    THIS: TaskReason.WHERE_THIS_IS(),
    EACH: TaskReason.WHERE_EACH_IS(),
}


def plannable_tasks(playbook: Playbook) -> Iterator[str]:
    """Skip tasks that are too long, or use a missing routine whose results are unknown."""
    for name, task in playbook.tasks.items():
        routines = (entry.do for entry in task.steps if isinstance(entry, Include))
        if all(routine in playbook.routines for routine in routines) and not _is_too_long(playbook, name):
            yield name


def _is_too_long(playbook: Playbook, task: str) -> bool:
    return any(islice(uses.planned_steps(playbook, task), MAX_STEPS, None))


def order_problems(names: Namespace) -> Iterator[Problem]:
    playbook = names.playbook
    for name in playbook.tasks:
        if _is_too_long(playbook, name):
            yield Problem(
                ("tasks", name), TaskReason.TOO_MANY_STEPS(task=name, limit=MAX_STEPS), TaskFix.SPLIT_TASK()
            )
    for name in plannable_tasks(playbook):
        steps = list(uses.planned_steps(playbook, name))
        order_check = _OrderCheck(names, name)
        for place, step in steps:
            yield from order_check.check_step(place, step)
        yield from _confirmation_problems(steps)
        if not playbook.tasks[name].is_for_agents_only:  # the agent reports the result
            yield from _ending_problems(name, [step for _, step in steps])


class _OrderCheck:
    def __init__(self, names: Namespace, task: str) -> None:
        self.names = names
        self.playbook = names.playbook
        self.task = task
        self.certain = set(IN_EVERY_STEP)  # has a value whichever way the request went
        self.possible = set(IN_EVERY_STEP)  # may be null, which a condition can test
        if self.playbook.tasks[task].compensates:
            self.certain.add(REPAIRED)
            self.possible.add(REPAIRED)
        if ARGUMENTS not in names.topics and ARGUMENTS not in names.results:
            self.possible.add(ARGUMENTS)
            if self.playbook.tasks[task].is_for_agents_only:
                self.certain.add(ARGUMENTS)
        self.collected: dict[str, None] = {}
        self.settled: dict[str, str] = {}  # slot -> the kind of step after which it cannot change
        self.tools: dict[str, str] = {}  # result -> the tool that gave it
        self.guarded = False
        self.condition: str | None = None
        self.provided_when: dict[str, set[str]] = {}  # name -> the conditions under which it has a value
        self.provided_since_confirm: set[str] | None = None

    def check_step(self, place: KeyPath, step: Step) -> Iterator[Problem]:  # noqa: C901 (one flat case a step)
        self.guarded, self.condition = step.when is not None, step.when
        repeats = (EACH,) if isinstance(step, Lookup) and step.for_each else ()
        for formula in uses.step_formulas(place, step):
            key = formula.place[len(place)]
            # A step may depend on whether the customer has already given what is collected later.
            early = self.playbook.task_slots[self.task] if key == "when" and "null" in formula.source else ()
            with self._with_names(*(repeats if key == "with" else early)):
                yield from self._check_available(formula.place, names_in(formula.source), certain=False)
        if isinstance(step, Collect):
            yield from self._check_collect(place, step)
            return
        templates = list(uses.step_templates(place, step))
        # Only the wording for success comes after the call's result.
        yield from self._check_templates(each for each in templates if each.place[-2] != "success")
        if isinstance(step, Confirm) and self.provided_since_confirm is None:
            self.provided_since_confirm = set()
        if isinstance(step, Change):
            yield from self._check_confirmed(place, step)
        if isinstance(step, Lookup | Change):
            with self._with_names(*repeats):
                yield from self._check_call(place, step)
        yield from self._check_templates(each for each in templates if each.place[-2] == "success")
        if isinstance(step, Generate):
            self._provide(step.result, certain=True)
        if isinstance(step, Gate):
            for code, condition in step.gate.items():
                yield from self._check_ask_again((*place, "gate", code), condition.ask_again)
        if isinstance(step, Change):
            self.settled |= dict.fromkeys(self.collected, "write")
        if isinstance(step, Report):
            self.settled = dict.fromkeys(self.collected, "report") | self.settled

    def _outlasts_requests(self, name: str) -> bool:
        slot = self.playbook.slots.get(name)
        return slot.scope == "conversation" if slot else name in self.playbook.permissions

    def _provide(self, name: str, certain: bool) -> None:
        if self.provided_since_confirm is not None and name not in self.certain:
            self.provided_since_confirm.add(name)
        self.possible.add(name)
        conditions = self.provided_when.setdefault(name, set())
        if certain and self.condition:
            conditions.add("".join(self.condition.split()))
        if certain and (not self.guarded or any(negated(each) in conditions for each in conditions)):
            self.certain.add(name)

    @contextmanager
    def _with_names(self, *names: str) -> Iterator[None]:
        """Names that have a value only here."""
        added = [(known, set(names) - known) for known in (self.certain, self.possible)]
        for known, new in added:
            known |= new
        yield
        for known, new in added:
            known -= new

    def _check_options(self, name: str) -> Iterator[Problem]:
        slot, place = self.playbook.slots[name], ("slots", name)
        if slot.for_each in self.playbook.slots:
            yield from self._check_available((*place, "for_each"), [slot.for_each or ""], certain=True)
        # The source of a pick with `fills` may be null, since its lookups may be skipped.
        yield from self._check_available((*place, "from"), names_in(slot.source), certain=not slot.fills)
        with self._with_names(THIS):
            for formula in uses.option_formulas(place, slot):
                yield from self._check_available(formula.place, names_in(formula.source), certain=False)
            yield from self._check_templates(uses.option_templates(place, slot))

    def _check_collect(self, place: KeyPath, step: Collect) -> Iterator[Problem]:
        for group in step.groups:
            for name in group:
                slot, own = self.playbook.slots.get(name), list(uses.topic_templates(self.playbook, name))
                with self._with_names(*((EACH,) if slot and slot.for_each else ())):
                    yield from self._check_templates(
                        t for t in uses.step_templates(place, step) if t.subject == name
                    )
                    yield from self._check_templates(
                        t for t in own if t.subject == name and name not in step.ask
                    )
                    yield from self._check_options(name) if slot and slot.type == "pick" else ()
                yield from self._check_templates(t for t in own if t.subject is None)
                if slot and slot.shorthand:
                    means = ("slots", name, "shorthand", "means")
                    yield from self._check_available(means, names_in(slot.shorthand.means), certain=False)
            filled = {name: getattr(self.playbook.slots.get(name), "fills", None) or name for name in group}
            for name in group:
                self._provide(name, certain=set(filled.values()) == {name} and not step.optional)
                self.collected[name] = None
                if self.settled.get(name) == "report":
                    del self.settled[name]

    def _check_call(self, place: KeyPath, step: Lookup | Change) -> Iterator[Problem]:
        key, name = ("read", step.read) if isinstance(step, Lookup) else ("write", step.write)
        tool = self.playbook.tools.get(name)
        for argument, parameter in tool.arguments.items() if tool else ():
            source = step.given.get(argument)
            if source is None and (not parameter.optional or argument not in self.names.topics):
                yield from self._check_available((*place, key), [argument], certain=not parameter.optional)
            elif source and not parameter.optional and not allows_for_null(source):
                yield from self._check_available((*place, "with", argument), names_in(source), certain=True)
        if isinstance(step, Lookup):
            yield from self._check_ask_again(place, step.ask_again)
        if step.result:
            if self.tools.setdefault(step.result, name) != name and not self.guarded:
                what = TaskReason.RESULT_TAKEN(name=step.result, tool=self.tools[step.result])
                yield Problem((*place, "as"), what, TaskFix.RENAME_RESULT())
            self._provide(step.result, certain=True)

    def _check_confirmed(self, place: KeyPath, step: Change) -> Iterator[Problem]:
        """A yes is for exact arguments, so they must all be known when it is asked for."""
        late = self.provided_since_confirm or set()
        self.provided_since_confirm = None
        tool = self.playbook.tools.get(step.write)
        sources = step.sources(tool).values()
        used = [name for source in (*sources, step.amount, step.when) for name in names_in(source)]
        used += [*names_shown(step.what), *names_shown(step.resource)]
        for need in (need for name in used for need in self.names.needs(name) if need.name in late):
            what = TaskReason.PROVIDED_AFTER_CONFIRM(subject=_subject(need))
            yield Problem(place, what, TaskFix.MOVE_CONFIRM())

    def _check_ask_again(self, place: KeyPath, slots: tuple[str, ...]) -> Iterator[Problem]:
        for index, name in enumerate(slots):
            entry = (*place, "ask_again", index)
            if name in self.playbook.permissions:
                what = TaskReason.ASKS_PERMISSION_AGAIN(name=name)
                yield Problem(entry, what, TaskFix.NAME_ONLY_SLOTS())
            elif name not in self.collected:
                what = TaskReason.ASKS_UNCOLLECTED_AGAIN(name=name)
                yield Problem(entry, what, did_you_mean(name, self.collected, TaskFix.COLLECT_EARLIER()))
            elif name in self.settled:
                what = TaskReason.ASKS_SETTLED_AGAIN(name=name, step=self.settled[name])
                suggestion = TaskFix.MOVE_BEFORE(step=self.settled[name])
                yield Problem(entry, what, suggestion)

    def _check_templates(self, templates: Iterable[Template]) -> Iterator[Problem]:
        for template in templates:
            yield from self._check_available(template.place, names_shown(template.source), certain=True)

    def _check_available(self, place: KeyPath, used: Iterable[str], certain: bool) -> Iterator[Problem]:
        for need in (need for name in used for need in self.names.needs(name)):
            if need.name == REPAIRED and REPAIRED not in self.possible:
                what = TaskReason.ONLY_IN_COMPENSATION(subject=_subject(need))
                yield Problem(place, what, TaskFix.TASK_DOES_NOT(task=self.task))
            elif need.name in _LOCALS and need.name not in self.possible:
                yield Problem(
                    place,
                    TaskReason.NO_MEANING_HERE(subject=_subject(need)),
                    TaskFix.KNOWN_IN(places=_LOCALS[need.name]),
                )
            elif need.name not in self.possible and not self._outlasts_requests(need.name):
                how = (
                    TaskReason.STEP_WITH_AS()
                    if need.name in self.names.results
                    else TaskReason.COLLECT_OF_IT()
                )
                what = TaskReason.USED_TOO_EARLY(subject=_subject(need))
                yield Problem(place, what, TaskFix.PUT_EARLIER(task=self.task, step=how))
            elif certain and not (self.guarded or need.may_be_null or need.name in self.certain):
                suggestion = TaskFix.PROVIDE_FOR_CERTAIN(task=self.task, name=need.name)
                yield Problem(place, TaskReason.MAY_HAVE_NO_VALUE(subject=_subject(need)), suggestion)


def negated(condition: str) -> str:
    """Of a plain test for null, written without spaces."""
    return condition.replace("==", "!=") if re.fullmatch(r"\w+==null", condition) else f"!({condition})"


def _subject(need: Dependency) -> str:
    return TaskReason.NEEDED_BY_FACT(name=need.name, fact=need.through) if need.through else f"`{need.name}`"


def _confirmation_problems(steps: list[tuple[KeyPath, Step]]) -> Iterator[Problem]:
    waiting: list[tuple[KeyPath, Confirm]] = []
    for index, (place, step) in enumerate(steps):
        if isinstance(step, Confirm):
            waiting.append((place, step))
        elif isinstance(step, Change):
            if not waiting:
                what = TaskReason.NO_CONFIRM(tool=step.write)
                yield Problem(place, what, TaskFix.ADD_CONFIRM())
            elif len(waiting) == 1 and waiting[0][1].when not in (None, step.when):
                what = TaskReason.CONFIRM_SKIPPABLE(tool=step.write)
                suggestion = TaskFix.MAKE_CONFIRM_CERTAIN()
                yield Problem((*waiting[0][0], "when"), what, suggestion)
            waiting = []
        elif isinstance(step, Report) and waiting and any(isinstance(s, Change) for _, s in steps[index:]):
            what = TaskReason.REPORT_AFTER_CONFIRM()
            yield Problem(place, what, TaskFix.MOVE_REPORT())
    for place, _ in waiting:
        yield Problem(place, TaskReason.CONFIRM_WITHOUT_WRITE(), TaskFix.ADD_WRITE())


def _ending_problems(task: str, steps: list[Step]) -> Iterator[Problem]:
    # A `confirm` at the end has been reported as one without a write.
    if not steps or not isinstance(steps[-1], Report | Change | Confirm):
        what = TaskReason.SILENT_END(task=task)
        yield Problem(("tasks", task), what, TaskFix.END_WITH_REPORT())
    elif steps[-1].when and sum(isinstance(step, Report | Change) for step in steps) == 1:
        what = TaskReason.SILENT_END_IF_SKIPPED(task=task)
        yield Problem(("tasks", task), what, TaskFix.ADD_REPORT())
