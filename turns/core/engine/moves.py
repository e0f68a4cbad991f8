from dataclasses import dataclass, field

from turns.core.contracts.actions import Action, GateVerdict
from turns.core.contracts.events import Event
from turns.core.contracts.evidence import Evidence
from turns.core.contracts.inputs import Refusal
from turns.core.contracts.statuses import Phase
from turns.core.engine import state_machine
from turns.core.engine.control import hand_over
from turns.core.engine.plan import Broken, Position


@dataclass
class Move:
    """What the policy does about one request. With no events and no action, the request is at rest."""

    events: list[Event] = field(default_factory=list)
    action: Action | None = None
    verdict: GateVerdict | None = None
    fault: Refusal | None = None


@dataclass
class InputEvents:
    """What an input comes to, before any request moves."""

    events: list[Event] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    refusal: Refusal | None = None


def refuse(code: str, why: str) -> InputEvents:
    return InputEvents(refusal=Refusal(code=code, why=why))


def halt(position: Position, broken: Broken) -> Move:
    """When nothing can safely be decided, the least risky move is to stop and fetch a person."""
    request, context = position.request, position.names.context
    events = [
        *state_machine.lapse(request, broken.reason),
        *state_machine.advance(request, position.index, Phase.STOPPED, broken.reason, broken.status),
    ]
    events += hand_over(context.after(events).state, context.playbook, broken.reason)
    return Move(events, fault=Refusal(code=broken.reason, why=broken.why))
