"""The one namespace that slots, permissions, facts, results and the built-in names share."""

from collections.abc import Iterator
from dataclasses import dataclass

from turns.core.lint.uses import written_steps
from turns.core.playbook.errors import Flaw, Place
from turns.core.playbook.expressions import ExpressionError, compile_expression
from turns.core.playbook.model import Playbook
from turns.core.playbook.placeholders import placeholders
from turns.core.playbook.steps import Call, Generate

BUILT_IN = ("today", "conversation", "declined")
THIS, EACH = "this", "each"
RUNNING_TOTAL = "running_total"
REPAIRED = "repaired"
MAX_FACT_DEPTH = 20

RESERVED = frozenset(
    ("true", "false", "null", "in", "as", "break", "const", "continue", "else", "for", "function")
) | {"if", "import", "let", "loop", "package", "namespace", "return", "var", "void", "while"}


@dataclass(frozen=True)
class Need:
    """A name that something rests on in the end, and the fact through which it does."""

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
    """Whether an expression looks ready for a value that is not there."""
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
            (*self.topics, *playbook.facts, *self.results, *BUILT_IN, REPAIRED, THIS, EACH)
        )
        self.reads = {
            name: (*names_in(fact.value), *names_shown(fact.show)) for name, fact in playbook.facts.items()
        }
        # Facts that are circular or too deep never get an entry.
        self.grounds: dict[str, tuple[Need, ...]] = {}
        for _ in range(MAX_FACT_DEPTH):
            self.grounds |= {name: self._ground(name) for name in self.reads if self._is_next(name)}

    def needs(self, name: str) -> tuple[Need, ...]:
        if name in self.reads and name not in self.topics:
            return self.grounds.get(name, ())
        return (Need(name),) if name in self.known else ()

    def uses_this(self, template: str) -> bool:
        return any(need.name == THIS for name in names_shown(template) for need in self.needs(name))

    def _is_next(self, fact: str) -> bool:
        waiting = (name for name in self.reads[fact] if name in self.reads and name not in self.grounds)
        return fact not in self.grounds and not any(waiting)

    def _ground(self, fact: str) -> tuple[Need, ...]:
        definition = self.playbook.facts[fact]
        lenient = allows_for_null(definition.value or "")
        return tuple(
            dict.fromkeys(
                Need(need.name, lenient or need.may_be_null, fact)
                for name in self.reads[fact]
                for need in self.needs(name)
                if need.name != THIS or not definition.show or name in names_in(definition.value)
            )
        )


def clashes(playbook: Playbook) -> Iterator[Flaw]:
    taken = dict.fromkeys((*BUILT_IN, RUNNING_TOTAL, REPAIRED, THIS, EACH), "built-in name")
    for place, name, kind in _definitions(playbook):
        if name in RESERVED:
            yield Flaw(place, f"`{name}` is a reserved word in conditions", f"Give the {kind} another name.")
        # Results belong to a request, so two tasks may use the same name.
        elif taken.setdefault(name, kind) != kind:
            yield Flaw(place, f"`{name}` is already a {taken[name]}", f"Give the {kind} another name.")


def _definitions(playbook: Playbook) -> Iterator[tuple[Place, str, str]]:
    yield from ((("slots", name), name, "slot") for name in playbook.slots)
    yield from ((("permissions", name), name, "permission") for name in playbook.permissions)
    yield from ((("facts", name), name, "fact") for name in playbook.facts)
    for place, step in written_steps(playbook):
        if isinstance(step, Call) and step.result:
            yield (*place, "as"), step.result, "result"
        if isinstance(step, Generate):
            yield (*place, "generate"), step.result, "generated result"
