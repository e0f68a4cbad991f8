"""Stored records as plain sentences, in the reader's language."""

from traces.descriptions.actions import describe_action, describe_call, describe_step
from traces.descriptions.events import describe_event
from traces.descriptions.inputs import describe_input
from traces.descriptions.values import describe_reason, readable, show, term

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
