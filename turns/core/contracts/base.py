"""The base class of every record, and the types and the digest that records share."""

import hashlib
import json
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, JsonValue

Language = Literal["en", "zh"]

# Money, dates, times and numbers are canonical strings ("640.00", "2026-03-02", "17:00", "3").
Value = JsonValue

# Start and end in code points, as in a Python slice.
Span = tuple[int, int]

_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False)


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def replace(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


def digest(*values: object) -> str:
    """Hash JSON values. Key order is ignored, because databases may change it."""
    return hashlib.sha256(_CANONICAL.encode(values).encode()).hexdigest()[:32]
