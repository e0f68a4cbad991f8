"""The tools that an outside agent may call: the task that guards each, and the slots its arguments fill."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from turns.core.playbook.built_in_names import ARGUMENTS
from turns.core.playbook.expressions import compile_expression
from turns.core.playbook.model import Playbook
from turns.core.playbook.steps import Call, Change, Collect, Gate, Generate, Lookup, Report, Step

HAND_OVER_TOOL = "transfer_to_human_agents"
SEARCH_TOOL = "search_articles"

_FIELD = re.compile(r"(\w+)\.(\w+)")
_FIELD_OF_EACH = re.compile(r"(\w+)\.map\(\s*(\w+)\s*,\s*\2\.(\w+)\s*\)")


@dataclass(frozen=True)
class Binding:
    slot: str
    field: str | None = None  # of an address or a name


@dataclass(frozen=True)
class AgentTool:
    name: str
    task: str
    step: int  # the step that makes the call
    last: int  # the last step that runs
    bindings: dict[str, Binding]  # by argument: those that fill a slot
    computed: tuple[str, ...]  # arguments that Warrant works out alone, so the agent may leave them out
    compared: tuple[str, ...]  # all that pass through an expression. If given, they must come out as given.
    generated: tuple[str, ...]  # arguments that a generated step writes. The agent's are ignored.
    extras: tuple[str, ...]  # the task's other slots, which the agent may give by name


def agent_tools(playbook: Playbook) -> dict[str, AgentTool]:
    return {name: found for name in playbook.tools if (found := agent_tool(playbook, name))}


def agent_tool(playbook: Playbook, name: str) -> AgentTool | None:
    """None if no task states a policy for the tool, or if several do and none `serves` it."""
    if name not in playbook.tools or (found := next(_guards(playbook, name), None)) is None:
        return None
    task, index, last = found
    steps = playbook.plans[task]
    step = steps[index]
    assert isinstance(step, Call)
    sources = step.sources(playbook.tools[name])
    bindings = {
        argument: binding
        for argument, source in sources.items()
        if (binding := _binding(playbook, task, argument, source))
    }
    written = {each.result for each in steps if isinstance(each, Generate)}
    reads = {each: names_read(playbook, [source]) for each, source in sources.items() if each not in bindings}
    generated = tuple(argument for argument, names in reads.items() if names & written)
    computed = tuple(each for each, names in reads.items() if not names & {*written, ARGUMENTS})
    plain = {argument for argument, source in sources.items() if _plain_binding(playbook, task, source)}
    compared = tuple(each for each in sources if each not in (*plain, *generated))
    taken = {*sources, *playbook.identity, *(binding.slot for binding in bindings.values())}
    extras = tuple(slot for slot in _slots_for_agents(playbook, steps[: last + 1]) if slot not in taken)
    return AgentTool(name, task, index, last, bindings, computed, compared, generated, extras)


def step_that_calls(tool: str, steps: Sequence[Step]) -> int | None:
    """None also if the steps make any other write, which the agent did not ask for."""
    writes = [(index, step) for index, step in enumerate(steps) if isinstance(step, Change)]
    if writes:
        return writes[0][0] if [step.write for _, step in writes] == [tool] else None
    reads = [index for index, step in _lookups(steps) if step.read == tool and not step.for_each]
    return reads[-1] if reads else None


def _guards(playbook: Playbook, tool: str) -> Iterator[tuple[str, int, int]]:
    """Each task that could guard the tool, best first, with its calling step and its last step."""
    plans = {name: playbook.plans[name] for name in playbook.offered_tasks}
    serving = [name for name, task in playbook.tasks.items() if task.serves == tool]
    if playbook.tools[tool].effect == "write":
        # With two tasks, choosing one could skip the rules of the other.
        tasks = [n for n, steps in plans.items() if any(getattr(s, "write", None) == tool for s in steps)]
        tasks = tasks if len(tasks) == 1 else []
    else:
        # Such a task would tell the customer the result itself, so its gates are enough.
        tasks = [n for n, steps in plans.items() if [s.read for _, s in _lookups(steps)][-1:] == [tool]]
        tasks.sort(key=lambda name: len(playbook.task_slots[name]))
    for name in serving or tasks:
        if (index := step_that_calls(tool, playbook.plans[name])) is not None:
            yield name, index, _last_step(playbook.plans[name], index)
    for name, steps in plans.items():
        for index, step in _lookups(steps):
            if step.read == tool and _takes_only_identity(playbook, step):
                gates = list(takewhile(lambda each: isinstance(each, Gate), steps[index + 1 :]))
                if not any(isinstance(each, Change) for each in steps[:index]):
                    yield name, index, index + len(gates)


def _last_step(steps: Sequence[Step], index: int) -> int:
    """The agent reports what a read found, so the task's closing reports are left out."""
    kept = (
        at
        for at, step in enumerate(steps)
        if isinstance(steps[index], Change) or not isinstance(step, Report)
    )
    return max(kept)


def _lookups(steps: Sequence[Step]) -> list[tuple[int, Lookup]]:
    return [(index, step) for index, step in enumerate(steps) if isinstance(step, Lookup)]


def _takes_only_identity(playbook: Playbook, step: Lookup) -> bool:
    sources = step.sources(playbook.tools[step.read]).values()
    return step.identifies and names_read(playbook, sources) <= set(playbook.identity)


def _binding(playbook: Playbook, task: str, argument: str, source: str) -> Binding | None:
    if plain := _plain_binding(playbook, task, source):
        return plain
    # As in `wechat: "phone == null ? wechat : null"`.
    if argument in playbook.task_slots[task] and playbook.slots[argument].type != "pick":
        names = compile_expression(source).names
        return Binding(argument) if argument in names and ARGUMENTS not in names else None
    return None


def _plain_binding(playbook: Playbook, task: str, source: str) -> Binding | None:
    """The slot whose value the source hands on unchanged."""
    slots = {name: playbook.slots[name] for name in playbook.task_slots[task]}
    if source in slots and not slots[source].id:
        return Binding(source)
    if (path := _FIELD.fullmatch(source)) and (slot := slots.get(path[1])):
        if slot.type in ("address", "name"):
            return Binding(path[1], path[2])
        return Binding(path[1]) if slot.id == path[2] and not slot.fills else None
    if (listed := _FIELD_OF_EACH.fullmatch(source)) and (slot := slots.get(listed[1])):
        return Binding(listed[1]) if slot.id == listed[3] else None
    return None


def names_read(playbook: Playbook, sources: Iterable[str]) -> set[str]:
    """The names other than facts that these expressions read, directly or through facts."""
    seen: set[str] = set()
    waiting = list(sources)
    while waiting:
        names = set(compile_expression(waiting.pop()).names) - seen
        seen |= names
        waiting += [fact.value for name in names if (fact := playbook.facts.get(name)) and fact.value]
    return seen - set(playbook.facts)


def _slots_for_agents(playbook: Playbook, steps: Sequence[Step]) -> list[str]:
    """A `collect` whose condition reads `arguments` is there for the assistant."""
    names = (
        name
        for step in steps
        if isinstance(step, Collect)
        and not step.optional
        and not (step.when and ARGUMENTS in names_read(playbook, [step.when]))
        for name in step.names
    )
    return [
        name for name in dict.fromkeys(names) if name in playbook.slots and not playbook.slots[name].fills
    ]
