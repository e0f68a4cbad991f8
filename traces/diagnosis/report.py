"""What a diagnosis consists of: cross-checks, questions for a person, and a proposal."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from traces.diagnosis.layers import CAUSES, DESCRIPTIONS, Layer
from traces.highlights import HighlightedText
from turns.core.contracts.base import Value

# "doubt" is a disagreement that does not prove a fault, so a person is asked.
CheckResult = Literal["differs", "doubt", "unchecked", "agrees"]


@dataclass(frozen=True)
class CrossCheck:
    """A stored output compared with an independent source. It is displayed, and never stored."""

    layer: Layer
    title: str
    result: CheckResult
    note: str = ""
    stored: tuple[str, ...] = ()
    found: tuple[str, ...] = ()
    turn: str = ""


class QuestionDetail(NamedTuple):
    """One item that a question asks a person to check."""

    text: str
    subject: str
    value: Value


@dataclass(frozen=True)
class Question:
    """Asks whether one layer's output was right for its input, so one answer can identify the layer."""

    key: str
    layer: Layer
    text: str
    details: tuple[QuestionDetail, ...]
    words: HighlightedText | None = None
    faulty_if: bool = False  # the answer that shows the layer to be wrong
    ask_first: bool = False  # a cross-check raised doubt about it


CheckOrQuestion = CrossCheck | Question


@dataclass(frozen=True)
class LayerResult:
    layer: Layer
    status: Literal["wrong", "asking", "open", "right", "unjudged", "idle"]
    checks: tuple[CrossCheck, ...]

    @property
    def cause(self) -> str:
        return str(CAUSES[self.layer])

    @property
    def description(self) -> str:
        return str(DESCRIPTIONS[self.layer])


@dataclass(frozen=True)
class Diagnosis:
    layers: tuple[LayerResult, ...]  # from the last layer back to the first
    faulty: LayerResult | None = None
    by_answer: Question | None = None  # the question that identified the faulty layer, if no cross-check did
    question: Question | None = None  # the next one to ask
    answered: list[tuple[Question, bool | None]] = field(default_factory=list)

    @property
    def layer(self) -> Layer | None:
        return self.faulty.layer if self.faulty else None

    @property
    def evidence(self) -> list[CrossCheck]:
        checks = self.faulty.checks if self.faulty else ()
        return [check for check in checks if check.result in ("differs", "doubt")]

    @property
    def also_wrong(self) -> list[LayerResult]:
        return [each for each in self.layers if each.status == "wrong" and each.layer != self.layer]

    @property
    def unjudged(self) -> list[LayerResult]:
        return [each for each in self.layers if each.status == "unjudged"]
