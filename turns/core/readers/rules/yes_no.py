"""Read yes and no. A yes counts only if every other word of the message is known to leave it unchanged."""

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.parsing.findings import SpanFinding
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.scan import pattern
from turns.core.values.stems import STOP_WORDS, stem, terms_of
from turns.core.values.text import overlap
from turns.core.values.utterances import FILLER, HEDGE, NO, YES, is_yes_or_no

# These hold back a summary. Said at any other time they refuse nothing.
_PAUSE = pattern(r"wait|hold on|hang on|等等|等一下|稍等")
_FAULT = pattern(r"(?<!not )(?<!nothing )\b(?:wrong|incorrect)\b|[说写打填搞弄记]错")
_CONDITION = pattern(
    r"\b(?:if|but|unless|provided|providing|assuming|as long as|so long as|only|except|though|although"
    r"|however|first|before|after|once|until|later|instead|actually|wrong|incorrect)\b"
    r"|如果|要是|只要|除非|但|不过|前提|的话|先|等(?![你您]们?的?(?:电话|消息|联系)[ .!。]*$)"
)
_JOINS = pattern(r"\b(?:also|too|as well|and|another|btw|by the way)\b|另外|顺便|还[有要想]|再")
_LEAD_IN = frozenset(
    (*STOP_WORDS, "want", "like", "need", "tell", "know", "one", "more", "thing", "question")
)
_ECHO = frozenset(
    ("it", "that", "this", "the", "my", "to", "on", "for", "with", "me", "i", "want", "number", "is")
)
# Before a question, these only mean "I heard you".
_MERE_OPENER = pattern(r"ok\w*|k+|right|alright|all right|good|great|fine|好.?|行|嗯+")
_NEXT_WORD = pattern(r"[a-z0-9]+(?:'[a-z]+)?")


def read_yes_or_no(message: MessageScan) -> None:
    yes = _plain_yes(message)
    no = NO.search(message.rest)
    if message.asked("confirm"):
        no = no or _FAULT.search(message.folded)
    if yes and not (no and not overlap(no.span(), yes)):
        _answer_yes(message, yes)
    elif message.asked("confirm") or message.asked("permission"):
        _read_other_than_yes(message, no.span() if no else None)
    elif (
        no
        and not _PAUSE.fullmatch(no[0])
        and all(each.kind is SignalKind.GREET for each in message.findings)
        and _is_own_clause(message, no.span())
    ):
        _answer_no(message, no.span())


def _is_own_clause(message: MessageScan, no: Span) -> bool:
    """With no summary to answer, a no inside a longer clause is about something else."""
    return is_yes_or_no(message.before(no[0]) + " " + message.after(no[1]))


def _answer_yes(message: MessageScan, span: Span) -> None:
    if message.asked("confirm"):
        # Values that only repeat the summary must not cancel its confirmation.
        message.drop([finding for finding in message.findings if _repeats(message, finding)])
    if message.asked("permission") and message.state.asked:
        message.claim(SignalKind.GRANT, span, message.state.asked.subject)
    elif message.asked("confirm") or not message.found(
        SignalKind.INFORM, SignalKind.START, SignalKind.QUESTION
    ):
        message.claim(SignalKind.AFFIRM, span)


def _answer_no(message: MessageScan, span: Span) -> None:
    said = message.folded[slice(*span)]
    if message.asked("permission") and message.state.asked:
        message.claim(SignalKind.REFUSE, span, message.state.asked.subject)
    elif not message.asked_slot:
        message.claim(SignalKind.DENY, span)
    elif _FLAT_NO.fullmatch(said) and all(each.kind is SignalKind.GREET for each in message.findings):
        alone = not FILLER.sub("", message.rest.replace(said, "", 1)).strip("\ufffc")
        if alone:
            message.claim(SignalKind.DECLINE, span, message.asked_slot)


_FLAT_NO = pattern(r"no+|nope|nah|no way|n|\w+ not|不行|不可以|(?:先|暂时)?(?:不要|不用|不需要|不|否|没有)")


def _read_other_than_yes(message: MessageScan, no: Span | None) -> None:
    """Anything but a plain yes, to a question that needs one."""
    doubt = HEDGE.search(message.rest)
    yes = _first_yes(message, no)
    repeats = [finding for finding in message.findings if _repeats(message, finding)]
    changes = [each for each in message.findings if each.kind in _CHANGES and not _repeats(message, each)]
    if changes:
        return  # the change says more than a "no" before it would
    if no and not yes and not doubt:
        _answer_no(message, no)
        message.drop(repeats + message.found(SignalKind.AMEND))
    elif doubt or yes:
        message.drop(repeats)
        message.add(Doubt.CONDITIONAL, (message.clauses[0][0], message.clauses[-1][1]))
    elif any(each.kind is SignalKind.START for each in repeats) and not message.found(SignalKind.ANOTHER):
        # "Cancel it", said to the summary of a cancellation, can mean either.
        message.drop(repeats)
        message.add(Doubt.AMBIGUOUS, message.clause(repeats[0].span[0]))


