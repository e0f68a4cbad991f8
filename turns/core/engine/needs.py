"""What a request needs before it can advance. `plan.locate` finds it, and the policy acts on it."""

from dataclasses import dataclass

from turns.core.contracts.base import Value
from turns.core.contracts.generation import GenerationRequest
from turns.core.contracts.replies import Part
from turns.core.contracts.state import ObservationRef, Write
from turns.core.contracts.statuses import StepStatus
from turns.core.engine.identity import NeedsCode
from turns.core.engine.picker import Bookkeeping
from turns.core.picks.resolver import PickRefused
from turns.core.playbook.steps import Change, Condition, Generate, Lookup, Report


@dataclass(frozen=True)
class NeedsValue:
    name: str
    question: Part
    was_declined: bool = False


@dataclass(frozen=True)
class Declined:
    names: tuple[str, ...]


@dataclass(frozen=True)
class NeedsLookup:
    step: Lookup
    arguments: dict[str, Value]
    earlier: ObservationRef | None  # a result for other arguments, or a lookup that got no response


@dataclass(frozen=True)
class NeedsResourceState:
    """A gate reads the earlier writes on the resource of the write ahead."""

    resource: str
    tool: str


@dataclass(frozen=True)
class NeedsOutput:
    step: Generate
    generation_request: GenerationRequest


@dataclass(frozen=True)
class NeedsVouching:
    pass


@dataclass(frozen=True)
class NotFound:
    step: Lookup
    evidence: str


@dataclass(frozen=True)
class Blocked:
    code: str
    condition: Condition


@dataclass(frozen=True)
class NeedsConfirmation:
    basis: str
    question: Part
    write: Write


@dataclass(frozen=True)
class AtWrite:
    step: Change
    write: Write


@dataclass(frozen=True)
class Sent:
    """The write has started, so nothing before it can be revisited."""

    step: Change


@dataclass(frozen=True)
class AtReport:
    step: Report


@dataclass(frozen=True)
class Finished:
    pass


@dataclass(frozen=True)
class StepError:
    """The step cannot be evaluated with this playbook and data."""

    reason: str
    why: str
    status: StepStatus = StepStatus.FAILED


Need = (
    NeedsValue
    | Bookkeeping
    | PickRefused
    | Declined
    | NeedsLookup
    | NeedsResourceState
    | NeedsOutput
    | NeedsVouching
    | NeedsCode
    | NotFound
    | Blocked
    | NeedsConfirmation
    | AtWrite
    | Sent
    | AtReport
    | Finished
    | StepError
)
