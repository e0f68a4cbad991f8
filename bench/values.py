"""How often the value check catches a wrong value, and how often it vetoes a right one."""

import json
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from bench.data_files import Json
from bench.rates import Rate, read_part
from turns.core.contracts.base import Language
from turns.core.validation.reply_line import judge, read_line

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
    caught = Rate.of(
        _is_vetoed(turn, language, swapped=value)
        for turn in turns
        for value in turn["values"]
        if value.get("decoy") is not None
    )
    return Row(name, caught, Rate.of(_is_vetoed(turn, language) for turn in turns))


def _is_vetoed(turn: Json, language: Language, swapped: object = None) -> bool:
    held = [(value["slot"], value["decoy" if value is swapped else "canonical"]) for value in turn["values"]]
    facts = [{"key": slot, "value": value} for slot, value in held]
    line = {"text": turn["text"], "language": language, "today": TODAY.isoformat(), "facts": facts}
    verdict: Any = judge(read_line(json.dumps(line)))
    return any(finding["check"] == "value" for finding in verdict["findings"])
