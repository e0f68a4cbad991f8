"""Read which tasks a message starts or withdraws, and which of the playbook's questions it asks."""

from bisect import bisect_left
from collections.abc import Iterator

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.parsing.example_matches import Match, best_first, matches
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.message import Word
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.negation import NOT
from turns.core.values.scan import pattern
from turns.core.values.stems import stem
from turns.core.values.text import inside
from turns.core.values.utterances import is_question

_INTENTS = (SignalKind.START, SignalKind.WITHDRAW, SignalKind.QUESTION, SignalKind.PROGRESS)
_DROP = r"\b(?:cancel|forget(?: about)?|drop|scrap|skip|stop|withdraw|undo|never ?mind|hold off on)"
_DROPS_NEXT = pattern(rf"{_DROP} (?:the|my|that|this) $|(?:取消|撤销|撤回|放弃)(?:这个|那个|我的|刚才的)?$")
_DROPPED = pattern(r"(?:就|先)?(?:算了|不[用要办]了|取消)| (?:is not|isn'?t) (?:needed|necessary)")
_DROPS_CURRENT = pattern(
    r"\b(?P<verb>cancel|stop|drop|scrap|withdraw|undo)"
    r"(?: (?P<object>it|that|this|(?:the|my|that|this) request))?"
    r"(?=(?: (?:please|pls|then|now|thanks))* ?(?:[.,!;]|$)| (?:and|i)\b)"
    r"|(?P<han>取消)(?=[吧了掉]*(?:[ ,.!。]|$))"
)
_WANTS_TO_KNOW = pattern(
    r"\b(?:what|when|why|who|which|where(?! (?:can|do) )|whether|how (?!(?:do|can|could|would|to|about)\b))"
    r"(?:'?s)?"
    r"|^(?!how )(?:\w+ )?(?:is|was|has|did|does|will|have|do) (?!it (?:possible|too late|ok))"
    r"(?:(?:my|the|it|that|this|there|i|you(?= \w+ed\b))\b|$)"
    r"|^(?:did|have) you\b|为什么|什么时候|多久|是否|有没有"
)
_AFTER_THE_QUESTION = pattern(r"\b(?:and|so|just|please|i want|i need|i'?d like|can you)\b")
_HYPOTHETICAL = pattern(
    r"\b(?:if|before|unless|might|maybe|thinking (?:of|about))(?: i| you| we)?(?: to)? $|如果|假如|万一"
)
_REPORTING = pattern(
    r"\b(?:was|were|been|already|got|received|i|you|they|is|thanks? (?:you )?for)(?: an?| the| my)? $"
)
_REPORTED_NOUN = pattern(r"\b(?:got|received|thanks? (?:you )?for)(?: an?| the| my) $")
_DESCRIBED = pattern(
    r" (?:is|was|has been|has|hasn'?t) (?:not |already )?(?!needed|wanted|required)[a-z]+ed\b"
)
_UNABLE = pattern(
    r"\b(?:i|we|why) (?:can'?t|cannot|couldn'?t|could not|am unable to|wasn'?t able to)(?: i| we)?"
    r"(?: get(?: an?| my)?)? $"
)
_NOT_HAD = pattern(
    rf"{NOT} (?:yet )?(?:got|gotten|received?|seen|had|been)(?: an?| the| my| any)? $"
    r"|\bdidn'?t get (?:an?|the|my) $"
)
_ASKS_IF_DONE = pattern(r"(?:has|was|did) ")
_WHERE_CAN_I = pattern(r"\bwhere (?:can|do) (?:i|we)\b")
_AWAITING = pattern(r"\b(?:where|status|waiting|did|has|have you|is|was)")


def read_questions(message: MessageScan) -> None:
    for clause in message.clauses:
        found = matches(_free_words(message, clause), message.vocabulary.answers, forgiving=True)
        for match in best_first(found):
            if message.is_free(match.span) and _is_asked(message, match):
                message.claim(SignalKind.QUESTION, match.span, match.example.subject)


def _is_asked(message: MessageScan, match: Match) -> bool:
    """One matching word counts only in a question, and a loose match must keep the example's topic."""
    terms, vocabulary = match.example.terms, message.vocabulary
    missing = set(terms) - {word.stem for word in match.words}
    if missing:
        topical = any(missing & own for own in vocabulary.task_terms.values())
        return not topical and message.in_question(match.span[0])
    return len(terms) > 1 or message.in_question(match.span[0])


