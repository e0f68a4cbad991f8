"""A customer's message split into clauses, words and values, with the conversation around it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple

from turns.core.contracts.base import Span, Value
from turns.core.contracts.extraction import SignalKind
from turns.core.contracts.state import Request, State
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.vocabulary import vocabulary_of
from turns.core.playbook.model import Playbook
from turns.core.values.address import find_addresses
from turns.core.values.email_text import is_automatic_reply, own_words
from turns.core.values.mentions import Mention, find_mentions
from turns.core.values.negation import (
    denies_statement,
    ends_with_exception,
    ends_with_no,
    finds_fault_with_goods,
    is_negated_after,
    negation_before,
    reports_a_problem,
)
from turns.core.values.scan import TAKEN
from turns.core.values.stems import stem, terms_of
from turns.core.values.text import WORD, blanked, clauses, fold, narrow, overlap
from turns.core.values.utterances import is_question

LOOKAROUND = 60  # how far any rule looks to one side, which keeps reading linear


class Word(NamedTuple):
    start: int
    end: int
    text: str  # with a typo corrected, and no apostrophe
    stem: str


class ParsedMessage:
    def __init__(self, text: str, state: State, playbook: Playbook, today: date) -> None:
        text = " " * len(text) if is_automatic_reply(text) else own_words(text)
        self.text, self.state, self.playbook, self.today = text, state, playbook, today
        self.vocabulary = vocabulary_of(playbook)
        self.narrow = narrow(text)
        self.folded = fold(text)
        self.clauses = clauses(text) or [(0, len(text))]
        self._clause_starts = [start for start, _ in self.clauses]
        self._questions: dict[Span, bool] = {}

    @cached_property
    def mentions(self) -> list[Mention]:
        return find_mentions(self.text, self.playbook.language, self.today, self.playbook.region)

    @cached_property
    def words(self) -> list[Word]:
        """Every Latin word, and each Chinese term of the playbook, in order."""
        words = []
        for match in WORD.finditer(self.folded):
            word = self.vocabulary.speller.correct(
                "will" if match[0] == "i'll" else match[0].replace("'", "")
            )
            words.append(Word(*match.span(), word, stem(word)))
        if not self.folded.isascii():
            for term in self.vocabulary.han_terms:
                if term in self.folded:
                    words += (Word(*at.span(), term, term) for at in re.finditer(term, self.folded))
        return sorted(words)

    @cached_property
    def without_contacts(self) -> str:
        """The folded message, with TAKEN in place of e-mail and postal addresses."""
        spans = [each.span for each in self.mentions if each.kind == "email"]
        spans += [span for span, _ in find_addresses(self.narrow)] if self.slots_of_type("address") else []
        return blanked(self.folded, *spans, fill=TAKEN)

    def words_in(self, span: Span) -> list[Word]:
        return self.words[bisect_left(self.words, (span[0],)) : bisect_left(self.words, (span[1],))]

    def asked(self, kind: str) -> bool:
        return self.state.asked is not None and self.state.asked.kind == kind

    @property
    def awaits_consent(self) -> bool:
        return self.asked("confirm") or self.asked("permission")

    @cached_property
    def asked_slot(self) -> str | None:
        subject = self.state.asked.subject if self.state.asked and self.asked("slot") else None
        return subject if subject in self.playbook.slots else None

    @cached_property
    def current_request(self) -> Request | None:
        request = self.state.current_request
        return request if request and request.task in self.playbook.tasks else None

    def known(self, slot: str) -> Value:
        """The slot's value so far, for the current request."""
        held = (
            self.current_request.slots.get(slot) if self.current_request else None
        ) or self.state.slots.get(slot)
        return held.value if held else None

    def slots_of_type(self, *types: str) -> list[str]:
        return [name for name, slot in self.playbook.slots.items() if slot.type in types]

    def clause(self, position: int) -> Span:
        return self.clauses[max(0, bisect_right(self._clause_starts, position) - 1)]

    def before(self, position: int) -> str:
        """The folded words that lead up to a position in its clause."""
        return self.folded[max(self.clause(position)[0], position - LOOKAROUND) : position]

    def after(self, position: int) -> str:
        return self.folded[position : min(self.clause(position - 1)[1], position + LOOKAROUND)]

    def in_question(self, position: int) -> bool:
        clause = self.clause(position)
        if clause not in self._questions:
            self._questions[clause] = is_question(self.folded[slice(*clause)])
        return self._questions[clause]

    def is_negated(self, span: Span, findings: Sequence[SpanFinding] = (), *, by_no: bool = False) -> bool:
        """Whether the words around the span negate it. Set `by_no` for a noun, as in "no booking".

        A negation inside a value of `findings` belongs to that value, as in the reason "I don't need it".
        """
        before = self.before(span[0])
        if by_no and ends_with_no(before):
            return True
        is_a_problem = reports_a_problem(before) or finds_fault_with_goods(self.after(span[1]))
        if is_a_problem and any(m.kind == "id" and overlap(m.span, span) for m in self.mentions):
            return False
        if (negation := negation_before(before)) and self._are_playbook_words(negation[1]):
            at = span[0] - len(before) + negation[0]
            if not any(each.span[0] <= at < each.span[1] for each in findings[-8:] if each.value):
                return True
        return is_negated_after(self.after(span[1]))

    def may_be_excepted(self, span: Span) -> bool:
        """ "Apart from B123, cancel my orders" may leave B123 out or add it, so it needs a question."""
        return ends_with_exception(self.folded[max(0, span[0] - LOOKAROUND) : span[0]])

    def is_denied(self, span: Span) -> bool:
        """Whether the statement that holds the span is denied or only supposed: "I never said it was…"."""
        return denies_statement(self.before(span[0])) or self.is_negated(span)

    def is_covered(self, start: SpanFinding, findings: Sequence[SpanFinding]) -> bool:
        """Whether another request in the message already does this one, given one thing to act on."""
        ids = self.slots_of_type("id")
        things = {str(f.value) for f in findings if f.kind is SignalKind.INFORM and f.subject in ids}
        return len(things) <= 1 and any(
            self.vocabulary.is_part_of(start.subject or "", other.subject or "")
            and not self._stands_alone(start, other, findings)
            for other in findings
            if other.kind is SignalKind.START
        )

    def _stands_alone(self, start: SpanFinding, other: SpanFinding, findings: Sequence[SpanFinding]) -> bool:
        """Whether it has an amount of its own, and comes first or names its record itself.

        "Refund $10 and cancel B123" is two requests. "Cancel B123 and refund my $40" is one.
        """
        is_first, slots = start.span < other.span, self.playbook.task_slots
        end = other.span[0] if is_first else len(self.folded)
        # Compare text, because grounding places a repeated quote at its first occurrence.
        words = self.folded[start.span[0] : end]
        given = {
            f.subject
            for f in findings
            if f.kind is SignalKind.INFORM and self.folded[slice(*f.span)] in words
        }
        own = {*slots[start.subject or ""]} - {*slots[other.subject or ""]}
        has_amount = not (given & own).isdisjoint(self.slots_of_type("money"))
        return has_amount and (is_first or not given.isdisjoint(self.slots_of_type("id")))

    def _are_playbook_words(self, nouns: str) -> bool:
        """A negation reaches across these, as in "don't move booking B123"."""
        vocabulary = self.vocabulary
        known = (*(words.terms for words in vocabulary.slots.values()), *vocabulary.task_terms.values())
        return all(any(term in terms for terms in known) for term in terms_of(nouns))
