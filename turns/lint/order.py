"""Walks each task as the engine would, and finds what is used before a step provides it."""

from collections.abc import Iterable, Iterator
from itertools import islice

from turns.lint import uses
from turns.lint.names import BUILT_IN, Namespace, Need, allows_for_null, names_in
from turns.lint.uses import Template
from turns.playbook.mistakes import Flaw, Place, did_you_mean
from turns.playbook.placeholders import placeholders
from turns.playbook.steps import Change, Collect, Confirm, Gate, Include, Lookup, Report, Step

MAX_STEPS = 200


def order_flaws(names: Namespace) -> Iterator[Flaw]:
    playbook = names.playbook
    for name, task in playbook.tasks.items():
        # What a missing routine would have provided is anyone's guess.
        if any(isinstance(entry, Include) and entry.do not in playbook.routines for entry in task.steps):
            continue
        steps = list(islice(uses.planned_steps(playbook, name), MAX_STEPS + 1))
        if len(steps) > MAX_STEPS:
            yield Flaw(("tasks", name), f"the task `{name}` has over {MAX_STEPS} steps", "Split it up.")
            continue
        walk = _Walk(names, name)
        for place, step in steps:
            yield from walk.take(place, step)
        yield from _confirmation_flaws(steps)
        yield from _ending_flaws(name, [step for _, step in steps])


class _Walk:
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
        self.collected: dict[str, None] = {}
        self.settled: dict[str, str] = {}  # slot -> the kind of step that put it beyond change
        self.tools: dict[str, str] = {}  # result -> the tool that gave it
        self.guarded = False

    def take(self, place: Place, step: Step) -> Iterator[Flaw]:
        self.guarded = step.when is not None
        for formula in uses.step_formulas(place, step):
            yield from self._available(formula.place, names_in(formula.source), certain=False)
        if isinstance(step, Collect):
            yield from self._collect(place, step)
            return
        templates = list(uses.step_templates(place, step))
        # Only the wording for success comes after the call's result.
        yield from self._filled(each for each in templates if each.place[-2] != "success")
        if isinstance(step, Lookup | Change):
            yield from self._call(place, step)
        yield from self._filled(each for each in templates if each.place[-2] == "success")
        if isinstance(step, Gate):
            for code, condition in step.gate.items():
                yield from self._asked_again((*place, "gate", code), condition.ask_again)
        if isinstance(step, Change):
            self.settled |= dict.fromkeys(self.collected, "write")
        if isinstance(step, Report):
            self.settled = dict.fromkeys(self.collected, "report") | self.settled

    def _provide(self, name: str, certain: bool) -> None:
        self.possible.add(name)
        if certain and not self.guarded:
            self.certain.add(name)

    def _collect(self, place: Place, step: Collect) -> Iterator[Flaw]:
        for group in step.groups:
            for name in group:
                yield from self._filled(t for t in uses.step_templates(place, step) if t.subject == name)
                own = uses.topic_templates(self.playbook, name)
                yield from self._filled(t for t in own if t.subject not in step.ask)
                slot = self.playbook.slots.get(name)
                if slot and slot.shorthand:
                    means = ("slots", name, "shorthand", "means")
                    yield from self._available(means, names_in(slot.shorthand.means), certain=False)
            for name in group:
                self._provide(name, certain=len(group) == 1)
                self.collected[name] = None
                if self.settled.get(name) == "report":
                    del self.settled[name]

    def _call(self, place: Place, step: Lookup | Change) -> Iterator[Flaw]:
        key, name = ("read", step.read) if isinstance(step, Lookup) else ("write", step.write)
        tool = self.playbook.tools.get(name)
        for argument, parameter in tool.arguments.items() if tool else ():
            source = step.given.get(argument)
            if source is None and (not parameter.optional or argument not in self.names.topics):
                yield from self._available((*place, key), [argument], certain=not parameter.optional)
            elif source and not parameter.optional and not allows_for_null(source):
                yield from self._available((*place, "with", argument), names_in(source), certain=True)
        if isinstance(step, Lookup):
            yield from self._asked_again(place, step.ask_again)
        if step.result:
            if self.tools.setdefault(step.result, name) != name and not self.guarded:
                what = f"`{step.result}` is already the result of `{self.tools[step.result]}`"
                yield Flaw((*place, "as"), what, "Give this result another name.")
            self._provide(step.result, certain=True)

    def _asked_again(self, place: Place, slots: tuple[str, ...]) -> Iterator[Flaw]:
        for index, name in enumerate(slots):
            entry = (*place, "ask_again", index)
            if name not in self.collected:
                what = f"`ask_again` names `{name}`, which no earlier step collects"
                yield Flaw(entry, what, did_you_mean(name, self.collected, "Or collect it before this step."))
            elif name in self.settled:
                what = f"`ask_again` names `{name}`, which was collected before a {self.settled[name]}"
                suggestion = (
                    f"A request never goes back past a {self.settled[name]}: move this step before it."
                )
                yield Flaw(entry, what, suggestion)

    def _filled(self, templates: Iterable[Template]) -> Iterator[Flaw]:
        for template in templates:
            used = [path.partition(".")[0] for path in placeholders(template.source)]
            yield from self._available(template.place, used, certain=True)

    def _available(self, place: Place, used: Iterable[str], certain: bool) -> Iterator[Flaw]:
        for need in (need for name in used for need in self.names.needs(name)):
            if need.name not in self.possible:
                how = "the step with that `as`" if need.name in self.names.results else "a `collect` of it"
                what = f"{_subject(need)} is used before any step provides it"
                yield Flaw(place, what, f"In the task `{self.task}`, put {how} earlier.")
            elif certain and not (self.guarded or need.may_be_null or need.name in self.certain):
                suggestion = (
                    f"In the task `{self.task}`, provide it for certain first, "
                    f"or give the step `when: {need.name} != null`."
                )
                yield Flaw(place, f"{_subject(need)} may have no value here", suggestion)


def _subject(need: Need) -> str:
    return f"`{need.name}`, which the fact `{need.through}` needs," if need.through else f"`{need.name}`"


def _confirmation_flaws(steps: list[tuple[Place, Step]]) -> Iterator[Flaw]:
    waiting: list[tuple[Place, Confirm]] = []
    for place, step in steps:
        if isinstance(step, Confirm):
            waiting.append((place, step))
        elif isinstance(step, Change):
            if not waiting:
                what = f"the write `{step.write}` has no `confirm` step of its own before it"
                yield Flaw(place, what, "Add one that tells the customer exactly what will be done.")
            elif len(waiting) == 1 and waiting[0][1].when not in (None, step.when):
                what = f"the only `confirm` for the write `{step.write}` can be skipped"
                suggestion = (
                    "Remove its `when`, give the write the same one, or add a `confirm` for the other case."
                )
                yield Flaw((*waiting[0][0], "when"), what, suggestion)
            waiting = []
    for place, _ in waiting:
        yield Flaw(place, "this `confirm` has no write after it", "Add the write, or use `report`.")


def _ending_flaws(task: str, steps: list[Step]) -> Iterator[Flaw]:
    # A `confirm` at the end has been reported as one without a write.
    if not steps or not isinstance(steps[-1], Report | Change | Confirm):
        what = f"the task `{task}` says nothing at its end"
        yield Flaw(("tasks", task), what, "End it with a `report` or a `write`.")
    elif steps[-1].when and sum(isinstance(step, Report | Change) for step in steps) == 1:
        what = f"the task `{task}` says nothing at its end when its last step is skipped"
        yield Flaw(("tasks", task), what, "Add a `report` for the other case, or use a `gate`.")
