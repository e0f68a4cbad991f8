"""Which tasks a message asks for or takes back, and which of the playbook's questions it asks."""

from turns.contracts.base import Span
from turns.contracts.extraction import Doubt, SignalKind
from turns.understanding.matching import Match, best_first, matches
from turns.understanding.message import Finding, Message, Word, is_question
from turns.understanding.negation import negated
from turns.understanding.vocabulary import pattern
from turns.understanding.words import stem

_DROP = r"\b(?:cancel|forget(?: about)?|drop|scrap|skip|stop|withdraw|undo|never ?mind|hold off on)"
_DROPS_NEXT = pattern(rf"{_DROP} (?:the|my|that|this) $|(?:取消|撤销|撤回|放弃)(?:这个|那个|我的|刚才的)?$")
_DROPPED = pattern(r"(?:就|先)?(?:算了|不[用要办]了|取消)| (?:is not|isn'?t) (?:needed|necessary)")
_DROPS_IN_HAND = pattern(
    r"\b(?P<verb>cancel|stop|drop|scrap|withdraw|undo)(?: (?P<object>it|that|this|(?:the|my|that|this) request))?"
    r"(?=(?: (?:please|pls|then|now|thanks))* ?(?:[.,!;]|$)| (?:and|i)\b)|(?P<han>取消)(?=[吧了掉]*(?:[ ,.!。]|$))"
)
_WANTS_TO_KNOW = pattern(
    r"\b(?:what|when|why|who|which|where|whether|how (?!(?:do|can|could|would|to|about)\b))(?:'?s)?"
    r"|^(?:\w+ )?(?:is|was|has|did|does|will|have|do) (?:my|the|it|that|this|there|i|you(?= \w+ed\b))\b"
    r"|^(?:did|have) you\b|为什么|什么时候|多久|是否|有没有"
)
_AFTER_THE_QUESTION = pattern(r"\b(?:and|so|just|please|i want|i need|i'?d like|can you)\b")
_SUPPOSING = pattern(
    r"\b(?:if|before|unless|might|maybe|thinking (?:of|about))(?: i| you| we)?(?: to)? $|如果|假如|万一"
)
_REPORTING = pattern(
    r"\b(?:was|were|been|already|got|received|i|you|they|is|thanks? (?:you )?for)(?: an?| the| my)? $"
)
_REPORTED_NOUN = pattern(r"\b(?:got|received|thanks? (?:you )?for)(?: an?| the| my) $")
_AWAITING = pattern(r"\b(?:where|status|waiting|did|has|have you|is|was)")


def read_questions(message: Message) -> None:
    for clause in message.clauses:
        found = matches(_free_words(message, clause), message.vocabulary.answers, forgiving=True)
        for match in best_first(found):
            if message.is_free(match.span) and _is_asked(message, match):
                message.claim(SignalKind.QUESTION, match.span, match.example.subject)


def _is_asked(message: Message, match: Match) -> bool:
    """Two slight words in a statement are no question, and a loose match must keep the example's topic."""
    terms, vocabulary = match.example.terms, message.vocabulary
    missing = set(terms) - {word.stem for word in match.words}
    if missing:
        topical = any(missing & own for own in vocabulary.task_terms.values())
        return not topical and message.in_question(match.span[0])
    return len(terms) > 1 or message.in_question(match.span[0])


def read_requests(message: Message) -> None:
    _read_dropping(message)
    numbered = [
        Word(*finding.span, thing, thing)
        for finding in message.found(SignalKind.INFORM, Doubt.INVALID, Doubt.AMBIGUOUS)
        if finding.subject
        for thing in message.vocabulary.slots[finding.subject].thing
    ]
    for clause in message.clauses:
        words = _free_words(message, clause) + [
            each for each in numbered if clause[0] <= each.start < clause[1]
        ]
        used: set[Word] = set()
        found = best_first(matches(sorted(words), message.vocabulary.tasks))
        # "Cancel the booking change" names one task, so the one that is being dropped is read first.
        for match in sorted(found, key=lambda each: not _is_dropped(message, each)):
            own = [word for word in match.words if word.stem not in message.vocabulary.things]
            if used.isdisjoint(own) and all(message.is_free(word[:2]) for word in own):
                used.update(own)
                _read_match(message, match, own or list(match.words))
    _read_replacement(message)
    _drop_what_is_done_anyway(message)