def read_requests(message: MessageScan) -> None:
    _read_dropping(message)
    implied = sorted(_implied_words(message))
    for clause in message.clauses:
        standing = implied[bisect_left(implied, (clause[0],)) : bisect_left(implied, (clause[1],))]
        words = [word for word in _free_words(message, clause) if not _ends_a_slot_name(message, word)]
        found = best_first(matches(sorted(words + standing), message.vocabulary.tasks))
        # "Cancel the booking change" names one task, so the one that is being dropped is read first.
        for match in sorted(
            found, key=lambda each: (not _is_dropped(message, each), _is_bare(message, each))
        ):
            if _is_bare(message, match) and any(
                inside(each.span, clause) for each in message.found(*_INTENTS)
            ):
                continue
            # Two requests can be about the same thing, but share no other word.
            own = [word for word in match.words if word.text and word.stem not in message.vocabulary.id_nouns]
            own = own or [word for word in match.words if word.text]
            if own and all(message.is_free(word[:2]) for word in own):
                _read_match(message, match, own)
    _read_replacement(message)
    _read_withdrawn_id(message)
    _drop_covered_requests(message)


def _is_bare(message: MessageScan, match: Match) -> bool:
    """ "What is in my booking" comes down to "what" and "booking", which many other requests have too."""
    return set(match.example.terms) - message.vocabulary.id_nouns == {"what"}


def _implied_words(message: MessageScan) -> Iterator[Word]:
    """An id implies its noun, as does "it" in a question. An amount implies "money"."""
    for finding in message.found(SignalKind.INFORM, *Doubt):
        if finding.subject:
            kind = message.playbook.slots[finding.subject].type
            terms = (
                (stem(kind),)
                if kind in ("money", "address")
                else message.vocabulary.slots[finding.subject].id_noun
            )
            for term in terms:
                yield Word(*finding.span, "", term)
    for words in message.vocabulary.slots.values():
        for match in words.shorthand.finditer(message.rest) if words.id_noun else ():
            if message.in_question(match.start()):
                yield from (Word(*match.span(), "", term) for term in words.id_noun)


def _ends_a_slot_name(message: MessageScan, word: Word) -> bool:
    """The "address" of "e-mail address" is about that slot, and asks for no task."""
    return any(
        word.stem in words.terms
        and any(
            name.end() == word.start - 1
            for name in words.name.finditer(message.folded, max(0, word.start - 20), word.start)
        )
        for words in message.vocabulary.slots.values()
    )


def _free_words(message: MessageScan, clause: Span) -> list[Word]:
    return [word for word in message.words_in(clause) if message.is_free(word[:2])]


def _is_dropped(message: MessageScan, match: Match) -> bool:
    dropping = _DROPS_NEXT.search(message.before(match.span[0]))
    return bool(dropping or _DROPPED.match(message.after(match.span[1])))


def _read_match(message: MessageScan, match: Match, own: list[Word]) -> None:
    task = match.example.subject
    # A quote that took in the id would put the request after its own value.
    span = min(word.start for word in own), max(word.end for word in own)
    before = message.before(match.span[0])
    if _only_resembles(message, match):
        return
    if dropping := _DROPS_NEXT.search(before):
        message.claim(SignalKind.WITHDRAW, (match.span[0] - len(dropping[0]), span[1]), task)
    elif _UNABLE.search(before):
        message.add(SignalKind.START, span, task)
    elif not _NOT_HAD.search(before) and _is_unwanted(message, match, span):
        if message.vocabulary.writes[task] or any(each.task == task for each in message.state.requests):
            message.add(SignalKind.WITHDRAW, span, task)
    elif not _NOT_HAD.search(before) and not _only_talks_about(message, match, own):
        message.add(SignalKind.START, span, task)
    elif (_AWAITING.search(before) or _NOT_HAD.search(before)) and message.state.opened:
        message.add(SignalKind.PROGRESS, span)
    for word in own:
        message.take(word[:2])


def _is_unwanted(message: MessageScan, match: Match, span: Span) -> bool:
    return _is_dropped(message, match) or (
        "not" not in match.example.terms and message.negates(span, by_no=True)
    )


def _only_resembles(message: MessageScan, match: Match) -> bool:
    """The words of "has it shipped" are also in "ship it", and those of "where is it" in "where can I…"."""
    if len(match.words) == 1 and match.example.text.endswith("ed"):
        return not match.words[0].text.endswith(("ed", "ing"))  # "let's move on" is not "I have moved"
    if _ASKS_IF_DONE.match(match.example.text):
        return not message.in_question(match.span[0]) and not any(w.text.endswith("ed") for w in match.words)
    return bool(_WHERE_CAN_I.search(message.folded, *match.span)) and not _WHERE_CAN_I.search(
        match.example.text
    )


def _only_talks_about(message: MessageScan, match: Match, own: list[Word]) -> bool:
    """A question about a change, or a report of one, does not ask for it."""
    if not message.vocabulary.writes[match.example.subject] or is_question(match.example.text):
        return False
    before = message.before(match.span[0])
    asking = _WANTS_TO_KNOW.search(before)
    if (asking and not _AFTER_THE_QUESTION.search(before, asking.end())) or _HYPOTHETICAL.search(before):
        return True
    past = [word for word in own if word.text.endswith("ed") and word.text not in match.example.text]
    reported = any(_REPORTING.search(message.before(word.start)) for word in past)
    return reported or bool(_REPORTED_NOUN.search(before) or _DESCRIBED.match(message.after(match.span[1])))


