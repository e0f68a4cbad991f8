"""Messages that arrive while staff are in control. No write starts until they have been read."""

from collections.abc import Iterable

from turns.core.contracts import events as e
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.state import Request, State
from turns.core.contracts.statuses import ControlMode


def defer(state: State, messages: Iterable[int]) -> list[e.Event]:
    deferred = [e.DeferMessage(message=number) for number in messages]
    withdrawn = [
        e.WithdrawIntent(scope=request.scope, key=request.attempt.key, reason="MESSAGE_UNREAD")
        for request in state.requests
        if deferred and request.attempt and not request.attempt.started
    ]
    return [*deferred, *withdrawn]


def next_to_reread(state: State) -> int | None:
    return state.unread[0] if state.unread and state.control is ControlMode.ASSISTANT else None


def unread_by_approvers(state: State, request: Request) -> tuple[int, ...]:
    """Messages since the confirmation that neither the assistant nor anyone who approved has read."""
    confirmed = input_number_of(request.confirmation.evidence) if request.confirmation else 0
    votes = request.approval.votes if request.approval else ()
    read_through = max([confirmed, *(vote.read_through for vote in votes)])
    return tuple(number for number in (*state.unread, *request.unread) if number > read_through)


def blocks_write(state: State, request: Request) -> bool:
    return next_to_reread(state) is not None or bool(unread_by_approvers(state, request))
