"""Signals in a customer's message: those that a reader proposes, and those that grounding accepts."""

from enum import StrEnum
from typing import Literal

from turns.core.contracts.base import Record, Value
from turns.core.contracts.evidence import Words
from turns.core.contracts.model_calls import ModelCall
from turns.core.reasons.field import ReasonText


class SignalKind(StrEnum):
    """What a customer can mean. The comment says what `subject` names, where there is one."""

    INFORM = "inform"  # slot; the only kind for which a reader gives a value
    DECLINE = "decline"  # slot: will not, or cannot, give it
    SHORTHAND = "shorthand"  # slot: one of its shorthand phrases, such as "all of it"
    DESCRIBE = "describe"  # pick slot, or None for any: words to match against its options
    GRANT = "grant"  # permission
    REFUSE = "refuse"  # permission
    START = "start"  # task: asks for it, or comes back to it
    WITHDRAW = "withdraw"  # task, or None for the current one: "never mind"
    AMEND = "amend"  # this message replaces what was said before: "sorry, I meant"
    ANOTHER = "another"  # the task named is one more, not the open one: "another order"
    AFFIRM = "affirm"  # an unconditional yes
    DENY = "deny"
    QUESTION = "question"  # the playbook's answer
    ARTICLE = "article"  # its id; only ever a choice, whose value is the question
    PROGRESS = "progress"  # "any news?"
    PERSON = "person"
    UNSUPPORTED = "unsupported"  # a request that the playbook has no task for
    GREET = "greet"
    THANK = "thank"  # thanks or goodbye


class Doubt(StrEnum):
    AMBIGUOUS = "ambiguous"  # more than one reading
    VAGUE = "vague"  # "soon", "about 200"
    CONDITIONAL = "conditional"  # a yes with a but, an if or a maybe
    INVALID = "invalid"  # meant for the slot, but not of its type
    OUT_OF_RANGE = "out_of_range"


class QuoteCandidate(Record):
    id: str
    text: str


class EventCandidate(Record):
    kind: SignalKind
    quote: str  # the id of a QuoteCandidate
    subject: str | None = None
    value: Value = None
    confidence: float | None = None  # recorded, and never read


class Unresolved(Record):
    doubt: Doubt
    subject: str | None = None  # a slot, or None for the message or its yes
    quote: str = ""


class TopicScore(Record):
    """How well a task or an answer fits the message, from 0 to 1."""

    kind: Literal["task", "answer"]
    name: str
    score: float


class Classification(Record):
    """What the classifiers made of a message."""

    version: str  # a digest of the playbook's examples, the shipped weights and the encoder
    encoder: str | None  # None if n-grams worked alone
    threshold: float  # the score at which a topic is acted on
    topics: tuple[TopicScore, ...]  # the best three
    acts: dict[str, float]  # the best score of each label that a shipped classifier gave


class Extraction(Record):
    quotes: tuple[QuoteCandidate, ...] = ()
    events: tuple[EventCandidate, ...] = ()
    unresolved: tuple[Unresolved, ...] = ()
    candidates: tuple[TopicScore, ...] = ()  # best first; empty unless the reader wants to ask which is meant
    method: str = "rules"
    calls: tuple[ModelCall, ...] = ()
    fallback: ReasonText | None = None  # why a model was wanted and not used
    classification: Classification | None = None

    @property
    def is_by_default_reader(self) -> bool:
        """Release 0.1.0 called it "rules"."""
        return self.method in ("classifier", "rules")


class Signal(Record):
    """An event candidate that passed grounding. Its value is canonical."""

    kind: SignalKind
    evidence: str
    subject: str | None = None
    value: Value = None


class Rejection(Record):
    candidate: EventCandidate
    reason: str  # a code, such as QUOTE_NOT_FOUND
    why: ReasonText


class Understanding(Record):
    evidence: tuple[Words, ...] = ()
    signals: tuple[Signal, ...] = ()  # in the order of the message
    rejections: tuple[Rejection, ...] = ()
    candidates: tuple[TopicScore, ...] = ()  # at most three, all on offer in the playbook
    unresolved: tuple[Unresolved, ...] = ()
