"""What a correction would lead to. Like the rest of the engine, it writes nothing and calls nothing."""

from dataclasses import dataclass

from turns.contracts import events as e
from turns.contracts.actions import Action
from turns.contracts.evidence import evidence_id
from turns.contracts.inputs import Correction, Refusal
from turns.contracts.state import Request, State
from turns.engine.corrections import correct
from turns.engine.decide import decide
from turns.engine.situation import Situation


@dataclass(frozen=True)
class Preview:
    corrected: State  # before the assistant has moved
    events: list[e.Event]
    next: Action | None  # after a lookup, what follows depends on its answer
    unconfirmed: list[Request]  # requests, as they are now, whose confirmation would lapse
    unapproved: list[Request]


def preview(situation: Situation, correction: Correction) -> Preview | Refusal:
    events = correct(situation, correction, evidence_id(situation.input, 1))
    if isinstance(events, Refusal):
        return events
    corrected = situation.after(events)
    ruling = decide(corrected)
    following = [*events, *ruling.events]

    def lapsing(kind: type[e.LapseConfirmation | e.EndApproval]) -> list[Request]:
        scopes = {event.scope for event in following if isinstance(event, kind)}
        return [request for request in situation.state.requests if request.scope in scopes]

    return Preview(
        corrected.state, events, ruling.action, lapsing(e.LapseConfirmation), lapsing(e.EndApproval)
    )
