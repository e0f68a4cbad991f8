"""Split a passage into clauses, and find which part of each is asserted."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from turns.core.contracts.base import Language, Span
from turns.core.validation.grammar import GRAMMARS, OPAQUE, Grammar, language_of
from turns.core.validation.status_labels import as_statement
from turns.core.values.text import HAN, fold, sentences

# Split more finely than punctuation, so that a denial or a question cannot hide a claim joined to it.
_SUBJECT = r"(?:i|we|you|your|it|they|there|everything|nothing|no|a colleague|someone)\b"
_PREDICATE = r"(?:have|has|am|will|would|can|is|was|do|shall|\w{3,}ed (?:it|the|your|you|a)|sent)\b"
_CLAUSE_BREAK = re.compile(
    r"(?<!\d)[,:]|[,:](?!\d)|[;()\n|。!?…~]|\.{2,}|[—–]+(?!\d)| -+ |(?<=[a-z]{3})\.(?=[a-z]{2,} )"
    rf"|(?<=[{HAN}]) +(?=[{HAN}])"
    r"| (?=(?:but|however|although|though|because|whereas|which means)\b)"
    rf"| (?=(?:and|so|since|then) (?:{_SUBJECT}|{_PREDICATE}|(?:the (?:\S+ ){{1,3}}|\w+ )(?:is|has|was"
    r"|will|are)\b))"
    r"|(?<=ed|dy|et|ne|de|ul|te) (?=(?:they|it|there) (?:do|does|is|are|have|has)(?: not?|n'?t)\b)"
    r"| (?=as (?:i|we|it|your)\b)(?<!soon )(?<!long )"
    r"|(?=但是?|不过|可是|而且|并且|所以|因为|并已)|(?<=的话)"
)
NEARBY = 300  # characters of context, so that a very long sentence costs no more for each clause
_LEAD_IN = re.compile(r"^(?:(?:but|however|although|though|because|and|so|then|also|plus) )+")
_EDGES = re.compile(rf"^[^\w{OPAQUE}$¥£€#]+|[^\w{OPAQUE}%]+$")
_OPAQUE_RUN = re.compile(f"{OPAQUE}+")


class Stance(StrEnum):
    ASSERTED = "asserted"
    DENIED = "denied"
    SUPPOSED = "supposed"
    ATTRIBUTED = "attributed"
    QUESTIONED = "questioned"


@dataclass(frozen=True)
class Clause:
    span: Span
    language: Language
    text: str  # normalised, so its offsets differ from the passage's
    stance: Stance
    asserted: str  # the words ahead of any denial, condition or attribution
    before: str  # the earlier clauses of its sentence
    sentence: str
    in_question: bool
    being_checked: bool  # the passage reads details back for the customer to confirm
    in_farewell: bool  # the passage says goodbye

    @property
    def grammar(self) -> Grammar:
        return GRAMMARS[self.language]

    def only_asserted(self) -> "Clause":
        return replace(self, text=self.asserted)


def normalise(text: str) -> str:
    """Normalise the spelling of folded text, and remove invisible characters and markup that split cues."""
    if not text.replace(OPAQUE, "").isascii():
        text = unicodedata.normalize("NFD", text)
        text = "".join(char for char in text if unicodedata.category(char) not in ("Cf", "Mn"))
        text = GRAMMARS["zh"].plain(text)
    spaced = " ".join(_OPAQUE_RUN.sub(OPAQUE, text).replace("*", "").split())
    return GRAMMARS["en"].plain(spaced)


def split_clauses(text: str) -> list[Clause]:
    folded = fold(text)
    grammar, whole = GRAMMARS[language_of(text)], normalise(folded)
    checking, in_farewell = bool(grammar.reads_back.search(whole)), bool(grammar.farewell.search(whole))
    return [
        clause
        for sentence in sentences(text)
        for clause in _clauses_of(folded, sentence, checking, in_farewell)
    ]


def _clauses_of(folded: str, sentence: Span, checking: bool, in_farewell: bool) -> Iterator[Clause]:
    pieces = [
        (span, as_statement(words, folded, span))
        for span in _pieces(folded, sentence)
        if (words := _LEAD_IN.sub("", _EDGES.sub("", normalise(folded[span[0] : span[1]]))))
    ]
    marked = "?" in folded[sentence[0] : sentence[1]]
    pieces[1:] = [
        (span, _as_main_clause(words)) if not marked else (span, words) for span, words in pieces[1:]
    ]
    whole = ", ".join(words for _, words in pieces)
    opened = any(GRAMMARS[language_of(words)].question.search(words) for _, words in pieces)
    before = previous = ""
    for index, (span, words) in enumerate(pieces):
        language = language_of(words)
        last = index == len(pieces) - 1
        stance, asserted = _stance(words, GRAMMARS[language], marked=marked, questioned=marked and last)
        if stance is Stance.QUESTIONED and language == "zh" and not marked and not last:
            stance = Stance.SUPPOSED  # "哪天能到，我不清楚" contains a question but does not ask it
        if stance is Stance.ASSERTED and _continues_attribution(words, previous, GRAMMARS[language]):
            stance, asserted = Stance.ATTRIBUTED, ""
        previous = words
        yield Clause(
            span, language, words, stance, asserted, before, whole, marked or opened, checking, in_farewell
        )
        before = (f"{before}, {words}" if before else words)[-NEARBY:]


def _as_main_clause(words: str) -> str:
    """After a comma, "which has been refunded" is a claim and "who will reply" is no question."""
    return re.sub(
        "^which (?=is|are|was|were|has|have|will|i |we |means)", "it ", re.sub("^who ", "they ", words)
    )


def _continues_attribution(words: str, previous: str, grammar: Grammar) -> bool:
    """In "from what you say, it was sent twice", the second clause is still the customer's account."""
    return bool(grammar.introduces_account.fullmatch(previous)) and not grammar.by_us.search(words)


def _pieces(folded: str, sentence: Span) -> Iterator[Span]:
    start, end = sentence
    cuts = [joint.span() for joint in _CLAUSE_BREAK.finditer(folded, start, end)]
    for stop, resume in [*cuts, (end, end)]:
        piece = folded[start:stop]
        if piece.strip():
            yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        start = resume


def _stance(words: str, grammar: Grammar, *, marked: bool, questioned: bool) -> tuple[Stance, str]:
    literal = grammar.idiom.sub(lambda idiom: "_" * len(idiom[0]), words)
    operators = [
        (found.start(), stance)
        for cue, stance in (
            (grammar.negation, Stance.DENIED),
            (grammar.condition, Stance.SUPPOSED),
            (grammar.attribution, Stance.ATTRIBUTED),
        )
        if (found := cue.search(literal))
    ]
    start, stance = min(operators, default=(len(words), Stance.ASSERTED))
    asks = grammar.question.search(literal)
    if questioned or (asks and (marked or asks.start() <= start)):
        # A claim may be followed by a question with no punctuation between them.
        turn = grammar.run_on.search(literal, 0, start)
        runs_on = turn and not (asks and asks.start() < turn.start())
        return Stance.QUESTIONED, words[: turn.start()].strip() if turn and runs_on else ""
    return stance, words[:start].strip()
