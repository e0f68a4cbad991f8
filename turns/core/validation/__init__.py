"""The validator: passes or vetoes the text of one reply part, and never edits it."""

from turns.core.validation.validator import validate

__all__ = ["validate"]
