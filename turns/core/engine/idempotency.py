"""Idempotency keys and approval ids. They come from the state, so a repeated pass makes the same ones."""

from turns.core.contracts.base import digest
from turns.core.contracts.state import State, Write


def idempotency_key(state: State, write: Write) -> str:
    return f"key_{_fingerprint(state, write)}"


def approval_id(state: State, write: Write) -> str:
    return f"apr_{_fingerprint(state, write)}"


def _fingerprint(state: State, write: Write) -> str:
    # Include the arguments: after a restore from backup the counter repeats, and a key must not.
    return digest(state.salt or state.conversation, state.proposed, write.tool, write.values)[:24]
