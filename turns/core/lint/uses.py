"""Where a playbook's steps, expressions and templates are, and what each is for."""

from collections.abc import Iterator
from dataclasses import dataclass

from turns.core.contracts.replies import Purpose
from turns.core.playbook.errors import KeyPath
from turns.core.playbook.model import Playbook
from turns.core.playbook.slots import Slot
from turns.core.playbook.steps import (
    Call,
    Change,
    Collect,
    Confirm,
    Gate,
    Generate,
    Include,
    Lookup,
    Report,
    Step,
)
from turns.core.playbook.tools import Tool


@dataclass(frozen=True)
class Formula:
    place: KeyPath
    source: str
    in_approval: bool = False


@dataclass(frozen=True)
class Template:
    place: KeyPath
    source: str
    purpose: Purpose | None = None  # None for what is not said on its own
    subject: str | None = None


def written_steps(playbook: Playbook) -> Iterator[tuple[KeyPath, Step]]:
    """Each step once, where it was written."""
    for name, steps in playbook.routines.items():
        yield from ((("routines", name, index), step) for index, step in enumerate(steps))
    for name, task in playbook.tasks.items():
        for index, entry in enumerate(task.steps):
            if not isinstance(entry, Include):
                yield ("tasks", name, "steps", index), entry


def planned_steps(playbook: Playbook, task: str) -> Iterator[tuple[KeyPath, Step]]:
    """A task's steps as they run, each with the place where it was written."""
    for index, entry in enumerate(playbook.tasks[task].steps):
        if isinstance(entry, Include):
            steps = playbook.routines.get(entry.do, ())
            yield from ((("routines", entry.do, number), step) for number, step in enumerate(steps))
        else:
            yield ("tasks", task, "steps", index), entry


def collected(place: KeyPath, step: Collect) -> Iterator[tuple[KeyPath, str]]:
    for index, group in enumerate(step.groups):
        yield from (((*place, "collect", index, "one_of", number), name) for number, name in enumerate(group))


def step_formulas(place: KeyPath, step: Step) -> Iterator[Formula]:
    if step.when:
        yield Formula((*place, "when"), step.when)
    yield from (Formula((*place, "shares", name), source) for name, source in step.shares.items())
    if isinstance(step, Call | Generate):
        yield from (Formula((*place, "with", name), source) for name, source in step.given.items())
    if isinstance(step, Collect):
        yield from (Formula((*place, "current", name), source) for name, source in step.current.items())
    if isinstance(step, Lookup) and step.for_each:
        yield Formula((*place, "for_each"), step.for_each)
    if isinstance(step, Gate):
        for code, condition in step.gate.items():
            yield Formula((*place, "gate", code, "require"), condition.require)
    if isinstance(step, Change):
        if step.amount:
            yield Formula((*place, "amount"), step.amount)
        for code, rule in step.approval.items():
            yield Formula((*place, "approval", code, "when"), rule.when, in_approval=True)


def tool_formulas(place: KeyPath, tool: Tool) -> Iterator[Formula]:
    http, lookup = tool.http, tool.http.lookup
    sources: dict[KeyPath, str | None] = {("replayed",): http.replayed}
    for keys, exchange in (((), http), *([(("lookup",), lookup)] if lookup else [])):
        sources[*keys, "success", "when"] = exchange.success.when
        sources[*keys, "failure", "when"] = exchange.failure.when
        sources[*keys, "error"] = exchange.error
        sources |= {(*keys, "keep", name): source for name, source in (exchange.keep or {}).items()}
    sources["lookup", "find"] = lookup.find if lookup else None
    return (Formula((*place, "http", *keys), source) for keys, source in sources.items() if source)


def phrasings(
    place: KeyPath, wording: tuple[str, ...] | None, purpose: Purpose, subject: str | None = None
) -> Iterator[Template]:
    for index, source in enumerate(wording or ()):
        yield Template((*place, index), source, purpose, subject)


def step_templates(place: KeyPath, step: Step) -> Iterator[Template]:  # noqa: C901 (one flat case a step)
    match step:
        case Collect():
            for name, wording in step.ask.items():
                yield from phrasings((*place, "ask", name), wording, Purpose.ASK, name)
        case Lookup():
            yield from phrasings((*place, "failure"), step.failure, Purpose.REFUSAL)
        case Generate():
            for name, texts in step.template.items():
                yield from (Template((*place, "template", name, n), text) for n, text in enumerate(texts))
        case Gate():
            for code, condition in step.gate.items():
                yield from phrasings((*place, "gate", code, "say"), condition.say, Purpose.REFUSAL)
        case Confirm():
            yield from phrasings((*place, "confirm"), step.confirm, Purpose.CONFIRM)
        case Report():
            yield from phrasings((*place, "report"), step.report, Purpose.REPORT)
        case Change():
            yield Template((*place, "what"), step.what)
            yield Template((*place, "resource"), step.resource)
            yield from phrasings((*place, "failure"), step.failure, Purpose.NOT_DONE)
            yield from phrasings((*place, "success"), step.success, Purpose.SUCCESS)


def topic_templates(playbook: Playbook, name: str) -> Iterator[Template]:
    """A slot's or permission's own wording."""
    if slot := playbook.slots.get(name):
        yield from phrasings(("slots", name, "ask"), slot.ask, Purpose.ASK, name)
        yield from phrasings(("slots", name, "hint"), slot.hint, Purpose.ACKNOWLEDGE)
    elif permission := playbook.permissions.get(name):
        yield from phrasings(("permissions", name, "ask"), permission.ask, Purpose.ASK, name)


def field_templates(name: str, slot: Slot) -> Iterator[Template]:
    """The questions about what an entry of a `records` slot lacks."""
    for key, field in slot.fields.items():
        yield from phrasings(("slots", name, "fields", key, "ask"), field.ask, Purpose.ASK, name)


def option_formulas(place: KeyPath, slot: Slot) -> Iterator[Formula]:
    """A pick's expressions about one option, in which `this` stands for it."""
    for index, alias in enumerate(slot.called):
        if alias.when:
            yield Formula((*place, "called", index, "when"), alias.when)
    yield from (Formula((*place, "gate", code, "require"), rule.require) for code, rule in slot.gate.items())


def option_templates(place: KeyPath, slot: Slot) -> Iterator[Template]:
    if slot.type == "pick":
        yield Template((*place, "show"), slot.show)
    if slot.detail:
        yield Template((*place, "detail"), slot.detail)
    for index, alias in enumerate(slot.called):
        yield from (Template((*place, "called", index, "phrases", n), t) for n, t in enumerate(alias.phrases))
    for code, rule in slot.gate.items():
        yield from phrasings((*place, "gate", code, "say"), rule.say, Purpose.REFUSAL)


def answer_templates(playbook: Playbook) -> Iterator[Template]:
    for name, answer in playbook.answers.items():
        yield from phrasings(("answers", name, "say"), answer.say, Purpose.ANSWER)


def courtesies(playbook: Playbook) -> Iterator[Template]:
    return phrasings(("wording", "courtesies"), playbook.wording.courtesies, Purpose.ACKNOWLEDGE)
