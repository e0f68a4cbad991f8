"""A typed yes names no question, so it may answer an older reply that arrived after the open one.

A send cannot be recalled, but it arrives at most once, and asking again puts the question below it. So of one
more yes than there are late replies, each after the question was asked again, one was for the question.
"""

from turns.core.contracts.inputs import CustomerMessage, Refusal
from turns.core.contracts.state import State
from turns.core.reasons.inputs import InputReason

DOUBTED = Refusal(code="QUESTION_NOT_SEEN", why=InputReason.LATE_REPLY())


def doubted_yeses(state: State, message: CustomerMessage) -> int:
    """How many in a row are doubted if this message is a yes. With 0, it counts."""
    earlier = state.asked.doubted if state.asked and message.seen >= state.last_message else 0
    return earlier + 1 if earlier < message.late_replies else 0