def _free_words(message: Message, clause: Span) -> list[Word]:
    return [word for word in message.words_in(clause) if message.is_free(word[:2])]


def _is_dropped(message: Message, match: Match) -> bool:
    dropping = _DROPS_NEXT.search(message.before(match.span[0]))
    return bool(dropping or _DROPPED.match(message.after(match.span[1])))


def _read_match(message: Message, match: Match, own: list[Word]) -> None:
    task = match.example.subject
    # A quote that took in the id would put the request after its own value.
    start, end = min(word.start for word in own), max(word.end for word in own)
    before = message.before(match.span[0])
    if dropping := _DROPS_NEXT.search(before):
        message.claim(SignalKind.WITHDRAW, (match.span[0] - len(dropping[0]), end), task)
    elif _is_dropped(message, match) or (
        "not" not in match.example.terms and negated(message, (start, end), by_no=True)
    ):
        message.add(SignalKind.WITHDRAW, (start, end), task)
    elif not _only_talks_about(message, match, own):
        message.add(SignalKind.START, (start, end), task)
    elif _AWAITING.search(before) and (message.in_hand or message.state.opened):
        message.add(SignalKind.PROGRESS, (start, end))
    else:
        return
    for word in own:
        message.take(word[:2])


def _only_talks_about(message: Message, match: Match, own: list[Word]) -> bool:
    """A question about a change, or a report of one, does not ask for it."""
    if not message.vocabulary.writes[match.example.subject] or is_question(match.example.text):
        return False
    before = message.before(match.span[0])
    asking = _WANTS_TO_KNOW.search(before)
    if (asking and not _AFTER_THE_QUESTION.search(before, asking.end())) or _SUPPOSING.search(before):
        return True
    past = [word for word in own if word.text.endswith("ed") and word.text not in match.example.text]
    reported = any(_REPORTING.search(message.before(word.start)) for word in past)
    return reported or bool(_REPORTED_NOUN.search(before))


def _read_dropping(message: Message) -> None:
    """ "Cancel that" ends the request in hand, unless cancelling is what that request is for."""
    if not message.in_hand:
        return
    own = {each.terms for each in message.vocabulary.tasks if each.subject == message.in_hand.task}
    for match in _DROPS_IN_HAND.finditer(message.rest):
        if negated(message, match.span()) or _SUPPOSING.search(message.before(match.start())):
            continue
        if (stem(match["verb"] or match["han"]),) not in own:
            message.claim(SignalKind.WITHDRAW, match.span())
        elif match["object"] not in (None, "it") and not _AGREEING.search(message.folded, 0, match.start()):
            message.claim(SignalKind.WITHDRAW, match.span())


_AGREEING = pattern(r"^\W*(?:yes|yeah|yep|yup|sure|go ahead)\b")
_INSTEAD = pattern(r"\binstead\b(?! of)|\brather\b(?! than| not)|改成|改为|换成")


def _read_replacement(message: Message) -> None:
    """A new task "instead" withdraws the one in hand."""
    in_hand = message.in_hand
    started = message.found(SignalKind.START)
    if not in_hand or not started or message.found(SignalKind.WITHDRAW):
        return
    if all(each.subject != in_hand.task for each in started) and (word := _INSTEAD.search(message.folded)):
        message.drop(message.found(SignalKind.AMEND))
        # The withdrawal must come first, so its quote opens no later than the new request's.
        start = min(message.clause(started[0].span[0])[0], word.start())
        message.findings.insert(0, Finding(SignalKind.WITHDRAW, (start, max(word.end(), started[0].span[1]))))


def _drop_what_is_done_anyway(message: Message) -> None:
    """A task whose effect another one's write already has is part of that one, given one thing to act on."""
    vocabulary = message.vocabulary
    things = {
        str(each.value)
        for each in message.found(SignalKind.INFORM)
        if vocabulary.slots[each.subject or ""].thing
    }
    if len(things) > 1:
        return
    started = message.found(SignalKind.START)
    covering = {each.subject or "" for each in started}
    if message.in_hand and message.asked("confirm") and _AGREEING.search(message.folded) and not things:
        covering.add(message.in_hand.task)
    message.drop(
        [
            each
            for each in started
            if (writes := vocabulary.writes[each.subject or ""])
            and any(task != each.subject and writes <= vocabulary.does[task] for task in covering)
        ]
    )
