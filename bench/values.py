"""How often the value check catches a wrong value, and how often it vetoes a right one."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from bench.rates import Rate, read_part
from turns.contracts.base import Language
from turns.contracts.speech import Fact, FactSource, Passage
from turns.contracts.validation import Allowance
from turns.validation.values import check_values

TODAY = date(2019, 3, 1)  # the day from which the sets count "tomorrow"
LANGUAGES: tuple[Language, ...] = ("en", "zh")


@dataclass(frozen=True)
class Row:
    name: str
    caught: Rate
    false_vetoes: Rate


def measure(data: Path, *, tuning: bool) -> list[Row]:
    """One row a language. Each decoy is one trial, swapped in alone."""
    return [_measure(data, language, tuning) for language in LANGUAGES]


def _measure(data: Path, language: Language, tuning: bool) -> Row:
    name = f"values_{language}"
    turns = read_part(data, name, tuning=tuning)
    caught = _rate(
        _is_vetoed(turn, language, swapped=value)
        for turn in turns
        for value in turn["values"]
        if value.get("decoy") is not None
    )
    return Row(name, caught, _rate(_is_vetoed(turn, language) for turn in turns))


def _is_vetoed(turn: dict[str, Any], language: Language, swapped: object = None) -> bool:
    held = [(value["slot"], value["decoy" if value is swapped else "canonical"]) for value in turn["values"]]
    facts = tuple(
        Fact(key=slot, value=value, display=str(value), source=FactSource.OBSERVATION) for slot, value in held
    )
    allowance = Allowance(language=language, today=TODAY, facts=facts)
    return not check_values(Passage(text=turn["text"]), allowance).passed


def _rate(outcomes: Iterable[bool]) -> Rate:
    counted = list(outcomes)
    return Rate(sum(counted), len(counted))
