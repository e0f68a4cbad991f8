"""Earlier messages of a conversation, as a reader sees them and as a trace refers to them."""

from typing import Literal

from turns.core.contracts.base import Record

Role = Literal["customer", "assistant", "operator"]


class MessageReference(Record):
    """Identifies a message within its conversation, whether that is stored or a dry run."""

    role: Role
    input: int  # the input that it is, or that it answers


class RecentMessage(MessageReference):
    text: str
