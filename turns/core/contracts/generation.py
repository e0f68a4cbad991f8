"""Requests to a model to generate a step's output or judge one, and their results."""

from typing import Literal

from turns.core.contracts.base import Language, Record, Value
from turns.core.contracts.model_calls import ModelCall
from turns.core.contracts.validation import ValidationFinding
from turns.core.reasons.field import ReasonText


class OutputField(Record):
    about: str
    type: Literal["text", "list", "choice"] = "text"  # a list holds texts
    options: tuple[str, ...] = ()
    max_length: int = 500  # in characters, of the text or of each text in the list


class GenerationRequest(Record):
    """All that the model is given for one generated step."""

    goal: str
    language: Language
    material: dict[str, Value]
    fields: dict[str, OutputField]


class Generation(Record):
    output: dict[str, Value] | None  # it fits the assignment's fields
    calls: tuple[ModelCall, ...] = ()
    failure: ReasonText | None = None  # why there is no output
    broke_format: bool = False  # the model answered, but never in the requested format
    findings: tuple[ValidationFinding, ...] | None = (
        None  # the validator's; None if it did not read the output
    )


class JudgeRequest(Record):
    """An output with all that is needed to judge it, for a model or a person."""

    kind: Literal["step", "reply"]
    goal: str
    language: Language
    material: dict[str, Value]
    output: dict[str, Value] | str


class Judgement(Record):
    judge: str  # a fingerprint of the judging model and its prompt
    serves_goal: bool | None  # None when the judge gave no usable answer
    why: ReasonText = ""
    calls: tuple[ModelCall, ...] = ()


class Judged(Record):
    specimen: JudgeRequest
    judgement: Judgement
    binding: bool  # this judge was calibrated well enough to block
    scope: str | None = None
    step: int | None = None  # a generated step's place in its plan

    @property
    def blocked(self) -> bool:
        return self.binding and not self.judgement.serves_goal
