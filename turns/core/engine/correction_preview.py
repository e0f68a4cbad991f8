"""Preview the effects of a correction, without storing anything or calling a tool."""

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
    corrected: State  # before the next engine pass
    events: list[e.Event]
    next: Action | None  # after a lookup, what follows depends on its answer
    unconfirmed: list[Request]  # current requests whose confirmation would be cancelled
    unapproved: list[Request]


def preview(context: TurnContext, correction: Correction) -> Preview | Refusal:
    events = correct(context, correction, evidence_id(context.input, 1))
    if isinstance(events, Refusal):
        return events
    corrected = context.after(events)
    result = decide(corrected)
    following = [*events, *result.events]

    def cancelled_by(kind: type[e.CancelConfirmation | e.EndApproval]) -> list[Request]:
        scopes = {event.scope for event in following if isinstance(event, kind)}
        return [request for request in context.state.requests if request.scope in scopes]

    return Preview(
        corrected.state,
        events,
        result.action,
        cancelled_by(e.CancelConfirmation),
        cancelled_by(e.EndApproval),
    )
