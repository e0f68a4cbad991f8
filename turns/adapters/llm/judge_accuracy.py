"""Measure a judge's agreement with labelled outputs."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import ConfigDict, StrictBool, ValidationError

from turns.core.contracts.generation import Judgement, JudgeRequest

MAX_FAILURES = 3  # in a row, after which the server is taken to be down


class MeasuringError(Exception):
    pass


class Row(JudgeRequest):
    """An output with its label, as a line of a file."""

    model_config = ConfigDict(extra="ignore")

    kind: Literal["step", "reply"] = "step"
    serves_goal: StrictBool
    fault: str | None = None  # what kind of bad output it is


@dataclass(frozen=True)
class Agreement:
    """An output that got no verdict counts against the judge, whatever its label."""

    good: int
    passed: int
    bad: int
    caught: int
    unanswered: int

    @classmethod
    def of(cls, results: Iterable[tuple[Row, Judgement]]) -> "Agreement":
        pairs = [(row.serves_goal, judgement.serves_goal) for row, judgement in results]
        return cls(
            good=sum(label for label, _ in pairs),
            passed=pairs.count((True, True)),
            bad=sum(not label for label, _ in pairs),
            caught=pairs.count((False, False)),
            unanswered=sum(verdict is None for _, verdict in pairs),
        )

    @property
    def labelled(self) -> int:
        return self.good + self.bad

    @property
    def agreed(self) -> int:
        return self.passed + self.caught


def judge_each(
    rows: list[Row], judge: Callable[[JudgeRequest, float], Judgement], seconds: float
) -> Iterator[tuple[Row, Judgement]]:
    """Stop after repeated failures: an outage says nothing about its accuracy."""
    failures = 0
    for row in rows:
        judgement = judge(JudgeRequest(**row.model_dump(include=set(JudgeRequest.model_fields))), seconds)
        failures = failures + 1 if judgement.serves_goal is None else 0
        if failures == min(MAX_FAILURES, len(rows)):
            raise MeasuringError(f"The judge gives no verdicts: {judgement.why}.")
        yield row, judgement


def read_rows(path: Path) -> list[Row]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise MeasuringError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise MeasuringError(f"{path} cannot be read: {error.strerror}.") from None
    rows = [_row(line, f"{path}, line {number}") for number, line in enumerate(lines, 1) if line.strip()]
    if not rows:
        raise MeasuringError(f"{path} holds no rows.")
    return rows


def _row(line: str, where: str) -> Row:
    try:
        return Row.model_validate_json(line)
    except ValidationError as error:
        first = error.errors()[0]
        raise MeasuringError(": ".join([where, *map(str, first["loc"][:1]), first["msg"]])) from None
