"""What a span of a message means."""

from dataclasses import dataclass

from turns.core.contracts.base import Span, Value
from turns.core.contracts.extraction import Doubt, SignalKind


@dataclass(frozen=True, slots=True)
class SpanFinding:
    kind: SignalKind | Doubt
    span: Span
    subject: str | None = None
    value: Value = None
