"""The working state of the rules while they read one message."""

import re
from bisect import bisect_right
from datetime import date
from functools import cached_property
from itertools import islice, pairwise

from turns.core.contracts.base import Span, Value
from turns.core.contracts.encoder import Encoder
from turns.core.contracts.extraction import Doubt, SignalKind, TopicScore
from turns.core.contracts.state import State
from turns.core.parsing.example_matches import matches
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.message import ParsedMessage, Word
from turns.core.parsing.slot_values import id_spans, is_loose
from turns.core.playbook.model import Playbook
from turns.core.readers.learned.ngrams import tokens
from turns.core.readers.learned.shipped import Act, Stance, act_of
from turns.core.readers.learned.topics import Topic, TopicClassifier, classifier_of
from turns.core.values.lazy_pattern import LazyPattern
from turns.core.values.negation import words_that_keep
from turns.core.values.scan import TAKEN, pattern
from turns.core.values.stems import terms_of
from turns.core.values.text import HAN, blanked, fold, inside
from turns.core.values.utterances import FILLER, is_question
from turns.core.values.withdrawal_words import FORGETS

_ABOUT_A_SLOT = frozenset(
    (SignalKind.INFORM, SignalKind.DECLINE, SignalKind.SHORTHAND, SignalKind.DESCRIBE, *Doubt)
)
_PART_BREAK = pattern(rf" (?=(?:and|so|because|then) )|(?<=[{HAN}]) (?=[{HAN}])")
_STATEMENT_BREAK = pattern(
    r"\b(?!(?:can|could|may|do|did|am|should|would|will|have|if|what|how|why|that|and|so|but|think|all|forget)\b)"
    r"[a-z']+ (?=i\b)|(?<![a-z'] )\b(?:yes|yeah|yep|yup|sure|ok|okay) (?=[a-z])"
    r"|(?:\d|\bit) (?=no wait|wait\b|actually|never ?mind|scratch that)"
)
_VALUE = pattern(rf"{TAKEN}+|[#$]?[a-z]*\d[\w.,-]*")
_ASKS = pattern(r"\b(?:want|need|(?:'d|would) like|please|now|can you|help me)\b|想|要|帮我|请")
_MAX_SCORED_LENGTH = 400
_MAX_SCORED_TEXTS = 12
_MAX_NAMES = 20


def _split(text: str, spans: list[Span], breaks: LazyPattern) -> list[Span]:
    """Cut at the last character of each match."""
    cuts = (
        [start - 1, *(m.end() - 1 for m in breaks.finditer(text, start, end)), end] for start, end in spans
    )
    return [(start + 1, end) for edges in cuts for start, end in pairwise(edges)]


