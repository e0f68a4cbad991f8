"""Check the order of each task's steps: nothing is used before a step provides it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

from turns.core.lint import uses
from turns.core.lint.names import (
    ARGUMENTS,
    BUILT_IN,
    EACH,
    REPAIRED,
    THIS,
    Dependency,
    Namespace,
    allows_for_null,
    names_in,
)
from turns.core.lint.uses import Template
from turns.core.playbook.errors import KeyPath, Problem, did_you_mean
from turns.core.playbook.model import Playbook
from turns.core.playbook.placeholders import placeholders
from turns.core.playbook.steps import Change, Collect, Confirm, Gate, Generate, Include, Lookup, Report, Step

MAX_STEPS = 200

_LOCALS = {
    THIS: "a pick's `show`, `called` and `gate`, and a fact's `show`",
    EACH: "a pick or a `read` that has `for_each`",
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
            yield Problem(("tasks", name), f"the task `{name}` has over {MAX_STEPS} steps", "Split it up.")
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
        self.certain = set(BUILT_IN)  # has a value whichever way the request went
        self.possible = {  # may be null, which a condition can test
            *BUILT_IN,
            *self.playbook.permissions,
            *(name for name, slot in self.playbook.slots.items() if slot.scope == "conversation"),
        }
        if self.playbook.tasks[task].compensates:
            self.certain.add(REPAIRED)
            self.possible.add(REPAIRED)
        if ARGUMENTS not in (*names.topics, *names.results):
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

    def _provide(self, name: str, certain: bool) -> None:
        if self.provided_since_confirm is not None and name not in self.certain:
            self.provided_since_confirm.add(name)
        self.possible.add(name)
        conditions = self.provided_when.setdefault(name, set())
        if certain and self.condition:
            conditions.add("".join(self.condition.split()))
        if certain and (not self.guarded or any(_negated(each) in conditions for each in conditions)):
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
                self._provide(name, certain=set(filled.values()) == {name})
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
                what = f"`{step.result}` is already the result of `{self.tools[step.result]}`"
                yield Problem((*place, "as"), what, "Give this result another name.")
            self._provide(step.result, certain=True)

    def _check_confirmed(self, place: KeyPath, step: Change) -> Iterator[Problem]:
        """A yes is for exact arguments, so they must all be known when it is asked for."""
        late = self.provided_since_confirm or set()
        self.provided_since_confirm = None
        tool = self.playbook.tools.get(step.write)
        sources = [step.given.get(argument, argument) for argument in (tool.arguments if tool else ())]
        used = [name for source in (*sources, step.amount, step.when) for name in names_in(source)]
        used += [path.partition(".")[0] for path in placeholders(step.what, step.resource)]
        for need in (need for name in used for need in self.names.needs(name) if need.name in late):
            what = f"{_subject(need)} is provided only after this write's `confirm`"
            yield Problem(place, what, "Move the `confirm` after the step that provides it.")

    def _check_ask_again(self, place: KeyPath, slots: tuple[str, ...]) -> Iterator[Problem]:
        for index, name in enumerate(slots):
            entry = (*place, "ask_again", index)
            if name in self.playbook.permissions:
                what = f"`ask_again` names the permission `{name}`"
                yield Problem(entry, what, "Name only slots: the customer's word on a permission stands.")
            elif name not in self.collected:
                what = f"`ask_again` names `{name}`, which no earlier step collects"
                yield Problem(
                    entry, what, did_you_mean(name, self.collected, "Or collect it before this step.")
                )
            elif name in self.settled:
                what = f"`ask_again` names `{name}`, which was collected before a {self.settled[name]}"
                suggestion = (
                    f"A request never goes back past a {self.settled[name]}: move this step before it."
                )
                yield Problem(entry, what, suggestion)

    def _check_templates(self, templates: Iterable[Template]) -> Iterator[Problem]:
        for template in templates:
            used = [path.partition(".")[0] for path in placeholders(template.source)]
            yield from self._check_available(template.place, used, certain=True)

    def _check_available(self, place: KeyPath, used: Iterable[str], certain: bool) -> Iterator[Problem]:
        for need in (need for name in used for need in self.names.needs(name)):
            if need.name == REPAIRED and REPAIRED not in self.possible:
                what = f"{_subject(need)} is known only in a task that `compensates`"
                yield Problem(place, what, f"The task `{self.task}` does not.")
            elif need.name in _LOCALS and need.name not in self.possible:
                yield Problem(
                    place, f"{_subject(need)} has no meaning here", f"It is known in {_LOCALS[need.name]}."
                )
            elif need.name not in self.possible:
                how = "the step with that `as`" if need.name in self.names.results else "a `collect` of it"
                what = f"{_subject(need)} is used before any step provides it"
                yield Problem(place, what, f"In the task `{self.task}`, put {how} earlier.")
            elif certain and not (self.guarded or need.may_be_null or need.name in self.certain):
                suggestion = (
                    f"In the task `{self.task}`, provide it for certain first, "
                    f"or give the step `when: {need.name} != null`."
                )
                yield Problem(place, f"{_subject(need)} may have no value here", suggestion)


def _negated(condition: str) -> str:
    """Of a plain test for null, written without spaces."""
    return condition.replace("==", "!=") if re.fullmatch(r"\w+==null", condition) else f"!({condition})"


def _subject(need: Dependency) -> str:
    return f"`{need.name}`, which the fact `{need.through}` needs," if need.through else f"`{need.name}`"


def _confirmation_problems(steps: list[tuple[KeyPath, Step]]) -> Iterator[Problem]:
    waiting: list[tuple[KeyPath, Confirm]] = []
    for index, (place, step) in enumerate(steps):
        if isinstance(step, Confirm):
            waiting.append((place, step))
        elif isinstance(step, Change):
            if not waiting:
                what = f"the write `{step.write}` has no `confirm` step of its own before it"
                yield Problem(place, what, "Add one that tells the customer exactly what will be done.")
            elif len(waiting) == 1 and waiting[0][1].when not in (None, step.when):
                what = f"the only `confirm` for the write `{step.write}` can be skipped"
                suggestion = (
                    "Remove its `when`, give the write the same one, or add a `confirm` for the other case."
                )
                yield Problem((*waiting[0][0], "when"), what, suggestion)
            waiting = []
        elif isinstance(step, Report) and waiting and any(isinstance(s, Change) for _, s in steps[index:]):
            what = "this `report` comes between a `confirm` and its write"
            yield Problem(place, what, "A yes does not last past a report: move it before the `confirm`.")
    for place, _ in waiting:
        yield Problem(place, "this `confirm` has no write after it", "Add the write, or use `report`.")


def _ending_problems(task: str, steps: list[Step]) -> Iterator[Problem]:
    # A `confirm` at the end has been reported as one without a write.
    if not steps or not isinstance(steps[-1], Report | Change | Confirm):
        what = f"the task `{task}` says nothing at its end"
        yield Problem(("tasks", task), what, "End it with a `report` or a `write`.")
    elif steps[-1].when and sum(isinstance(step, Report | Change) for step in steps) == 1:
        what = f"the task `{task}` says nothing at its end when its last step is skipped"
        yield Problem(("tasks", task), what, "Add a `report` for the other case, or use a `gate`.")
