"""The parts of a reply, the facts behind them, and their rendered text."""

from enum import StrEnum

from turns.core.contracts.articles import ArticleSource
from turns.core.contracts.base import Language, Record, Span, Value
from turns.core.contracts.choices import Choice
from turns.core.contracts.model_calls import ModelCall
from turns.core.reasons.field import ReasonText


class Purpose(StrEnum):
    """What one part of a reply is for, which decides what it may say."""

    ASK = "ask"  # one question, for a slot or a permission
    CONFIRM = "confirm"  # a summary of a write, and a request for a yes
    OFFER = "offer"  # what the assistant can do, or "anything else?"
    ACKNOWLEDGE = "acknowledge"  # a greeting, an apology, or "understood": nothing was done outside
    ANSWER = "answer"  # the playbook's fixed answer to a common question, or an article's
    REPORT = "report"  # what a lookup found
    REFUSAL = "refusal"  # a gate blocked, or a lookup found nothing
    AWAITING_APPROVAL = "awaiting_approval"  # a person will decide; nothing has been done
    IN_PROGRESS = "in_progress"  # a write is waiting, in flight, or has an unknown outcome
    SUCCESS = "success"  # a write has a receipt
    NOT_DONE = "not_done"  # a write failed, or its approval was rejected or expired
    HAND_OVER = "hand_over"  # a person takes the conversation


class WordingMode(StrEnum):
    FIXED = "fixed"  # the first phrasing
    CHOSEN = "chosen"  # a model picks a phrasing and a courtesy
    FREE = "free"  # a model writes


class FactSource(StrEnum):
    COMMITTED_STATE = "committed_state"
    CANDIDATE_STATE = "candidate_state"
    EVIDENCE = "evidence"
    OBSERVATION = "observation"
    PLAYBOOK = "playbook"
    ARTICLE = "article"  # what holds in general, so it supports no claim that something was done
    GENERATED = "generated"  # a model's text: it is validated, and supports no claim


class Fact(Record):
    key: str
    value: Value
    display: str  # the value as the customer reads it: "$1,200.00"
    source: FactSource
    evidence: tuple[str, ...] = ()


class Receipt(Record):
    """A SUCCESS observation of one write, and what allowed that write."""

    actions: tuple[str, ...]  # the tool's name, then whatever else the playbook says that it does
    evidence: str
    confirmation: str
    approval: str | None = None
    votes: tuple[str, ...] = ()


class Part(Record):
    """One thing to say, with every fact that may appear in it."""

    purpose: Purpose
    reason: str
    phrasings: tuple[str, ...]  # approved templates with {placeholders}; the first is the fixed one
    mode: WordingMode = WordingMode.FIXED
    scope: str | None = None
    facts: tuple[Fact, ...] = ()
    subject: str | None = None  # the slot or permission that an ASK is for
    receipt: Receipt | None = None
    gates: tuple[str, ...] = ()  # conditions that the request had passed
    evidence: tuple[str, ...] = ()  # the reason for saying this, beyond the facts' own evidence
    choices: tuple[Choice, ...] = ()  # the answers offered, if this is the reply's question
    sources: tuple[ArticleSource, ...] = ()  # the articles that it quotes


class Quotation(Record):
    """Where code inserted a fact into a template. That text is data, never a claim."""

    span: Span
    fact: str


class Passage(Record):
    """The rendered text of one part."""

    text: str
    quotations: tuple[Quotation, ...] = ()


class Voice(Record):
    """The language and tone of replies. It holds no facts."""

    language: Language
    tone: str = ""
    courtesies: tuple[str, ...] = ()


class Draft(Record):
    """One passage for each part of a reply, in order."""

    passages: tuple[Passage, ...]
    method: str = "template"
    calls: tuple[ModelCall, ...] = ()
    fallback: ReasonText | None = None  # why a model was wanted and not used