class MessageScan(ParsedMessage):
    """Each rule adds findings and blanks the words that it used, so that later rules skip them."""

    def __init__(
        self, text: str, state: State, playbook: Playbook, today: date, encoder: Encoder | None = None
    ) -> None:
        super().__init__(text, state, playbook, today)
        self.encoder = encoder
        self.rest = self.folded  # blanked where something has been read
        self.findings: list[SpanFinding] = []
        self.negated_values: list[SpanFinding] = []  # values that the message negates
        self.covered: list[SpanFinding] = []  # requests that another one in the message fulfils
        self.agreed: list[Span] = []  # the words that belong to a plain yes
        self.mentioned: list[tuple[Span, Stance, str]] = []  # tasks named and not asked for
        self.unsupported: list[Span] = []  # requests that only sound like a task
        self.candidates: list[TopicScore] = []
        self.labels: dict[str, float] = {}  # the shipped classifiers' best scores, for the trace
        self.scored: dict[str, dict[Topic, float]] = {}  # by text
        self.scores_left = _MAX_SCORED_TEXTS

    @cached_property
    def classifier(self) -> TopicClassifier:
        return classifier_of(self.playbook, self.encoder)

    @cached_property
    def parts(self) -> list[Span]:
        return _split(self.folded, self.clauses, _PART_BREAK)

    @cached_property
    def acts(self) -> list[tuple[Span, Act]]:
        """What each statement does."""
        found = []
        for span in _split(self.folded, self.parts, _STATEMENT_BREAK):
            if tokens(said := self.masked(span)):
                act, score = act_of(said)
                self.note(act, score)
                is_about_a_value = act is Act.STOP and any(
                    inside(each, span) for each in (*self.forgotten_names, *self.keep_phrases)
                )
                found.append((span, Act.OTHER if is_about_a_value else act))
        return found

    @cached_property
    def forgotten_names(self) -> list[Span]:
        """ "Forget the booking number" gives up a value, where "forget the booking" gives up the request."""
        vocabulary, request = self.vocabulary, self.current_request
        own = vocabulary.id_nouns.union(vocabulary.task_terms[request.task] if request else ())
        return [
            name.span()
            for slot in self.slots_of_type("id", "email", "phone", "name")
            for name in islice(vocabulary.slots[slot].name.finditer(self.folded), _MAX_NAMES)
            if FORGETS.search(self.before(name.start()))
            and not {*terms_of(name[0])} <= own
            and not FILLER.sub("", self.folded[name.end() : self.part(name.start())[1]])
        ]

    @cached_property
    def keep_phrases(self) -> list[Span]:
        """The end of "cancel B123 and keep B124", which asks for nothing unless B124 has an open request."""
        slots = (self.playbook.slots[name] for name in self.slots_of_type("id"))
        ids = {
            span for slot in slots if not is_loose(slot) for span in islice(id_spans(self, slot), _MAX_NAMES)
        }
        held = [fold(str(slot.value)) for request in self.state.requests for slot in request.slots.values()]
        written = [self.folded[slice(*span)] for span in ids]
        new = [span for span in ids if not any(each.endswith(self.folded[slice(*span)]) for each in held)]
        once = (span for span in new if written.count(self.folded[slice(*span)]) == 1)
        found = [words for span in once if (words := words_that_keep(self.folded, span))]
        is_another_named = any(not any(inside(span, words) for words in found) for span in new)
        return found if is_another_named else []

    def part(self, position: int) -> Span:
        return self.parts[max(0, bisect_right(self.parts, (position, len(self.text))) - 1)]

    def says(self, act: Act) -> Span | None:
        return next((span for span, each in self.acts if each is act), None)

    def says_only(self, *acts: Act) -> bool:
        return all(act in acts for _, act in self.acts)

    def note(self, label: str, score: float) -> None:
        self.labels[str(label)] = max(score, self.labels.get(label, 0))

    def masked(self, span: Span) -> str:
        """The words as the shipped classifiers were fitted on them, with 0 for a value."""
        return _VALUE.sub(" 0 ", self.without_contacts[slice(*span)])

    def topic_text(self, spans: list[Span]) -> str:
        """The words with typos corrected, an id's noun in its place, and no values that name no topic."""
        words = self.without_contacts
        for each in self.found(SignalKind.INFORM, SignalKind.GREET)[:40]:
            slot = self.playbook.slots.get(each.subject or "")
            if slot is None or slot.type in ("id", "name", "phone", "choice", "text", "address"):
                nouns = self.vocabulary.slots[each.subject or ""].id_noun if slot else ()
                noun = "address" if slot and slot.type == "address" else " ".join(nouns)
                size = each.span[1] - each.span[0]
                words = words[: each.span[0]] + noun.ljust(size)[:size] + words[each.span[1] :]
        said = " ".join(words[slice(*span)] for span in spans)[:_MAX_SCORED_LENGTH].replace(TAKEN, " ")
        return re.sub("[a-z]+", lambda word: self.vocabulary.speller.correct(word[0]), " ".join(said.split()))

    def topic_scores(self, text: str) -> dict[Topic, float]:
        """Empty if the words hold nothing to go by, or the message has used up its scoring."""
        has_content = not {*terms_of(text)} <= self.vocabulary.id_nouns or is_question(text)
        if text not in self.scored and has_content and self.scores_left:
            self.scores_left -= 1
            self.scored[text] = self.classifier.scores(text)
        return self.scored.get(text, {})

    def names_a_topic(self, span: Span) -> bool:
        return any(matches(self.words_in(span), (*self.vocabulary.tasks, *self.vocabulary.answers)))

    def asks_for_something(self, span: Span) -> bool:
        return self.in_question(span[0]) or bool(_ASKS.search(self.folded, *span))

    def has_unread_words(self, span: Span) -> bool:
        return any(map(str.isalpha, self.rest[slice(*span)]))

    def free_words(self, span: Span) -> list[Word]:
        return [word for word in self.words_in(span) if self.is_free(word[:2])]

    def is_free(self, span: Span) -> bool:
        return TAKEN not in self.rest[slice(*span)]

    def take(self, span: Span) -> None:
        self.rest = blanked(self.rest, span, fill=TAKEN)

    def add(
        self, kind: SignalKind | Doubt, span: Span, subject: str | None = None, value: Value = None
    ) -> None:
        self.findings.append(SpanFinding(kind, span, subject, value))

    def claim(
        self, kind: SignalKind | Doubt, span: Span, subject: str | None = None, value: Value = None
    ) -> None:
        """Add a finding whose words no later rule may use."""
        self.add(kind, span, subject, value)
        self.take(span)

    def found(self, *kinds: SignalKind | Doubt) -> list[SpanFinding]:
        return [finding for finding in self.findings if finding.kind in kinds]

    def has_finding_for(self, slot: str) -> bool:
        return any(finding.subject == slot and finding.kind in _ABOUT_A_SLOT for finding in self.findings)

    def drop(self, findings: list[SpanFinding]) -> None:
        dropped = set(map(id, findings))
        self.findings = [finding for finding in self.findings if id(finding) not in dropped]

    def negates(self, span: Span, *, by_no: bool = False) -> bool:
        return self.is_negated(span, self.findings, by_no=by_no)
