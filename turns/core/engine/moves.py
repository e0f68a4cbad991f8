"""What an input or the policy gives the engine to apply."""

from dataclasses import dataclass, field

from turns.core.contracts.actions import Action, GateVerdict
from turns.core.contracts.events import Event
from turns.core.contracts.evidence import Evidence
from turns.core.contracts.inputs import Refusal
from turns.core.contracts.statuses import Phase
from turns.core.engine import state_machine
from turns.core.engine.control import hand_over
from turns.core.engine.needs import StepError
from turns.core.engine.steps.position import Position


@dataclass
class Move:
    """The policy's decision for one request. With no events and no action, the request is waiting."""

    events: list[Event] = field(default_factory=list)
    action: Action | None = None
    verdict: GateVerdict | None = None
    fault: Refusal | None = None


@dataclass
class InputEvents:
    """The events and evidence that an input produces, before the policy runs."""

    events: list[Event] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    refusal: Refusal | None = None


def refuse(code: str, why: str) -> InputEvents:
    return InputEvents(refusal=Refusal(code=code, why=why))


def halt(position: Position, error: StepError) -> Move:
    """Stop the request and hand over to staff, because nothing can be decided safely."""
    request, context = position.request, position.names.context
    events = [
        *state_machine.revoke_consent(request, error.reason),
        *state_machine.advance(request, position.index, Phase.STOPPED, error.reason, error.status),
    ]
    events += hand_over(context.after(events).state, context.playbook, error.reason)
    return Move(events, fault=Refusal(code=error.reason, why=error.why))
