from dataclasses import dataclass, field

from turns.contracts.actions import Action, GateVerdict
from turns.contracts.events import Event
from turns.contracts.evidence import Evidence
from turns.contracts.inputs import Refusal
from turns.contracts.vocabulary import Phase
from turns.engine import machine
from turns.engine.control import hand_over
from turns.engine.plan import Broken, Position


@dataclass
class Move:
    """What the policy does about one request. With no events and no action, the request is at rest."""

    events: list[Event] = field(default_factory=list)
    action: Action | None = None
    verdict: GateVerdict | None = None
    fault: Refusal | None = None


@dataclass
class Intake:
    """What an input comes to, before any request moves."""

    events: list[Event] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    refusal: Refusal | None = None


def refuse(code: str, why: str) -> Intake:
    return Intake(refusal=Refusal(code=code, why=why))


def halt(position: Position, broken: Broken) -> Move:
    """When nothing can safely be decided, the least risky move is to stop and fetch a person."""
    request, situation = position.request, position.names.situation
    events = [
        *machine.lapse(request, broken.reason),
        *machine.advance(request, position.index, Phase.STOPPED, broken.reason, broken.status),
    ]
    events += hand_over(situation.after(events).state, situation.playbook, broken.reason)
    return Move(events, fault=Refusal(code=broken.reason, why=broken.why))
