"""One message in its context, and what the readers have found in it so far."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from turns.contracts.base import Span, Value
from turns.contracts.extraction import Doubt, SignalKind
from turns.contracts.state import Request, State
from turns.language.mentions import Mention, find_mentions
from turns.language.text import clauses, fold, narrow
from turns.playbook.grammar import Playbook
from turns.understanding.vocabulary import pattern, vocabulary_of
from turns.understanding.words import stem

TAKEN = "\ufffc"  # stands in for each character that has been read
REACH = 60  # how far any rule looks to one side, which keeps reading linear

_WORD = re.compile(r"[a-z0-9\u00df-\u024f]+(?:'[a-z]+)?")
_OPENERS = r"(?:(?:and|but|so|also|ok|okay|hi|hey|hello|yes|no|well|btw|oh|wait|then|first|by the way) ){0,4}"
_QUESTION = pattern(
    rf"^{_OPENERS}(?:(?:what|when|where|why|how|who|which)(?:'?s)?\b"
    r"|(?:is|are|was|were|does|did|has|will|can|could|would|should|may) (?:i|you|u|we|it|my|the|there|that"
    r"|this)\b"
    r"|(?:do|have) (?:i|you|u|we)\b)"
    r"|\?|[吗呢][^\u4e00-\u9fff]*$|什么(?![的都也])|怎[么样]|多少|多久|哪[里个些儿家]|为啥|是否"
    r"|([\u4e00-\u9fff])[不没]\1"
)


@dataclass(frozen=True, slots=True)
class Finding:
    kind: SignalKind | Doubt
    span: Span
    subject: str | None = None
    value: Value = None


class Word(NamedTuple):
    start: int
    end: int
    text: str  # with a slip corrected, and no apostrophe
    stem: str


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def inside(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


class Message:
    def __init__(self, text: str, state: State, playbook: Playbook, today: date) -> None:
        self.text, self.state, self.playbook, self.today = text, state, playbook, today
        self.vocabulary = vocabulary_of(playbook)
        self.narrow = narrow(text)
        self.folded = fold(text)
        self.rest = self.folded  # blanked where something has been read
        self.clauses = clauses(text) or [(0, len(text))]
        self.findings: list[Finding] = []
        self.taken_back: list[Finding] = []  # values that the message negates
        self.covered: list[Finding] = []  # requests that another one in the message fulfils
        self._clause_starts = [start for start, _ in self.clauses]
        self._questions: dict[Span, bool] = {}

    @cached_property
    def mentions(self) -> list[Mention]:
        return find_mentions(self.text, self.playbook.language, self.today, self.playbook.region)

    @cached_property
    def words(self) -> list[Word]:
        """Every Latin word, and each Chinese term of the playbook, in order."""
        words = []
        for match in _WORD.finditer(self.folded):
            word = self.vocabulary.speller.correct(
                "will" if match[0] == "i'll" else match[0].replace("'", "")
            )
            words.append(Word(*match.span(), word, stem(word)))
        if not self.folded.isascii():
            for term in self.vocabulary.han_terms:
                if term in self.folded:
                    words += (Word(*at.span(), term, term) for at in re.finditer(term, self.folded))
        return sorted(words)

    def words_in(self, span: Span) -> list[Word]:
        return self.words[bisect_left(self.words, (span[0],)) : bisect_left(self.words, (span[1],))]

    def asked(self, kind: str) -> bool:
        return self.state.asked is not None and self.state.asked.kind == kind

    @cached_property
    def asked_slot(self) -> str | None:
        subject = self.state.asked.subject if self.state.asked and self.asked("slot") else None
        return subject if subject in self.playbook.slots else None

    @cached_property
    def in_hand(self) -> Request | None:
        asked_of = self.state.request(self.state.asked.scope) if self.state.asked else None
        request = asked_of or (self.state.requests[-1] if self.state.requests else None)
        return request if request and request.task in self.playbook.tasks else None

    def known(self, slot: str) -> Value:
        """The slot's value so far, for the request in hand."""
        held = (self.in_hand.slots.get(slot) if self.in_hand else None) or self.state.slots.get(slot)
        return held.value if held else None

    def slots_of_type(self, *types: str) -> list[str]:
        return [name for name, slot in self.playbook.slots.items() if slot.type in types]

    def clause(self, position: int) -> Span:
        return self.clauses[max(0, bisect_right(self._clause_starts, position) - 1)]

    def before(self, position: int) -> str:
        """The folded words that lead up to a position in its clause."""
        return self.folded[max(self.clause(position)[0], position - REACH) : position]

    def after(self, position: int) -> str:
        return self.folded[position : min(self.clause(position - 1)[1], position + REACH)]

    def in_question(self, position: int) -> bool:
        clause = self.clause(position)
        if clause not in self._questions:
            self._questions[clause] = is_question(self.folded[slice(*clause)])
        return self._questions[clause]

    def is_free(self, span: Span) -> bool:
        return TAKEN not in self.rest[slice(*span)]

    def take(self, span: Span) -> None:
        self.rest = self.rest[: span[0]] + TAKEN * (span[1] - span[0]) + self.rest[span[1] :]

    def add(
        self, kind: SignalKind | Doubt, span: Span, subject: str | None = None, value: Value = None
    ) -> None:
        self.findings.append(Finding(kind, span, subject, value))

    def claim(
        self, kind: SignalKind | Doubt, span: Span, subject: str | None = None, value: Value = None
    ) -> None:
        """Add a finding whose words no later reader may use."""
        self.add(kind, span, subject, value)
        self.take(span)

    def found(self, *kinds: SignalKind | Doubt) -> list[Finding]:
        return [finding for finding in self.findings if finding.kind in kinds]

    def speaks_of(self, slot: str) -> bool:
        return any(finding.subject == slot and finding.kind in _ABOUT_A_SLOT for finding in self.findings)

    def drop(self, findings: list[Finding]) -> None:
        dropped = set(map(id, findings))
        self.findings = [finding for finding in self.findings if id(finding) not in dropped]


_ABOUT_A_SLOT = frozenset(
    (SignalKind.INFORM, SignalKind.DECLINE, SignalKind.SHORTHAND, SignalKind.DESCRIBE, *Doubt)
)


def is_question(folded: str) -> bool:
    return bool(_QUESTION.search(folded))
