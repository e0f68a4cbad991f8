"""Build the model request for a generated step, and find the facts that its text may repeat."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from turns.core.contracts.base import Value
from turns.core.contracts.generation import GenerationRequest, OutputField
from turns.core.contracts.replies import Fact, FactSource
from turns.core.engine.names import Names, ResolvedValue
from turns.core.playbook.expressions import compile_expression
from turns.core.playbook.model import Playbook
from turns.core.playbook.placeholders import placeholders
from turns.core.playbook.steps import Change, Generate, Lookup, Step, tool_of

_WORD_OR_NUMBER = re.compile("[!-~¥£€０-９零一二两三四五六七八九十百千万亿]+")


def generation_request_for(names: Names, step: Generate) -> GenerationRequest:
    return GenerationRequest(
        goal=step.goal,
        language=names.playbook.language,
        material={name: names.evaluate(source).value for name, source in step.given.items()},
        fields={name: OutputField(**dict(field)) for name, field in step.fields.items()},
    )


def shortened(text: str, limit: int) -> str:
    """Truncate, but never inside a word or number, which would then read as a different value."""
    if len(text) <= limit:
        return text
    end = next(
        (run.start() for run in _WORD_OR_NUMBER.finditer(text) if run.start() < limit <= run.end()), limit - 1
    )
    return f"{text[:end].rstrip()}…"


def reaches_a_tool(playbook: Playbook, index: int, name: str) -> bool:
    """Whether this step's output can reach an argument, through an expression, fact or generated step."""
    return any(
        name in _read_by_arguments(playbook, plan[index + 1 :])
        for plan in playbook.plans.values()
        if index < len(plan) and isinstance(step := plan[index], Generate) and step.result == name
    )


def _read_by_arguments(playbook: Playbook, steps: Sequence[Step]) -> set[str]:
    waiting: list[str] = []
    for step in steps:
        if isinstance(step, Lookup | Change):
            waiting += _names_in(*step.sources(playbook.tools[tool_of(step)]).values())
    found: set[str] = set()
    while waiting:
        if (name := waiting.pop()) in found:
            continue
        found.add(name)
        if (fact := playbook.facts.get(name)) and fact.value:
            waiting += _names_in(fact.value)
        for step in steps:
            if isinstance(step, Generate) and step.result == name:
                shown = placeholders(*(text for texts in step.template.values() for text in texts))
                waiting += [*_names_in(*step.given.values()), *(path.partition(".")[0] for path in shown)]
    return found


def _names_in(*sources: str) -> list[str]:
    return [name for source in sources for name in compile_expression(source).names]


def repeated_facts(text: str, known: ResolvedValue) -> Iterator[Fact]:
    """The values in generated text that come from the step's non-generated inputs. Only these may pass."""
    plain = text.replace(",", "").casefold()
    for name, ground in known.grounds:
        if ground.source is FactSource.GENERATED:
            yield from repeated_facts(text, ground)
            continue
        for key, value in _leaves(name, ground.value):
            if ground.type in ("date", "time") or _as_written(value, ground.type).casefold() in plain:
                yield Fact(
                    key=key,
                    value=str(value),
                    display=str(value),
                    source=ground.source,
                    evidence=ground.evidence,
                )


def _as_written(value: Value, type: str) -> str:
    is_figure = type in ("money", "number") or not isinstance(value, str)
    return (
        format(Decimal(str(value)).normalize(), "f") if is_figure else str(value).lstrip("#").replace(",", "")
    )


def _leaves(key: str, value: Value) -> Iterator[tuple[str, Value]]:
    if isinstance(value, dict | list):
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(f"{key}.{name}", item)
    elif value not in (None, "") and not isinstance(value, bool):
        yield key, value
