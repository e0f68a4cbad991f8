"""What the state holds about an outside agent. Every list is bounded, and so is a turn's cost."""

from turns.core.contracts.base import Record, Value
from turns.core.contracts.evidence import Retrieved
from turns.core.contracts.replies import Fact, Receipt
from turns.core.reasons.field import ReasonText

AGENT_METHOD = "agent"  # of a draft that the agent wrote
AGENT_DRAFT = "AGENT_DRAFT"  # the reason of its parts
CALL_REPLACED = "CALL_REPLACED"  # why a call's request closed


class CallReason(Record):
    code: str
    text: ReasonText


class ProposedCall(Record):
    """The agent's call that a request carries out."""

    id: str
    tool: str
    arguments: dict[str, Value]
    basis: str  # a digest of the tool and the canonical arguments
    evidence: str
    is_write: bool
    step: int  # the step that makes the call
    last: int  # the last step that runs
    computed: tuple[str, ...] = ()  # given arguments that must equal what the playbook works out
    reasons: tuple[CallReason, ...] = ()  # why it was stopped
    failed: bool = False  # a tool stopped it, not a rule


class CallRef(Record):
    basis: str
    scope: str


class LookupRef(Record):
    basis: str
    evidence: str


class DoneWrite(Record):
    scope: str
    basis: str | None  # None if staff started it
    receipt: Receipt
    facts: tuple[Fact, ...]


class AgentState(Record):
    lookups: tuple[LookupRef, ...] = ()  # only those whose result the agent was given
    writes: tuple[DoneWrite, ...] = ()
    facts: tuple[Fact, ...] = ()  # from Warrant's refusals and reports
    passages: tuple[Retrieved, ...] = ()  # from its searches of the help articles
    ended: tuple[CallRef, ...] = ()  # writes for which the same call again gets the outcome
    drafts: tuple[int, ...] = ()  # the inputs of the last drafts that were sent
    worked_out: tuple[Fact, ...] = ()  # values in them that the validator worked out from other facts
    vetoes: int = 0  # in a row


def call_id(input_number: int) -> str:
    return f"call_{input_number}"
