"""A message while it is turned into events: the signals still to handle, and the events so far."""

from functools import cached_property

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import Signal, SignalKind, Understanding
from turns.core.contracts.inputs import CustomerMessage, Refusal
from turns.core.contracts.replies import Part
from turns.core.engine.context import TurnContext
from turns.core.engine.descriptions import unread_words
from turns.core.engine.late_replies import doubted_yeses
from turns.core.engine.request_router import RequestRouter
from turns.core.values.email_text import own_words
from turns.core.values.hesitation import is_hesitant
from turns.core.values.reports import Clause, clause_at, clauses_of

MAX_MISSES = 3  # messages in a row without progress, after which a person takes over


class MessageDraft:
    def __init__(self, context: TurnContext, understanding: Understanding, message: CustomerMessage) -> None:
        self.context = context
        self.before = context.state
        self.input = context.input
        self.playbook = context.playbook
        self.signals = understanding.signals
        self.spans = {words.id: words.span for words in understanding.evidence}
        self.unresolved = understanding.unresolved
        self.candidates = understanding.candidates
        self.words = unread_words(context, understanding, own_words(message.text)) if self.candidates else ""
        self.seen = message.seen
        self.doubted_yeses = doubted_yeses(context.state, message)
        self.is_reread = message.kind == "reread"
        self.text = own_words(message.text)
        self.is_hesitant = is_hesitant(self.text)
        self.has_attachments = bool(message.attachments)
        self.router = RequestRouter(context.state, context.playbook)
        self.refusal: Refusal | None = None
        self.from_articles: tuple[Part, ...] = ()

    def find(self, *kinds: SignalKind) -> Signal | None:
        return next((signal for signal in self.signals if signal.kind in kinds), None)

    @cached_property
    def clauses(self) -> list[Clause]:
        return clauses_of(self.text)

    def span_of(self, signal: Signal) -> Span:
        return self.spans.get(signal.evidence, (0, len(self.text)))

    def clause_of(self, signal: Signal) -> Clause:
        return clause_at(self.clauses, self.span_of(signal))
