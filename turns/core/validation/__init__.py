"""The validator: it passes or vetoes the words for one part of a reply, and never edits them."""

from turns.core.validation.validator import validate

__all__ = ["validate"]