_CHANGES = (
    *(SignalKind.INFORM, SignalKind.SHORTHAND, SignalKind.DECLINE, SignalKind.WITHDRAW, SignalKind.PERSON),
    *(SignalKind.GRANT, SignalKind.REFUSE, SignalKind.DESCRIBE),
)


def _first_yes(message: MessageScan, no: Span | None) -> Span | None:
    """A yes that opens a clause, as opposed to the 是 or "right" in the middle of one."""
    for match in YES.finditer(message.rest):
        opens = not FILLER.sub("", message.before(match.start()))
        if opens and not (no and overlap(no, match.span())):
            return match.span()
    return None


def _repeats(message: MessageScan, finding: SpanFinding) -> bool:
    request = message.current_request
    if not request or not message.asked("confirm"):
        return False
    if finding.kind is SignalKind.INFORM:
        return message.known(finding.subject or "") == finding.value
    if finding.kind is SignalKind.SHORTHAND:
        shorthand = message.playbook.slots[finding.subject or ""].shorthand
        return bool(shorthand and not shorthand.means)
    return finding.kind is SignalKind.START and finding.subject == request.task and not _is_new(message)


def _is_new(message: MessageScan) -> bool:
    """Whether the current task is being asked for once more, on something else."""
    # The qualifiers are read just before yes and no, so they are the last findings.
    return any(each.kind is SignalKind.ANOTHER for each in message.findings[-2:])


def _plain_yes(message: MessageScan) -> Span | None:
    text = message.folded
    first = YES.search(text)
    if not first or HEDGE.search(text) or _CONDITION.search(text) or message.found(SignalKind.WITHDRAW):
        return None
    starting = {finding.span[0]: finding for finding in message.findings}
    yes, position = None, 0
    while position < len(text):
        finding = starting.get(position)
        if (match := YES.match(text, position)) and not (finding and finding.span[1] > match.end()):
            yes, position = yes or match.span(), match.end()
        elif finding and _repeats(message, finding):
            position = finding.span[1]
        elif match := FILLER.match(text, position):
            position = match.end()
        elif yes and (end := _side_request_end(message, position, yes) or _echo_end(message, position)):
            position = end
        else:
            return None
    return yes


def _echo_end(message: MessageScan, position: int) -> int | None:
    """Where a word ends that only names what the summary is about."""
    if not message.current_request:
        return None
    for slot, words in message.vocabulary.slots.items():
        if message.known(slot) is not None and (name := words.name.match(message.folded, position)):
            return name.end()
    for term in message.vocabulary.task_terms[message.current_request.task]:
        if not term.isascii() and message.folded.startswith(term, position):
            return position + len(term)
    word = _NEXT_WORD.match(message.folded, position)
    if not word:
        return None
    said = message.vocabulary.speller.correct(word[0])
    naming = (
        *message.vocabulary.id_nouns,
        *terms_of(message.playbook.tasks[message.current_request.task].label),
    )
    echoes = said in _ECHO or stem(said) in naming or said in ("please", "thanks")
    done_anyway = not message.is_free(word.span()) and not any(
        overlap(finding.span, word.span()) for finding in message.findings
    )
    return word.end() if echoes or (done_anyway and _is_task_word(message, said)) else None


def _is_task_word(message: MessageScan, word: str) -> bool:
    return any(stem(word) in terms for terms in message.vocabulary.task_terms.values())


def _side_request_end(message: MessageScan, position: int, yes: Span) -> int | None:
    """Where a separate request or question that opens here ends. It leaves the yes before it standing."""
    if _MERE_OPENER.fullmatch(message.folded, *yes):
        return None
    end = message.clause(position)[1]
    ahead = [each for each in message.findings if position <= each.span[0] < end]
    side_requests = [each for each in ahead if _is_side_request(message, each)]
    if not side_requests or any(
        each.kind in (SignalKind.WITHDRAW, SignalKind.AMEND, *Doubt) for each in ahead
    ):
        return None
    start = min(each.span[0] for each in side_requests)
    if any(each.kind is SignalKind.INFORM and each.span[0] < start for each in ahead):
        return None
    own = (
        message.playbook.task_slots[side_requests[0].subject or ""]
        if side_requests[0].kind is SignalKind.START
        else ()
    )
    if any(each.kind is SignalKind.INFORM and each.subject not in own for each in ahead):
        return None
    lead = message.words_in((position, start))
    return (
        end
        if all(word.text in _LEAD_IN or word.stem in message.vocabulary.id_nouns for word in lead)
        else None
    )


def _is_side_request(message: MessageScan, finding: SpanFinding) -> bool:
    if finding.kind is SignalKind.QUESTION:
        return True
    if finding.kind is not SignalKind.START:
        return False
    if message.current_request and finding.subject == message.current_request.task:
        return _is_new(message)
    return not message.vocabulary.writes[finding.subject or ""] or bool(_JOINS.search(message.folded))
