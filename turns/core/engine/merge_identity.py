"""The part of folding that follows a one-time code."""

from turns.core.contracts import events as e
from turns.core.contracts.state import State

CodeEvent = e.RequestCode | e.ResendCode | e.RejectCode | e.Prove


def apply_to_identity(state: State, event: CodeEvent) -> State:
    if isinstance(event, e.RequestCode):
        return state.replace(challenge=event.challenge)
    if isinstance(event, e.Prove):
        return state.replace(challenge=None, proof=event.proof)
    if (challenge := state.challenge) is None:
        raise ValueError(f"a {event.type} event comes when no code was asked for")
    if isinstance(event, e.ResendCode):
        return state.replace(challenge=challenge.replace(resend=True))
    return state.replace(challenge=challenge.replace(wrong=challenge.wrong + 1))
