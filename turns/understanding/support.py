"""Whether a claimed event follows from its quote, read in the whole message.

What the rules themselves read there always does. Beyond that an extractor gets more room where a mistake
is cheap, such as which task is meant, and none at all on a yes.
"""

from collections.abc import Iterator

from turns.contracts.base import Span, Value
from turns.contracts.extraction import Doubt, EventCandidate, SignalKind
from turns.language.text import fold
from turns.playbook.address import find_addresses
from turns.playbook.slot_values import BadValue, parse_value
from turns.understanding.choices import supported_options
from turns.understanding.free_text import is_substantial
from turns.understanding.message import Finding, Message, inside, overlap
from turns.understanding.negation import NEGATIVE, negated
from turns.understanding.places import vague_place
from turns.understanding.stance import says_yes
from turns.understanding.typed_values import counts_something, id_spans, value_of
from turns.understanding.vocabulary import pattern

_REFUSING = rf"{NEGATIVE.pattern}|\b(?:skip|pass|private|lost|forgot\w*|refuse)\b|保密|算了|拒绝|忘"
_CUES = {
    SignalKind.DENY: pattern(rf"{NEGATIVE.pattern}|\b(?:wrong|incorrect|mistake)\b|错|误"),
    SignalKind.DECLINE: pattern(_REFUSING),
    SignalKind.REFUSE: pattern(_REFUSING),
    SignalKind.WITHDRAW: pattern(
        r"\b(?:forget|drop|scrap|withdraw|take (?:it|that) back|after all|second thoughts|no need|not? (?:any ?more|longer))\b"
        r"|放弃|作罢|撤|不[\u4e00-\u9fff]{1,3}了|以后再说"
    ),
    SignalKind.PERSON: pattern(
        r"\b(?:human|person|agent|representative|operator|manager|supervisor|boss|someone|somebody|anyone|staff"
        r"|employee|colleague|bot|robot|machine)s?\b|人工(?!智能)|真人|活人|客服|经理|主管|领导|负责人|机器人|工作人员"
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


class UnsupportedError(Exception):
    def __init__(self, reason: str, why: str, doubt: Doubt | None = None) -> None:
        super().__init__(why)
        self.reason, self.why, self.doubt = reason, why, doubt


def support(message: Message, event: EventCandidate, span: Span) -> Finding:
    """The event with its canonical value and the words that carry it. Raises UnsupportedError."""
    if event.kind is SignalKind.INFORM:
        return _value(message, event, span)
    for finding in message.findings:
        if (
            finding.kind is event.kind
            and overlap(finding.span, span)
            and _same_subject(message, event, finding)
        ):
            return Finding(event.kind, span, event.subject)
    if (
        event.kind is SignalKind.AFFIRM
        and message.found(event.kind)
        and says_yes(message.folded[slice(*span)])
    ):
        return Finding(event.kind, span)
    if event.kind in (SignalKind.START, SignalKind.QUESTION):
        _check_not_taken_back(message, event, span)
    elif event.kind in (SignalKind.AFFIRM, SignalKind.GRANT):
        doubt = Doubt.CONDITIONAL if message.found(Doubt.CONDITIONAL) else None
        raise UnsupportedError(
            "NOT_A_PLAIN_YES", "Read whole, the message is not an unconditional yes.", doubt
        )
    elif event.kind not in _ON_ANY_QUOTE and not _has_cue(message, event, span):
        raise UnsupportedError("NOT_IN_QUOTE", "Read in the whole message, the quote does not say this.")
    return Finding(event.kind, span, event.subject)


def _same_subject(message: Message, event: EventCandidate, finding: Finding) -> bool:
    in_hand = message.in_hand.task if message.in_hand and event.kind is SignalKind.WITHDRAW else None
    return (event.subject or in_hand) == (finding.subject or in_hand)


def _check_not_taken_back(message: Message, event: EventCandidate, span: Span) -> None:
    withdrawn = any(
        overlap(each.span, span) and _same_subject(message, event.replace(kind=SignalKind.WITHDRAW), each)
        for each in message.found(SignalKind.WITHDRAW)
    )
    if negated(message, span) or (withdrawn and event.kind is SignalKind.START):
        raise UnsupportedError("NEGATED", "The message takes these words back.")
    if any(inside(span, each.span) for each in message.found(SignalKind.WITHDRAW)):
        raise UnsupportedError("NEGATED", "These words withdraw a request, and ask for none.")


def _has_cue(message: Message, event: EventCandidate, span: Span) -> bool:
    """For what only ever stops something: a fitting word, where the rules read nothing to the contrary."""
    quote = _NO_OBJECTION.sub("", message.folded[slice(*span)])
    if event.kind not in _CUES or not _CUES[event.kind].search(quote):
        return False
    if any(overlap(each.span, span) for each in message.found(*_OPPOSITES[event.kind])):
        return False
    if event.kind is SignalKind.PERSON:
        cue = _CUES[event.kind].search(message.folded, *span)
        # Not wanting a machine is wanting a person.
        return bool(cue and negated(message, cue.span(), by_no=True) == bool(_MACHINE.match(cue[0])))
    if message.in_question(span[0]) or message.found(SignalKind.AFFIRM, Doubt.CONDITIONAL):
        return False
    if event.kind in (SignalKind.DECLINE, SignalKind.REFUSE):
        return _is_about(message, event, span)
    return not negated(message, span)


_MACHINE = pattern("bot|robot|machine|机器人")


def _is_about(message: Message, event: EventCandidate, span: Span) -> bool:
    subject, vocabulary = event.subject or "", message.vocabulary
    if any(each.subject == subject for each in message.found(SignalKind.INFORM, SignalKind.GRANT)):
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


def _value(message: Message, event: EventCandidate, span: Span) -> Finding:
    slot = event.subject or ""
    read = [each for each in message.findings if each.subject == slot and overlap(each.span, span)]
    claimed = _claimed(message, event)
    for finding in read:
        if finding.kind is SignalKind.INFORM and finding.value == claimed and inside(finding.span, span):
            return finding
    for finding in read:
        if isinstance(finding.kind, Doubt) and finding.kind is not Doubt.INVALID:
            raise UnsupportedError("UNRESOLVED", "The message leaves this value open.", finding.kind)
    for finding in _values_in(message, slot, span, claimed):
        if isinstance(finding.kind, Doubt):
            raise UnsupportedError("UNRESOLVED", "The quote gives no one exact value.", finding.kind)
        if finding.value == claimed:
            _check_stands(message, finding)
            return finding
    raise UnsupportedError("VALUE_NOT_IN_QUOTE", "The value does not follow from the quote.")


def _claimed(message: Message, event: EventCandidate) -> Value:
    slot = message.playbook.slots[event.subject or ""]
    try:
        return parse_value(slot, event.value, message.playbook, message.today)
    except BadValue as error:
        # Only what the customer really wrote is worth asking about again.
        written = isinstance(event.value, str) and event.value.strip() and fold(event.value) in message.folded
        raise UnsupportedError("BAD_VALUE", str(error), error.doubt if written else None) from None


def _check_stands(message: Message, finding: Finding) -> None:
    if negated(message, finding.span):
        raise UnsupportedError("NEGATED", "The message takes this value back.")
    kind = message.playbook.slots[finding.subject or ""].type
    for other in message.findings:
        if other.subject == finding.subject and other.kind is SignalKind.INFORM:
            if (
                other.value != finding.value
                and kind not in ("text", "place")
                and message.found(SignalKind.AMEND)
            ):
                raise UnsupportedError("REPLACED", "The message gives another value in place of this one.")
        elif other.kind in _NO_VALUES and inside(finding.span, other.span) and _differs(message, other, kind):
            raise UnsupportedError("WRONG_KIND", "These words mean something else in the message.")


_NO_VALUES = (
    SignalKind.INFORM,
    SignalKind.DECLINE,
    SignalKind.REFUSE,
    SignalKind.WITHDRAW,
    SignalKind.PERSON,
)


def _differs(message: Message, other: Finding, kind: str) -> bool:
    if other.kind is not SignalKind.INFORM:
        return True
    return message.playbook.slots[other.subject or ""].type not in (kind, "text")


def _values_in(message: Message, slot: str, span: Span, claimed: Value) -> Iterator[Finding]:
    """The values of the slot's type that stand whole inside the quote."""
    definition = message.playbook.slots[slot]
    if definition.type == "choice":
        if supported_options(message, slot, span) == {claimed}:
            yield Finding(SignalKind.INFORM, span, slot, claimed)
    elif definition.type in ("text", "place"):
        yield from _words_in(message, slot, span, str(claimed))
    elif definition.type == "address":
        found = find_addresses(message.narrow)
        yield from (
            Finding(SignalKind.INFORM, at, slot, claimed)
            for at, address in found
            if inside(at, span) and fold(str(address)) == fold(str(claimed))
        )
    elif definition.type == "id":
        for at in id_spans(message, definition):
            bare = (at[0] + len(definition.prefix), at[1])
            if (
                inside(bare, span)
                and _claimed(message, _informing(slot, message.text[slice(*at)])) == claimed
            ):
                yield Finding(SignalKind.INFORM, at, slot, claimed)
    else:
        yield from _mentions_in(message, slot, span)


def _informing(slot: str, written: str) -> EventCandidate:
    return EventCandidate(kind=SignalKind.INFORM, quote="", subject=slot, value=written)


def _mentions_in(message: Message, slot: str, span: Span) -> Iterator[Finding]:
    kind = message.playbook.slots[slot].type
    found = [
        value_of(message, slot, mention)
        for mention in message.mentions
        if overlap(mention.span, span)
        and (
            mention.kind == kind
            or ((kind, mention.kind) == ("money", "number") and not counts_something(message, mention))
        )
    ]
    yield from sorted(found, key=lambda finding: isinstance(finding.kind, Doubt))


def _words_in(message: Message, slot: str, span: Span, claimed: str) -> Iterator[Finding]:
    start = message.folded.find(fold(claimed), *span)
    at = (start, start + len(claimed))
    if start < 0 or cuts_a_word(message.folded, at) or not is_substantial(fold(claimed)):
        return
    if message.playbook.slots[slot].type == "place" and vague_place(message, at):
        yield Finding(Doubt.AMBIGUOUS, at, slot)
    else:
        yield Finding(SignalKind.INFORM, at, slot, claimed)


_SEAM = pattern(
    r"(?<=[a-z0-9])(?=[a-z0-9])|(?<=\d)(?=\.\d|,\d{3}\b)|(?<=\d\.)(?=\d)|(?<=\d,)(?=\d{3}\b)|(?<=n)(?='t)"
)


def cuts_a_word(folded: str, span: Span) -> bool:
    return any(_SEAM.match(folded, edge) for edge in span)
