"""Check that a claimed event follows from its quote, read in the whole message.

An event in the baseline is always accepted. For any other, the check is lenient where a mistake is cheap,
such as which task is meant, and a yes is never accepted.
"""

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import Doubt, EventCandidate, SignalKind
from turns.core.grounding.baseline import Baseline
from turns.core.grounding.errors import UnsupportedError
from turns.core.grounding.values import supported_description, supported_value
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.message import ParsedMessage
from turns.core.reasons.grounding import GroundingReason
from turns.core.values.negation import NEGATIVE
from turns.core.values.scan import TAKEN, pattern
from turns.core.values.stems import terms_of
from turns.core.values.text import inside, overlap
from turns.core.values.utterances import is_substantial, says_yes

_REFUSING = rf"{NEGATIVE.pattern}|\b(?:skip|pass|private|lost|forgot\w*|refuse)\b|保密|算了|拒绝|忘"
_CUES = {
    SignalKind.DENY: pattern(rf"{NEGATIVE.pattern}|\b(?:wrong|incorrect|mistake)\b|错|误"),
    SignalKind.DECLINE: pattern(_REFUSING),
    SignalKind.REFUSE: pattern(_REFUSING),
    SignalKind.WITHDRAW: pattern(
        r"\b(?:forget|drop|scrap|withdraw|take (?:it|that) back|after all|second thoughts|no need"
        r"|not? (?:any ?more|longer))\b"
        r"|放弃|作罢|撤|不[\u4e00-\u9fff]{1,3}了|以后再说"
    ),
    SignalKind.PERSON: pattern(
        r"\b(?:human|person|agent|representative|operator|manager|supervisor|boss|someone|somebody|anyone|staff"
        r"|employee|colleague|bot|robot|machine)s?\b|人工(?!智能)|真人|活人|客服|经理|主管|领导|负责人|机器人"
        r"|工作人员"
    ),
}
_NO_OBJECTION = pattern(
    r"\bno (?:problem|worries)|n'?t mind|not mind|why not|没有?问题|没错|不错|不介意|无误|不好意思"
)
_OPPOSITES = {
    SignalKind.DENY: (SignalKind.AFFIRM, SignalKind.DECLINE, SignalKind.REFUSE),
    SignalKind.DECLINE: (SignalKind.REFUSE, SignalKind.DECLINE, SignalKind.INFORM, SignalKind.WITHDRAW),
    SignalKind.REFUSE: (SignalKind.DECLINE, SignalKind.GRANT, SignalKind.REFUSE),
    SignalKind.WITHDRAW: (SignalKind.DECLINE, SignalKind.REFUSE, SignalKind.INFORM, SignalKind.WITHDRAW),
    SignalKind.PERSON: (SignalKind.INFORM,),
}
_ON_ANY_QUOTE = (SignalKind.GREET, SignalKind.THANK, SignalKind.PROGRESS)


def support(message: ParsedMessage, baseline: Baseline, event: EventCandidate, span: Span) -> SpanFinding:
    """The event with its canonical value and the words that carry it. Raises UnsupportedError."""
    if event.kind is SignalKind.INFORM:
        return supported_value(message, baseline, event, span)
    if event.kind is SignalKind.DESCRIBE:
        return supported_description(message, baseline, event, span)
    for finding in baseline.findings:
        if (
            finding.kind is event.kind
            and overlap(finding.span, span)
            and _same_subject(message, event, finding)
        ):
            return SpanFinding(event.kind, span, event.subject)
    if (
        event.kind is SignalKind.AFFIRM
        and baseline.found(event.kind)
        and says_yes(message.folded[slice(*span)])
    ):
        return SpanFinding(event.kind, span)
    if event.kind is SignalKind.START:
        _check_is_a_request(message, baseline, event, span)
    if event.kind in (SignalKind.START, SignalKind.QUESTION):
        _check_not_negated(message, baseline, event, span)
        _check_has_own_words(message, baseline, event, span)
    elif event.kind in (SignalKind.AFFIRM, SignalKind.GRANT):
        doubt = Doubt.CONDITIONAL if baseline.found(Doubt.CONDITIONAL) else None
        raise UnsupportedError("NOT_A_PLAIN_YES", GroundingReason.NOT_A_PLAIN_YES(), doubt)
    elif event.kind not in _ON_ANY_QUOTE and not _has_cue(message, baseline, event, span):
        raise UnsupportedError("NOT_IN_QUOTE", GroundingReason.NOT_IN_QUOTE())
    return SpanFinding(event.kind, span, event.subject)


def _same_subject(message: ParsedMessage, event: EventCandidate, finding: SpanFinding) -> bool:
    current_request = (
        message.current_request.task
        if message.current_request and event.kind is SignalKind.WITHDRAW
        else None
    )
    return (event.subject or current_request) == (finding.subject or current_request)


