"""The one namespace that slots, permissions, facts, results and the built-in names share."""

from collections.abc import Iterator
from dataclasses import dataclass

from turns.core.lint.uses import written_steps
from turns.core.playbook.built_in_names import (
    ARGUMENTS,
    BUILT_IN,
    EACH,
    HIDEABLE,
    IN_EVERY_STEP,
    REPAIRED,
    THIS,
)
from turns.core.playbook.cel.syntax import RESERVED
from turns.core.playbook.errors import KeyPath, Problem
from turns.core.playbook.expressions import ExpressionError, compile_expression
from turns.core.playbook.model import Playbook
from turns.core.playbook.placeholders import placeholders
from turns.core.playbook.steps import Call, Generate
from turns.core.reasons.lint import LintFix, LintReason

MAX_FACT_DEPTH = 20


@dataclass(frozen=True)
class Dependency:
    """A name that something depends on, directly or through a fact."""

    name: str
    may_be_null: bool = False
    through: str | None = None


def names_in(source: str | None) -> tuple[str, ...]:
    """What an expression reads. One that does not parse is reported elsewhere."""
    try:
        return compile_expression(source).names if source else ()
    except ExpressionError:
        return ()


def names_shown(template: str | None) -> tuple[str, ...]:
    return tuple(path.partition(".")[0] for path in placeholders(template or ""))


def allows_for_null(source: str) -> bool:
    """Whether an expression appears to handle null."""
    return "null" in source or "?" in source


class Namespace:
    def __init__(self, playbook: Playbook) -> None:
        self.playbook = playbook
        self.results = dict.fromkeys(
            step.result
            for _, step in written_steps(playbook)
            if isinstance(step, Call | Generate) and step.result
        )
        self.topics = dict.fromkeys((*playbook.slots, *playbook.permissions))
        self.known = dict.fromkeys(
            (*self.topics, *playbook.facts, *self.results, *IN_EVERY_STEP, REPAIRED, THIS, EACH, ARGUMENTS)
        )
        self.reads = {
            name: (*names_in(fact.value), *names_shown(fact.show)) for name, fact in playbook.facts.items()
        }
        # Facts that are circular or too deep never get an entry.
        self.fact_dependencies: dict[str, tuple[Dependency, ...]] = {}
        for _ in range(MAX_FACT_DEPTH):
            self.fact_dependencies |= {
                name: self._resolve(name) for name in self.reads if self._can_resolve(name)
            }

    def needs(self, name: str) -> tuple[Dependency, ...]:
        if name in self.reads and name not in self.topics:
            return self.fact_dependencies.get(name, ())
        return (Dependency(name),) if name in self.known else ()

    def uses_this(self, template: str) -> bool:
        return any(need.name == THIS for name in names_shown(template) for need in self.needs(name))

    def _can_resolve(self, fact: str) -> bool:
        waiting = (
            name for name in self.reads[fact] if name in self.reads and name not in self.fact_dependencies
        )
        return fact not in self.fact_dependencies and not any(waiting)

    def _resolve(self, fact: str) -> tuple[Dependency, ...]:
        definition = self.playbook.facts[fact]
        lenient = allows_for_null(definition.value or "")
        return tuple(
            dict.fromkeys(
                Dependency(need.name, lenient or need.may_be_null, fact)
                for name in self.reads[fact]
                for need in self.needs(name)
                if need.name != THIS or not definition.show or name in names_in(definition.value)
            )
        )


def name_conflicts(playbook: Playbook) -> Iterator[Problem]:
    taken: dict[str, str] = {name: LintReason.KIND_BUILT_IN() for name in BUILT_IN if name not in HIDEABLE}
    for place, name, kind in _definitions(playbook):
        if name in RESERVED:
            yield Problem(place, LintReason.RESERVED_NAME(name=name), LintFix.RENAME(kind=kind))
        # Results belong to a request, so two tasks may use the same name.
        elif taken.setdefault(name, kind) != kind:
            yield Problem(
                place, LintReason.NAME_TAKEN(name=name, kind=taken[name]), LintFix.RENAME(kind=kind)
            )


def _definitions(playbook: Playbook) -> Iterator[tuple[KeyPath, str, str]]:
    yield from ((("slots", name), name, LintReason.KIND_SLOT()) for name in playbook.slots)
    yield from ((("permissions", name), name, LintReason.KIND_PERMISSION()) for name in playbook.permissions)
    yield from ((("facts", name), name, LintReason.KIND_FACT()) for name in playbook.facts)
    for place, step in written_steps(playbook):
        if isinstance(step, Call) and step.result:
            yield (*place, "as"), step.result, LintReason.KIND_RESULT()
        if isinstance(step, Generate):
            yield (*place, "generate"), step.result, LintReason.KIND_GENERATED()
