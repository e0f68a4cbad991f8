"""Each row as a message in its context, and the scoring of values against the row's labels."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal, InvalidOperation
from functools import cached_property
from pathlib import Path

from bench.data_files import Json, rows_in
from bench.extraction.playbooks import TASK, is_date_time_or_amount, playbook_for, slot_name
from bench.rates import Rate
from turns.core.contracts.base import Language
from turns.core.contracts.state import Question, Request, SlotState, State
from turns.core.contracts.statuses import SlotStatus
from turns.core.playbook.model import Playbook
from turns.core.readers.interface import ReaderContext
from turns.core.values.text import fold

TODAY = date(2019, 3, 1)  # the day on which the dialogues take place

Values = list[tuple[str, str]]


@dataclass(frozen=True)
class Case:
    id: str
    text: str
    playbook: Playbook
    state: State
    labels: tuple[tuple[str, frozenset[str]], ...]  # each slot with its right spellings

    @cached_property
    def context(self) -> ReaderContext:
        return ReaderContext(self.text, self.state, self.playbook, TODAY)


def load_cases(data: Path, language: Language) -> list[Case]:
    schemas = json.loads((data / f"schemas_{language}.json").read_text(encoding="utf-8"))
    playbooks = {service: playbook_for(schema, language) for service, schema in schemas.items()}
    return [_case(row, playbooks[row["service"]]) for row in rows_in(data, f"extraction_{language}")]


def _case(row: Json, playbook: Playbook) -> Case:
    labels = tuple(
        (
            slot_name(each["slot"]),
            frozenset(_plain(each[key]) for key in ("surface", "canonical") if each[key]),
        )
        for each in row["informs"]
    )
    known = {
        name: SlotState(status=SlotStatus.VALID, value=value)
        for name, value in row.get("state_before", {}).items()
    }
    request = Request(scope="r1", task=TASK, steps=(), slots=known)
    state = State(conversation="c", requests=(request,), asked=_asked(row.get("prev_acts", ()), playbook))
    return Case(row["id"], row["text"], playbook, state, labels)


def _asked(acts: Iterable[list[str]], playbook: Playbook) -> Question | None:
    """Warrant asks one thing at a time, so of several questions only the first is known."""
    for act, slot in acts:
        if act == "REQUEST" and slot in playbook.slots:
            return Question(kind="slot", since=1, scope="r1", subject=slot)
        if act == "CONFIRM":
            return Question(kind="confirm", since=1, scope="r1")
    return None


def _plain(value: str) -> str:
    try:
        return format(Decimal(value).normalize(), "f")
    except InvalidOperation:
        return "".join(fold(value).split())


@dataclass(frozen=True)
class Score:
    precision: Rate
    recall: Rate
    figures: Rate  # recall of dates, times and amounts


def score(results: Iterable[tuple[Case, Values]]) -> Score:
    """A value is right if its slot is labelled with it, as written or in canonical form."""
    given: list[bool] = []
    found: list[bool] = []
    figures: list[bool] = []
    for case, values in results:
        plain = {(slot, _plain(value)) for slot, value in values}
        given += (
            any(slot == name and value in right for name, right in case.labels) for slot, value in plain
        )
        for name, right in case.labels:
            found.append(any((name, value) in plain for value in right))
            if is_date_time_or_amount(case.playbook, name):
                figures.append(found[-1])
    return Score(Rate.of(given), Rate.of(found), Rate.of(figures))
