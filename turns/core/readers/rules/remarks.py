"""What customers say in any business: greetings, corrections, "never mind", asking for a person."""

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import SignalKind
from turns.core.readers.learned.shipped import Act, act_of
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.negation import CHANGE_TO
from turns.core.values.scan import pattern
from turns.core.values.stems import terms_of
from turns.core.values.text import overlap
from turns.core.values.utterances import GREETING, THANKS_OR_GOODBYE

_AMEND = pattern(
    r"\b(?:actually|i meant?|meant to say|make (?:it|that)|instead|correction|oops|whoops|my (?:bad|mistake)"
    r"|typo|mistyped|rather(?! not)|should (?:be|have been)|change (?:it|that|the amount) to"
    r"|on second thoughts?"
    r"|wrong (?:one|number)|let'?s (?:do|say|make it))\b"
    rf"|{CHANGE_TO}|改到|改一下|更正|应该是|其实是|[说写打填搞弄记发]错了?|而是"
)
# These correct something only beside a new value.
_SOFT_AMEND = pattern(
    r"\b(?:sorry|wait|no|nope|not|but|change|wrong|keep)\b|不对|不是|错了|抱歉|不好意思|等等|改|换"
)
_ANOTHER = pattern(
    r"\b(?:another|a second|one more|my other|as well|too(?= ?[.,!?]| please|$)|also)\b|另一|另外"
    r"|再[来加登]|再提(?!交(?!一))|还有一|还[想要]"
)
_CLEARLY_OFFERED = 0.7
_TOPIC = pattern(r" (?:about )?(?:the|my) ([a-z]+(?: [a-z]+)?)")
_CHANGED_MIND = pattern(r"\bchanged? (?:of |my )(?:mind|heart)\b|改主意")


def read_remarks(message: MessageScan) -> None:
    if greeting := GREETING.match(message.rest):
        message.claim(SignalKind.GREET, greeting.span())
    for span, act in message.acts:
        if any(overlap(span, each) for each in message.agreed) or not message.has_unread_words(span):
            continue
        if act in (Act.PERSON, Act.ESCALATE):
            _read_wish_for_a_person(message, span, act)
        elif act is Act.STOP and not message.names_a_topic(span):
            message.claim(SignalKind.WITHDRAW, span)
        elif act is Act.PROGRESS and message.state.opened and not message.names_a_topic(span):
            message.claim(SignalKind.PROGRESS, span)
    for match in _AMEND.finditer(message.rest):
        message.claim(SignalKind.AMEND, match.span())


def _read_wish_for_a_person(message: MessageScan, span: Span, act: Act) -> None:
    """A playbook may have its own way to take a complaint, or something to say before a hand-over."""
    scores = message.topic_scores(message.topic_text([span]))
    own = next(iter(scores), None)
    if own and scores[own] < _CLEARLY_OFFERED:
        examples = [each.text for each in message.vocabulary.answers if each.subject == own.name][:50]
        own = own if act is Act.PERSON and any(act_of(text)[0] is act for text in examples) else None
    if own and act is Act.PERSON and own.kind == "answer":
        message.add(SignalKind.QUESTION, span, own.name)
    if not own or act is Act.PERSON:
        message.claim(SignalKind.PERSON, span)


def _is_about_something_else(message: MessageScan, end: int) -> bool:
    """ "I changed my mind about the colour" takes no request back."""
    topic, vocabulary = _TOPIC.match(message.after(end)), message.vocabulary
    if not topic or not message.current_request:
        return False
    label = message.playbook.tasks[message.current_request.task].label
    own = {*terms_of(f"{label} request thing"), *vocabulary.id_nouns}.union(*vocabulary.task_terms.values())
    return own.isdisjoint(terms_of(topic[1]))


def read_change_of_mind(message: MessageScan) -> None:
    """A change of mind withdraws the current request, unless it is the reason that was asked for."""
    match = _CHANGED_MIND.search(message.folded)
    if not match or not message.current_request or message.negates(match.span()):
        return
    if _is_about_something_else(message, match.end()):
        return
    values = message.found(SignalKind.INFORM)
    reasons = [each for each in values if overlap(each.span, match.span())]
    if message.found(SignalKind.START) or any(each.subject == message.asked_slot for each in reasons):
        return
    message.drop(reasons)
    message.claim(SignalKind.AMEND if len(values) > len(reasons) else SignalKind.WITHDRAW, match.span())


def read_qualifiers(message: MessageScan) -> None:
    """The words that say whether a value replaces an earlier one or comes on top of it."""
    values = message.found(SignalKind.INFORM, SignalKind.SHORTHAND)
    replacing = any(message.known(each.subject or "") not in (None, each.value) for each in values)
    if values and not message.found(SignalKind.AMEND):
        soft = _SOFT_AMEND.search(message.rest)
        if soft and (replacing or soft[0] in ("not", "不是", "不对")):
            message.add(SignalKind.AMEND, soft.span())
    started = {finding.subject for finding in message.found(SignalKind.START)}
    again = any(request.task in started for request in message.state.requests)
    more = _ANOTHER.search(message.rest)
    # "Also" beside a task that is not open yet only joins two sentences.
    if more and (again or (replacing and not started) or (started and more[0] in ("another", "另一"))):
        message.add(SignalKind.ANOTHER, more.span())


def read_thanks(message: MessageScan) -> None:
    """Thanks count only when the message asks for nothing, so they never close a conversation early."""
    passing = {SignalKind.GREET, SignalKind.WITHDRAW}
    if not message.asked("confirm"):
        passing |= {SignalKind.AFFIRM, SignalKind.DENY}
    match = THANKS_OR_GOODBYE.search(message.folded)
    if match and all(finding.kind in passing for finding in message.findings) and not message.candidates:
        others = [span for span, act in message.acts if act is Act.OTHER and not overlap(span, match.span())]
        if not any(message.asks_for_something(span) for span in others):
            message.claim(SignalKind.THANK, match.span())