def _read_dropping(message: MessageScan) -> None:
    """ "Cancel that" ends the current request, unless cancelling is what that request is for."""
    if not message.current_request:
        return
    own = {each.terms for each in message.vocabulary.tasks if each.subject == message.current_request.task}
    for match in _DROPS_CURRENT.finditer(message.rest):
        if message.negates(match.span()) or _HYPOTHETICAL.search(message.before(match.start())):
            continue
        verb, loose = (stem(match["verb"] or match["han"]),), match["object"] in (None, "it")
        if verb in own:
            withdraws = not loose and not _AGREEING.search(message.folded, 0, match.start())
        else:
            # Customers rarely cancel a lookup, so there the verb more likely names its own task.
            names_a_task = any(each.terms == verb for each in message.vocabulary.tasks)
            withdraws = not (
                loose and names_a_task and not message.vocabulary.writes[message.current_request.task]
            )
        if withdraws:
            message.claim(SignalKind.WITHDRAW, match.span())


_AGREEING = pattern(r"^\W*(?:yes|yeah|yep|yup|sure|go ahead)\b")
_INSTEAD = pattern(r"\binstead\b(?! of)|\brather\b(?! than| not)|改成|改为|换成")


def _read_replacement(message: MessageScan) -> None:
    """A new task "instead" withdraws the current one."""
    current_request = message.current_request
    started = message.found(SignalKind.START)
    if not current_request or any(each.subject == current_request.task for each in started):
        # "I'll keep it" says nothing against the request that the same message asks for.
        keeping = [
            each for each in message.found(SignalKind.WITHDRAW) if "keep" in message.folded[slice(*each.span)]
        ]
        message.drop(keeping if started else [])
    if not current_request or not started or message.found(SignalKind.WITHDRAW):
        return
    if all(each.subject != current_request.task for each in started) and (
        word := _INSTEAD.search(message.folded)
    ):
        message.drop(message.found(SignalKind.AMEND))
        # The withdrawal must come first, so its quote opens no later than the new request's.
        start = min(message.clause(started[0].span[0])[0], word.start())
        message.findings.insert(
            0, SpanFinding(SignalKind.WITHDRAW, (start, max(word.end(), started[0].span[1])))
        )


def _read_withdrawn_id(message: MessageScan) -> None:
    """In "don't cancel B123" the id is no new value. It says which open request is withdrawn."""
    if message.found(SignalKind.START, SignalKind.INFORM):
        return
    held = [slot.value for request in message.state.requests for slot in request.slots.values()]
    for finding in message.negated_values[:1]:
        if (
            finding.value
            and finding.value in held
            and message.vocabulary.slots[finding.subject or ""].id_noun
        ):
            before = message.before(finding.span[0])
            if (forgetting := _FORGETTING.search(before)) and not message.found(SignalKind.WITHDRAW):
                message.add(SignalKind.WITHDRAW, (finding.span[0] - len(forgetting[0]), finding.span[1]))
            if message.found(SignalKind.WITHDRAW):
                message.findings.append(finding)


_FORGETTING = pattern(r"\b(?:forget|ignore) [a-z ]*$")


def _drop_covered_requests(message: MessageScan) -> None:
    """A task whose effect another one's write already has is part of that one, given one thing to act on."""
    vocabulary = message.vocabulary
    things = {
        str(each.value)
        for each in message.found(SignalKind.INFORM)
        if vocabulary.slots[each.subject or ""].id_noun
    }
    if len(things) > 1:
        return
    started = message.found(SignalKind.START)
    covering = {each.subject or "" for each in started}
    if (
        message.current_request
        and message.asked("confirm")
        and _AGREEING.search(message.folded)
        and not things
    ):
        covering.add(message.current_request.task)
    picking = message.asked_slot in message.slots_of_type("pick")
    if (
        message.current_request
        and picking
        and not message.found(SignalKind.INFORM)
        and not _INSTEAD.search(message.folded)
    ):
        covering.add(message.current_request.task)  # "refund it to my card", in the middle of an exchange
    waiting = (
        message.current_request
        and message.current_request.confirmation
        and not message.found(SignalKind.WITHDRAW)
    )
    if message.current_request and waiting and not message.found(SignalKind.INFORM, SignalKind.ANOTHER):
        covering.add(message.current_request.task)
    message.covered = [
        each
        for each in started
        if (writes := vocabulary.writes[each.subject or ""])
        and any(task != each.subject and writes <= vocabulary.does[task] for task in covering)
    ]
    message.drop(message.covered)
    if waiting and message.covered:
        message.add(SignalKind.PROGRESS, message.covered[0].span)
