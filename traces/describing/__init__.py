"""Stored records as plain sentences, in the reader's language."""

from traces.describing.events import describe_event
from traces.describing.inputs import describe_input
from traces.describing.values import describe_reason, readable, show, term
from traces.describing.work import describe_action, describe_call, describe_step

__all__ = [
    "describe_action",
    "describe_call",
    "describe_event",
    "describe_input",
    "describe_reason",
    "describe_step",
    "readable",
    "show",
    "term",
]
