from turns.core.contracts.base import Record
from turns.core.reasons.field import ReasonText


class ModelCall(Record):
    """One attempt to get an answer from a model."""

    model: str
    prompt: str  # a fingerprint of the fixed prompt, which is stored once
    raw: str = ""
    error: ReasonText | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    milliseconds: int = 0
