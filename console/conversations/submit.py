"""How the conversation pages submit: as the desk does, but waiting longer, since a model may be asked."""

from approvals.submit import MessageForm, TextField, submit_once

__all__ = ["WAIT_SECONDS", "MessageForm", "TextField", "submit_once"]

WAIT_SECONDS = 10