def _check_not_negated(message: ParsedMessage, baseline: Baseline, event: EventCandidate, span: Span) -> None:
    withdrawn = any(
        overlap(each.span, span) and _same_subject(message, event.replace(kind=SignalKind.WITHDRAW), each)
        for each in baseline.found(SignalKind.WITHDRAW)
    )
    if message.is_negated(span, baseline.findings) or (withdrawn and event.kind is SignalKind.START):
        raise UnsupportedError("NEGATED", GroundingReason.WORDS_NEGATED())
    if any(inside(span, each.span) for each in baseline.found(SignalKind.WITHDRAW)):
        raise UnsupportedError("NEGATED", GroundingReason.WITHDRAWAL())


def _check_is_a_request(
    message: ParsedMessage, baseline: Baseline, event: EventCandidate, span: Span
) -> None:
    if any(each.subject == event.subject and overlap(each.span, span) for each in baseline.covered):
        raise UnsupportedError("ALREADY_COVERED", GroundingReason.ALREADY_COVERED())
    if any(inside(span, message.clause(each.span[0])) for each in baseline.found(SignalKind.QUESTION)):
        raise UnsupportedError("ONLY_A_QUESTION", GroundingReason.ONLY_A_QUESTION())


def _check_has_own_words(
    message: ParsedMessage, baseline: Baseline, event: EventCandidate, span: Span
) -> None:
    """A true quote is not enough. A paraphrase needs words of its own, which mean nothing else."""
    intents = baseline.found(SignalKind.START, SignalKind.QUESTION)
    if any(overlap(each.span, span) for each in intents) or not _has_unread_words(
        message, baseline, event, span
    ):
        raise UnsupportedError("NOT_IN_QUOTE", GroundingReason.OTHER_MEANING())
    if event.kind is SignalKind.QUESTION and not _could_ask(message, event, span):
        raise UnsupportedError("NOT_IN_QUOTE", GroundingReason.NOT_A_QUESTION())


def _has_unread_words(message: ParsedMessage, baseline: Baseline, event: EventCandidate, span: Span) -> bool:
    if event.kind is SignalKind.START and any(
        overlap(each.span, span) and _only_for(message, each.subject or "", event.subject)
        for each in baseline.found(SignalKind.INFORM)
    ):
        return True  # a reason that only one task takes can be a way of asking for that task
    left = baseline.rest[slice(*span)].replace(TAKEN, " ")
    for words in message.vocabulary.slots.values():
        left = words.cue.sub(" ", words.name.sub(" ", left))
    if not is_substantial(left.strip()) and not message.in_question(span[0]):
        return False
    return not left.isascii() or bool(set(terms_of(left)) - message.vocabulary.id_nouns)


def _only_for(message: ParsedMessage, slot: str, task: str | None) -> bool:
    playbook = message.playbook
    takers = [name for name, slots in playbook.task_slots.items() if slot in slots]
    return takers == [task] and playbook.slots[slot].scope == "request"


def _could_ask(message: ParsedMessage, event: EventCandidate, span: Span) -> bool:
    """Whether the words are put as a question, or share a term with the playbook's ways of asking it."""
    if message.in_question(span[0]) or message.in_question(span[1] - 1):
        return True
    terms = {
        term for each in message.vocabulary.answers if each.subject == event.subject for term in each.terms
    }
    return any(word.stem in terms - message.vocabulary.id_nouns for word in message.words_in(span))


def _has_cue(message: ParsedMessage, baseline: Baseline, event: EventCandidate, span: Span) -> bool:
    """An event that only stops something needs a cue word, and nothing contrary in the baseline."""
    quote = _NO_OBJECTION.sub("", message.folded[slice(*span)])
    if event.kind not in _CUES or not _CUES[event.kind].search(quote):
        return False
    if any(overlap(each.span, span) for each in baseline.found(*_OPPOSITES[event.kind])):
        return False
    if event.kind is SignalKind.PERSON:
        cue = _CUES[event.kind].search(message.folded, *span)
        # Not wanting a machine is wanting a person.
        return bool(
            cue
            and message.is_negated(cue.span(), baseline.findings, by_no=True) == bool(_MACHINE.match(cue[0]))
        )
    if message.in_question(span[0]) or baseline.found(SignalKind.AFFIRM, Doubt.CONDITIONAL):
        return False
    if event.kind in (SignalKind.DECLINE, SignalKind.REFUSE):
        return _is_about(message, baseline, event, span)
    return not message.is_negated(span, baseline.findings)


_MACHINE = pattern("bot|robot|machine|机器人")


def _is_about(message: ParsedMessage, baseline: Baseline, event: EventCandidate, span: Span) -> bool:
    subject, vocabulary = event.subject or "", message.vocabulary
    if any(each.subject == subject for each in baseline.found(SignalKind.INFORM, SignalKind.GRANT)):
        return False
    names = (
        vocabulary.slots[subject].name
        if event.kind is SignalKind.DECLINE
        else vocabulary.permissions[subject]
    )
    asked = message.state.asked is not None and message.state.asked.subject == subject
    return asked or bool(
        names.search(message.folded, message.clause(span[0])[0], message.clause(span[1] - 1)[1])
    )
