"""A record that is looked up by a typed id must be tied to the customer before it is used.

Otherwise anyone who has proven their own identity can see or change the records of others.
"""

from collections.abc import Iterable, Iterator

from turns.core.lint import uses
from turns.core.lint.names import Namespace, names_in, names_shown
from turns.core.lint.order import negated, plannable_tasks
from turns.core.playbook.built_in_names import ARGUMENTS, EACH, REPAIRED
from turns.core.playbook.cel.syntax import Apply, Loop, Node, Variable, paths_read
from turns.core.playbook.errors import KeyPath, Problem
from turns.core.playbook.expressions import ExpressionError, compile_expression
from turns.core.playbook.record_ids import is_record_id
from turns.core.playbook.steps import Change, Collect, Gate, Lookup, Step, tool_of
from turns.core.reasons.lint_tasks import TaskFix, TaskReason


def ownership_problems(names: Namespace) -> Iterator[Problem]:
    playbook = names.playbook
    has_identity = playbook.identity and all(name in playbook.slots for name in playbook.identity)
    for task in plannable_tasks(playbook) if has_identity else ():
        yield from _OwnershipCheck(names, task).problems()


class _OwnershipCheck:
    def __init__(self, names: Namespace, task: str) -> None:
        self.names = names
        self.playbook = names.playbook
        self.task = task
        self.own = {*self.playbook.identity, REPAIRED}  # names whose value is the customer's own
        # Each lookup that is not yet tied to the customer, by the typed ids that it was given.
        self.lookups: dict[frozenset[str], tuple[KeyPath, Lookup]] = {}
        self.found_by: dict[str, frozenset[str]] = {}  # their results
        self.tied_when: dict[frozenset[str], set[str]] = {}
        self.ties_in_facts: dict[tuple[str, frozenset[str]], bool] = {}

    def problems(self) -> Iterator[Problem]:
        for place, step in uses.planned_steps(self.playbook, self.task):
            if isinstance(step, Lookup):
                yield from self._report(self._shown(uses.step_templates(place, step)), step.when)
                self._look_up(place, step)
            elif isinstance(step, Gate):
                yield from self._check_gate(step)
            else:
                yield from self._report(self._used_by(place, step), step.when)
        if self.playbook.tasks[self.task].serves:  # the agent is given the result
            yield from self._report(set(self.found_by.values()), None)

    def _look_up(self, place: KeyPath, step: Lookup) -> None:
        tool, given = self.playbook.tools.get(step.read), self._arguments(step)
        read = self._read([*given.values(), step.for_each]) - {EACH}
        typed = {
            name
            for argument, source in given.items()
            for name in self._read([source])
            if self._is_id(name, argument)
        }
        ids = frozenset(typed).union(*self._untied(read))
        self.own.discard(step.result or "")
        self.found_by.pop(step.result or "", None)
        if tool is None or tool.public:
            return
        if read & self.own:
            self.own |= {step.result or ""} | (set() if step.when else typed)
        elif ids:
            self.lookups.setdefault(ids, (place, step))
            self.found_by[step.result or f"({step.read})"] = ids

    def _is_id(self, name: str, argument: str) -> bool:
        slot = self.playbook.slots.get(name)
        if name in self.own or (slot is None and name != ARGUMENTS):
            return False
        return is_record_id(name, argument, slot)

    def _check_gate(self, step: Gate) -> Iterator[Problem]:
        for condition in step.gate.values():
            yield from self._report(self._untied(self._read_by_templates(condition.say)), step.when)
            read = self._read([condition.require])
            typed = [frozenset({name}) for name in read - self.own if name in self.playbook.slots]
            for ids in dict.fromkeys((*self.lookups, *typed)):
                if self._source_ties(condition.require, ids):
                    self._tie(ids, step.when)
            # A refusal tells the customer something about the record too.
            yield from self._report(self._untied(read), step.when)

    def _tie(self, ids: frozenset[str], when: str | None) -> None:
        results = {name for name, found_by in self.found_by.items() if found_by == ids}
        conditions = self.tied_when.setdefault(ids, set())
        conditions.add(condition := _compact(when))
        whenever_found = {"", *(f"{name}!=null" for name in ids | results)}
        if ids in self.lookups:
            whenever_found.add(_compact(self.lookups[ids][1].when))
        if condition in whenever_found or any(negated(each) in conditions for each in conditions):
            self.own |= ids | results
            self._forget(ids)

    def _source_ties(self, source: str, ids: frozenset[str]) -> bool:
        try:
            return self._ties(compile_expression(source).tree, ids)
        except ExpressionError:
            return True  # it is reported as that, and may be the gate that was meant

    def _ties(self, node: Node, ids: frozenset[str]) -> bool:
        """Whether the condition holds only if the record, or its id, matches something of the customer's."""
        match node:
            case Apply(name="&&" | "||" as operator):
                return (any if operator == "&&" else all)(self._ties(part, ids) for part in node.parts)
            case Apply(name="?:"):
                tested, chosen, otherwise = (
                    self._ties(part, ids) or part.source == "false" for part in node.parts
                )
                return (tested or chosen) and otherwise
            case Apply(name="!=" | "!") | Loop(name="all"):
                return False
            case Variable(name=name) if name in self.names.fact_dependencies:
                if (name, ids) not in self.ties_in_facts:
                    self.ties_in_facts[name, ids] = self._source_ties(
                        self.playbook.facts[name].value or "", ids
                    )
                return self.ties_in_facts[name, ids]
        read = self._needs(path.partition(".")[0] for path in paths_read(node))
        return bool(read & self.own) and (ids <= read or ids in self._untied(read))

    def _used_by(self, place: KeyPath, step: Step) -> set[frozenset[str]]:
        sources = [formula.source for formula in uses.step_formulas(place, step)]
        templates = list(uses.step_templates(place, step))
        for name in step.names if isinstance(step, Collect) else ():
            templates += uses.topic_templates(self.playbook, name)
            if slot := self.playbook.slots.get(name):
                sources += filter(None, (slot.source, slot.shorthand.means if slot.shorthand else None))
                templates += uses.option_templates(("slots", name), slot)
        used = self._untied(self._read(sources)) | self._shown(templates)
        if isinstance(step, Change):
            given = self._read(self._arguments(step).values())
            if not given & self.own:
                used |= self._untied(given) | {ids for ids in self.lookups if ids & given}
        return used

    def _report(self, used: set[frozenset[str]], when: str | None) -> Iterator[Problem]:
        for ids in sorted(used, key=sorted):
            if _compact(when) not in self.tied_when.get(ids, ()):
                place, step = self.lookups[ids]
                what = TaskReason.RECORD_OF_ANYONE(task=self.task, tool=step.read, name=min(ids))
                fix = TaskFix.TIE_RECORD(record=step.result or "record", slot=self.playbook.identity[0])
                yield Problem(place, what, fix)
                self._forget(ids)

    def _forget(self, ids: frozenset[str]) -> None:
        self.lookups.pop(ids, None)
        self.found_by = {name: found_by for name, found_by in self.found_by.items() if found_by != ids}

    def _arguments(self, step: Lookup | Change) -> dict[str, str]:
        return step.sources(self.playbook.tools.get(tool_of(step)))

    def _untied(self, read: set[str]) -> set[frozenset[str]]:
        return {self.found_by[name] for name in read if name in self.found_by}

    def _shown(self, templates: Iterable[uses.Template]) -> set[frozenset[str]]:
        return self._untied(self._read_by_templates(template.source for template in templates))

    def _read_by_templates(self, templates: Iterable[str]) -> set[str]:
        return self._needs(name for template in templates for name in names_shown(template))

    def _read(self, sources: Iterable[str | None]) -> set[str]:
        return self._needs(name for source in sources for name in names_in(source))

    def _needs(self, used: Iterable[str]) -> set[str]:
        return {need.name for name in used for need in self.names.needs(name)}


def _compact(condition: str | None) -> str:
    return "".join((condition or "").split())
