"""What a diagnosis consists of: cross-checks, questions for a person, and a proposal."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from traces.diagnosis.layers import CAUSES, DUTIES, Layer
from traces.highlights import HighlightedText
from turns.core.contracts.base import Value

# "doubt" is a disagreement that does not prove a fault, so a person is asked.
Result = Literal["differs", "doubt", "unchecked", "agrees"]


@dataclass(frozen=True)
class CrossCheck:
    """A stored output compared with an independent source. It is displayed, and never stored."""

    layer: Layer
    title: str
    result: Result
    says: str = ""
    stored: tuple[str, ...] = ()
    found: tuple[str, ...] = ()
    turn: str = ""


class Point(NamedTuple):
    """One item that a question asks a person to check."""

    says: str
    subject: str
    value: Value


@dataclass(frozen=True)
class Question:
    """Asks whether one layer's output was right for its input, so one answer can identify the layer."""

    key: str
    layer: Layer
    asks: str
    points: tuple[Point, ...]
    words: HighlightedText | None = None
    faulty_if: bool = False  # the answer that shows the layer to be wrong
    pressing: bool = False  # a cross-check raised doubt about it


Finding = CrossCheck | Question


@dataclass(frozen=True)
class Standing:
    layer: Layer
    status: Literal["wrong", "asking", "open", "right", "unjudged", "idle"]
    checks: tuple[CrossCheck, ...]

    @property
    def cause(self) -> str:
        return str(CAUSES[self.layer])

    @property
    def duty(self) -> str:
        return str(DUTIES[self.layer])


@dataclass(frozen=True)
class Diagnosis:
    standings: tuple[Standing, ...]  # from the last layer back to the first
    culprit: Standing | None = None
    by_answer: Question | None = None  # the question that identified the faulty layer, if no cross-check did
    question: Question | None = None  # the next one to ask
    answered: list[tuple[Question, bool | None]] = field(default_factory=list)

    @property
    def layer(self) -> Layer | None:
        return self.culprit.layer if self.culprit else None

    @property
    def evidence(self) -> list[CrossCheck]:
        checks = self.culprit.checks if self.culprit else ()
        return [check for check in checks if check.result in ("differs", "doubt")]

    @property
    def also_wrong(self) -> list[Standing]:
        return [each for each in self.standings if each.status == "wrong" and each.layer != self.layer]

    @property
    def unjudged(self) -> list[Standing]:
        return [each for each in self.standings if each.status == "unjudged"]
