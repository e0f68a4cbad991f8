"""What a span of a message means."""

from dataclasses import dataclass

from turns.contracts.base import Span, Value
from turns.contracts.extraction import Doubt, SignalKind


@dataclass(frozen=True, slots=True)
class Finding:
    kind: SignalKind | Doubt
    span: Span
    subject: str | None = None
    value: Value = None
