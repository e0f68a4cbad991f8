from turns.core.contracts.base import Record


class ModelCall(Record):
    """One attempt to get an answer from a model."""

    model: str
    prompt: str  # a fingerprint of the fixed prompt, which is stored once
    raw: str = ""
    error: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    milliseconds: int = 0
