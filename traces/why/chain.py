"""The chain of evidence for one sentence. The page and the API both use these objects."""

from datetime import datetime
from typing import Literal

from traces.highlights import HighlightedText
from turns.core.contracts.actions import GateVerdict
from turns.core.contracts.base import Record, Span
from turns.core.contracts.events import Event
from turns.core.contracts.evidence import Observation
from turns.core.contracts.replies import Fact, Part
from turns.core.contracts.state import Approval
from turns.core.contracts.validation import Check
from turns.core.reasons.field import ReasonText

# In display order, from the outcome back to its causes.
SourceKind = Literal[
    "break",
    "receipt",
    "call",
    "approval",
    "decision",
    "confirmation",
    "correction",
    "entry",
    "agent",
    "identity",
    "words",
    "article",
    "lookup",
    "generated",
    "control",
    "state",
    "playbook",
]


class ConfirmedSummary(Record):
    """The assistant's message that a confirmation answered."""

    message: str
    sentence: int
    text: str
    at: datetime


class Source(Record):
    kind: SourceKind
    says: str
    anchor: str = ""
    evidence: tuple[str, ...] = ()
    turn: str | None = None
    version: int | None = None
    at: datetime | None = None
    by: str | None = None
    grounds: str = ""  # what that person gave as their reason
    words: HighlightedText | None = None
    summary: ConfirmedSummary | None = None
    observation: Observation | None = None
    key: str | None = None
    approval: Approval | None = None
    votes: tuple["Source", ...] = ()


class SourceLink(Record):
    """A link from a claim to one of the chain's sources."""

    kind: SourceKind
    anchor: str
    quote: str = ""


class ExplainedClaim(Record):
    """A claim or a value in the sentence, and what backs it."""

    quote: str
    span: Span  # in the sentence
    check: Check
    fact: Fact | None = None
    rests_on: tuple[SourceLink, ...] = ()


class UncheckedText(Record):
    what: ReasonText
    quote: str = ""


class LaterCorrection(Record):
    fact: str
    says: str
    version: int


class PlannedAction(Record):
    type: str
    says: str
    base_version: int
    part: Part
    gates: tuple[GateVerdict, ...]
    approved: bool  # whether an approval that the gates called for had been given


class Chain(Record):
    index: int
    text: str
    span: Span
    answer: str
    unbroken: bool
    claims: tuple[ExplainedClaim, ...] = ()
    sources: tuple[Source, ...] = ()
    action: PlannedAction | None = None
    state_version: int | None = None
    events: tuple[Event, ...] = ()
    checked: tuple[Check, ...] = ()
    unchecked: tuple[UncheckedText, ...] = ()
    vetoed_drafts: int = 0
    corrected_since: tuple[LaterCorrection, ...] = ()
    warrant: str = ""
    playbook: str = ""


class Explanation(Record):
    id: str
    conversation: str
    turn: str
    role: str
    text: str
    sentences: tuple[Chain, ...]
