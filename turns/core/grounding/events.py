"""Check that a claimed event follows from its quote, read in the whole message.

A yes and a granted permission must be shown to be there. An event that only stops something, or brings in a
person, stands unless its words say the opposite.
"""

from collections.abc import Sequence

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import Doubt, EventCandidate, SignalKind
from turns.core.grounding.consent import plain_yes
from turns.core.grounding.errors import UnsupportedError
from turns.core.grounding.options import supported_description
from turns.core.grounding.values import refers_back, supported_value, worded_values
from turns.core.parsing.example_matches import matches
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.message import ParsedMessage
from turns.core.parsing.permissions import permission_findings
from turns.core.reasons.grounding import GroundingReason
from turns.core.values.negation import NEGATIVE, is_inability
from turns.core.values.scan import pattern
from turns.core.values.stems import terms_of
from turns.core.values.text import blanked, overlap
from turns.core.values.utterances import FILLER, GREETING, YES

_STAFF = pattern(r"\b(?:human|person|agent|representative|manager|supervisor)\b|转?人工|真人")
_KEEPS_BACK = pattern(r"\b(?:give|share|provide|have|remember)\b|留|提供|透露")
_WHOLE = pattern(r"\b(?:whole|entire|total|complete|every|what(?:ever)?|my money)\b|全|所有|整")
_STOPPING = (SignalKind.DENY, SignalKind.WITHDRAW, SignalKind.PERSON, SignalKind.DECLINE, SignalKind.REFUSE)


def support(
    message: ParsedMessage, claims: Sequence[SpanFinding], event: EventCandidate, span: Span
) -> SpanFinding:
    """The event with its canonical value and the words that carry it. Raises UnsupportedError.

    `claims` are all the events of the same reading, unchecked. None of them can help a yes.
    """
    if event.kind is SignalKind.INFORM:
        return supported_value(message, claims, event, span)
    if event.kind is SignalKind.DESCRIBE:
        return supported_description(message, claims, event.subject or "", span)
    finding = SpanFinding(event.kind, span, event.subject)
    if event.kind in (SignalKind.AFFIRM, SignalKind.GRANT):
        _check_consent(message, finding)
    elif event.kind in (SignalKind.START, SignalKind.QUESTION):
        _check_topic(message, claims, finding)
    elif event.kind is SignalKind.SHORTHAND:
        return _supported_shorthand(message, claims, finding)
    elif event.kind in _STOPPING and _says_otherwise(message, finding):
        raise UnsupportedError("NOT_IN_QUOTE", GroundingReason.NOT_IN_QUOTE())
    return finding


def _check_consent(message: ParsedMessage, claim: SpanFinding) -> None:
    if claim.kind is SignalKind.GRANT:
        said = list(permission_findings(message, claim.subject or "", message.folded))
        asked = message.state.asked if message.asked("permission") else None
        stands = all(each.kind is SignalKind.GRANT for each in said) and bool(
            said or (asked and asked.subject == claim.subject and plain_yes(message))
        )
    elif message.awaits_consent:
        stands = bool(plain_yes(message))
    else:  # this yes allows nothing
        stands = not NEGATIVE.search(YES.sub("", _clauses(message, claim.span)))
    if not stands:
        answers = message.awaits_consent if claim.kind is SignalKind.AFFIRM else message.asked("permission")
        doubt = Doubt.CONDITIONAL if answers and YES.search(message.folded) else None
        raise UnsupportedError("NOT_A_PLAIN_YES", GroundingReason.NOT_A_PLAIN_YES(), doubt)


def _check_topic(message: ParsedMessage, claims: Sequence[SpanFinding], claim: SpanFinding) -> None:
    vocabulary, topic = message.vocabulary, claim.subject or ""
    own = [each for each in (*vocabulary.tasks, *vocabulary.answers) if each.subject == topic]
    named = [each for each in matches(message.words, own) if overlap(each.span, claim.span)]
    if not named and _is_only_values(message, claim.span):
        raise UnsupportedError("NOT_IN_QUOTE", GroundingReason.OTHER_MEANING())
    if claim.kind is SignalKind.QUESTION or not vocabulary.writes[topic]:
        return
    values = worded_values(message, claims)
    if named and all("not" not in m.example.terms and _is_unwanted(message, m.span, values) for m in named):
        raise UnsupportedError("NEGATED", GroundingReason.WORDS_NEGATED())
    if message.is_covered(claim, claims):
        raise UnsupportedError("ALREADY_COVERED", GroundingReason.ALREADY_COVERED())


def _is_only_values(message: ParsedMessage, span: Span) -> bool:
    """An id, a contact or a greeting asks for nothing."""
    values = (mention.span for mention in message.mentions if mention.kind in ("email", "phone", "id"))
    left = GREETING.sub("", blanked(message.folded, *values)[slice(*span)])
    if left == message.folded[slice(*span)]:
        return False
    for words in message.vocabulary.slots.values():
        left = words.name.sub(" ", left)
    return set(terms_of(FILLER.sub(" ", left))) <= message.vocabulary.id_nouns


def _is_unwanted(message: ParsedMessage, span: Span, values: Sequence[SpanFinding] = ()) -> bool:
    return message.is_negated(span, values) and not is_inability(message.before(span[0]))


def _says_otherwise(message: ParsedMessage, claim: SpanFinding) -> bool:
    said, vocabulary = message.folded[slice(*claim.span)], message.vocabulary
    if YES.search(message.folded) and not FILLER.sub("", YES.sub("", message.folded)):
        return claim.kind is not SignalKind.PERSON or not message.asked("offer")
    if claim.kind is SignalKind.PERSON:
        staff = list(_STAFF.finditer(message.folded, *claim.span))
        return bool(staff) and all(_is_unwanted(message, each.span()) for each in staff)
    # Declining to give a number and refusing calls to it are different events.
    about_permission = any(words.search(said) for words in vocabulary.permissions.values())
    for words in vocabulary.permissions.values():
        said = words.sub(" ", said)
    about_slot = any(words.name.search(said) for words in vocabulary.slots.values())
    if claim.kind is SignalKind.DECLINE:
        return about_permission and not about_slot
    declines = bool(_KEEPS_BACK.search(said))
    return claim.kind is SignalKind.REFUSE and about_slot and declines and not about_permission


def _supported_shorthand(
    message: ParsedMessage, claims: Sequence[SpanFinding], claim: SpanFinding
) -> SpanFinding:
    """By one of the playbook's phrases, or by a paraphrase that states no figure."""
    name, slots = claim.subject or "", message.playbook.slots
    if phrases := list(message.vocabulary.slots[name].shorthand.finditer(message.folded, *claim.span)):
        stands = not all(message.is_negated(each.span()) for each in phrases)
    elif (shorthand := slots[name].shorthand) and shorthand.means:
        has_figure = any(each.kind in ("money", "number") for each in message.mentions)
        stands = bool(_WHOLE.search(message.folded, *claim.span)) and not has_figure
    elif not (stands := refers_back(message, claim.span)) and any(s.fills == name for s in slots.values()):
        return supported_description(message, claims, "", claim.span)  # as "my pending order" is
    if not stands:
        raise UnsupportedError("NOT_IN_QUOTE", GroundingReason.NOT_IN_QUOTE())
    return claim


def _clauses(message: ParsedMessage, span: Span) -> str:
    return message.folded[message.clause(span[0])[0] : message.clause(span[1] - 1)[1]]
