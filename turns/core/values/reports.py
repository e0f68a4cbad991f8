"""Tell a clause that reports what happened from one that asks for something."""

from dataclasses import dataclass

from turns.core.contracts.base import Span
from turns.core.values.scan import pattern
from turns.core.values.stems import terms_of
from turns.core.values.text import fold
from turns.core.values.utterances import is_question

_CLAUSE_END = pattern(
    r"[,.](?![0-9])|[;!。\n]|(?<=\?)|\b(?:and|but|so|then|because|plus(?= i\b))\b|但是?|所以|因为"
)
_OPENERS = pattern(
    r"(?:[ :-]|(?:actually|sorry|also|well|oh|ok|okay|yes|no|now|just)\b(?= )|其实|对了|另外|那就?|还是|就)*"
)
_SUBJECT = pattern(
    r"(?:it|its|they|he|she|there|the|my|your|someone|nobody"
    r"|(?:i|we)(?:'ve| have| would have| already| never)*"
    r" (?:[a-z]{2,}(?<!e)ed|had|got|paid|spoke|told|was))\b"
    r"|[他她它]|对方|商家|店|快递|客服|朋友|我?(?:之前|本来|当时|已经|昨天)|我.{1,12}过(?!来|去)"
)
_WISH = pattern(
    r"\b(?:i|we)(?:'d|'ll| (?:[a-z']+ ){0,2}(?:want|need|prefer|will|would|decided|changed my mind))\b"
    r"(?! have)|\b(?:please|pls|let'?s|meant?|instead|(?:make|change) (?:it|that)|should be)\b"
    r"|\b(?:can|could) (?:you|i|we)\b|(?<![他她们来])[想要]|请|帮我|麻烦|给我|改[成为]|应该是|吧"
)
_COMMAND = pattern(
    r"[a-z]+ (?:(?:it|them|me|us|my|our|the|an?|that|this|all)\b|(?:[a-z]+ )?\W?[a-z]*\d)|[^ -~]"
)
_DEFINITE = pattern(
    r"\b(?:the|that|this|my|your|for) (?=([a-z]+(?: (?!of |for |on )[a-z]+)?)"
    r"(?: (?:of|for|on) (?:the|my) (\w+))?)"
)
_LISTED = pattern(r"(?:(?:the|my) [a-z]+|[a-z]+s)\??")  # the end of "thanks for this and the refund"
_EARLIER = pattern(r"刚才|刚刚|之前|[这那][笔次]|等|我.{0,6}的")
_LOOKS_BACK = pattern(
    r"\bthanks?\b.{0,20}\bfor\b|\b(?:appreciate|glad|wait(?:ing)? for|forward to|tell me|know)\b|谢|等"
)
_REPORTED_SPEECH = pattern(r"\b(?:said|says|told|asked|offered|suggested)\b|说|让我|建议")


@dataclass(frozen=True)
class Clause:
    span: Span  # without opening words such as "well"
    text: str  # folded

    @property
    def is_wish(self) -> bool:
        wish = _WISH.search(self.text)
        return bool(wish and not (_SUBJECT.match(self.text) and _REPORTED_SPEECH.search(self.text)))

    @property
    def is_report(self) -> bool:
        """A statement about someone else or about the past. In doubt it is not one."""
        return bool(_SUBJECT.match(self.text)) and not self.is_wish and not is_question(self.text)

    def asks_for(self, words: Span) -> bool:
        """Whether it is a wish or a question, or a command that opens with these words."""
        is_command = words[0] <= self.span[0] and bool(_COMMAND.match(self.text))
        return not self.is_report and (self.is_wish or is_question(self.text) or is_command)


def clauses_of(text: str) -> list[Clause]:
    folded, found, start = fold(text), [], 0
    for end, following in (*(each.span() for each in _CLAUSE_END.finditer(folded)), (len(folded), 0)):
        openers = _OPENERS.match(folded, start, end)
        start = openers.end() if openers else start
        if words := folded[start:end].rstrip():
            found.append(Clause((start, start + len(words)), words))
        start = following
    return found


def clause_at(clauses: list[Clause], words: Span) -> Clause:
    """The clause in which the words begin, or else the next."""
    return next((each for each in clauses if each.span[1] > words[0]), Clause(words, ""))


def earlier_reference(clauses: list[Clause], words: Span, names: set[str]) -> str | None:
    """None unless the words speak of something known by one of these names: "thanks for the return".

    Otherwise the thing that it is said to be of, as in "the return of the lamp", or an empty text.
    """
    clause = clause_at(clauses, words)
    if _LISTED.fullmatch(clause.text) and not names.isdisjoint(terms_of(clause.text)):
        before = (each for each in clauses if 0 < clause.span[0] - each.span[1] <= len(" and "))
        return "" if any(_LOOKS_BACK.search(each.text) for each in before) else None
    named = (
        match[2] or ""
        for match in _DEFINITE.finditer(clause.text)
        if not names.isdisjoint(terms_of(match[1]))
    )
    if (subject := next(named, "" if _EARLIER.search(clause.text) else None)) is None:
        return None
    if _LOOKS_BACK.search(clause.text):
        return subject
    return subject if clause.is_report or (is_question(clause.text) and not clause.is_wish) else None
