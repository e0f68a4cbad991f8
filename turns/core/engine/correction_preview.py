"""What a correction would lead to. Like the rest of the engine, it writes nothing and calls nothing."""

from dataclasses import dataclass

from turns.core.contracts import events as e
from turns.core.contracts.actions import Action
from turns.core.contracts.evidence import evidence_id
from turns.core.contracts.inputs import Correction, Refusal
from turns.core.contracts.state import Request, State
from turns.core.engine.context import TurnContext
from turns.core.engine.corrections import correct
from turns.core.engine.decide import decide


@dataclass(frozen=True)
class Preview:
    corrected: State  # before the assistant has moved
    events: list[e.Event]
    next: Action | None  # after a lookup, what follows depends on its answer
    unconfirmed: list[Request]  # requests, as they are now, whose confirmation would lapse
    unapproved: list[Request]


def preview(context: TurnContext, correction: Correction) -> Preview | Refusal:
    events = correct(context, correction, evidence_id(context.input, 1))
    if isinstance(events, Refusal):
        return events
    corrected = context.after(events)
    ruling = decide(corrected)
    following = [*events, *ruling.events]

    def lapsing(kind: type[e.LapseConfirmation | e.EndApproval]) -> list[Request]:
        scopes = {event.scope for event in following if isinstance(event, kind)}
        return [request for request in context.state.requests if request.scope in scopes]

    return Preview(
        corrected.state, events, ruling.action, lapsing(e.LapseConfirmation), lapsing(e.EndApproval)
    )
