"""Words that pick among the options which a request has put before the customer, or soon will."""

import re
from collections.abc import Iterator

from turns.contracts.base import Span, Value
from turns.contracts.extraction import Doubt, SignalKind
from turns.language.option_phrases import PLAIN_WORDS
from turns.language.option_words import tokens_of, words_of
from turns.playbook import picks
from turns.playbook.slot_values import BadValue, parse_value
from turns.understanding.matching import Match, matches
from turns.understanding.message import TAKEN, Finding, Message, overlap
from turns.understanding.typed_values import id_spans
from turns.understanding.vocabulary import pattern

_ENQUIRING = pattern(
    r"\W*(?:(?:and|but|so|ok|okay|wait) )?(?:(?:what|how)(?! about)|when|where|why|which|is|are|does|did|will"
    r"|do (?:i|you))\b|.*(?:多少|多久|什么时候|怎么|为什么|有没有)"
)
_LEAD = pattern(r"(?:\b(?:the|my|a|an|to|on|use|using|with|just|only|also|both|for) )*$")
_TAIL = pattern(r"(?: (?:ones?|too|as well)\b|的?那[个件])*")


def read_cued_picks(message: Message) -> None:
    """In "the same as on B123" the id belongs to the pick, and is not the request's own."""
    for slot in message.slots_of_type("pick"):
        for cue in message.vocabulary.slots[slot].cue.finditer(message.folded):
            span = (cue.end(), message.clause(cue.start())[1])
            unasked = slot not in _open_picks(message) and span[0] < span[1] and message.is_free(span)
            if unasked and _will_collect(message, slot):
                message.claim(SignalKind.DESCRIBE, span, slot, message.folded[cue.start() : span[1]])


def read_picks(message: Message) -> None:
    slots = _open_picks(message)
    words = _about_this_request(message) if slots else ""
    for slot in slots:
        if finding := pick_in(message, slot, words):
            message.findings.append(finding)
            message.take(finding.span)
            words = _blanked(words, finding.span)
            _take_own_verbs(message, finding.span)


def pick_in(message: Message, slot: str, words: str) -> Finding | None:
    """`words` is the message with whatever is not to be read blanked."""
    request, playbook = message.in_hand, message.playbook
    assert request
    definition = playbook.slots[slot]
    asked = slot == message.asked_slot
    answer = picks.answer(playbook, slot, request.menus[slot], message.known(slot), words, asked)
    if answer is None:
        return None
    start, end = answer.span
    lead, tail = _LEAD.search(message.before(start)), _TAIL.match(message.folded, end)
    span = (start - len(lead[0]) if lead else start, tail.end() if tail else end)
    if not answer.settled:
        return Finding(SignalKind.DESCRIBE, span, slot, words.strip())
    if not definition.fills:
        return Finding(SignalKind.INFORM, span, slot, answer.value)
    picked: Value = picks.picks_in(answer.value)[0]["id"]
    try:
        value = parse_value(playbook.slots[definition.fills], picked, playbook, message.today)
    except BadValue:
        return Finding(Doubt.INVALID, span, definition.fills)
    return Finding(SignalKind.INFORM, span, definition.fills, value)


def read_early_words(message: Message) -> None:
    """What comes with a request may describe options that are not looked up yet. It is kept for then."""
    starts = sorted(message.found(SignalKind.START), key=lambda each: each.span)
    stretches = [(each.subject or "", _opening(message, each)) for each in starts]
    given = message.found(SignalKind.INFORM) or message.covered
    if not starts and given and message.in_hand and not message.found(SignalKind.AFFIRM, SignalKind.WITHDRAW):
        stretches = [(message.in_hand.task, 0)]
    ends = [*(start for _, start in stretches[1:]), len(message.text)]
    for (task, start), end in zip(stretches, ends, strict=False):
        slots = [message.playbook.slots[name] for name in message.playbook.task_slots[task]]
        if any(slot.type == "pick" and not slot.fills for slot in slots) and start < end:
            words, definition = early_words(message, (start, end)), message.playbook.tasks[task]
            known = (
                PLAIN_WORDS - {"all", "everything", "both", "original"},
                words_of(" ".join(definition.examples)),
            )
            if any(t.word.isalnum() and not any(t.word in each for each in known) for t in tokens_of(words)):
                message.add(SignalKind.DESCRIBE, (start, end), None, words)


def early_words(message: Message, span: Span) -> str:
    """Without the values that were read there, which describe no option and may be personal."""
    words = message.folded
    for finding in message.found(SignalKind.INFORM):
        if message.playbook.slots[finding.subject or ""].type != "pick":
            words = _blanked(words, finding.span)
    return re.sub(" +", " ", words[slice(*span)])[: picks.LONGEST_ANSWER].strip()


def _opening(message: Message, start: Finding) -> int:
    """Chinese often puts the object before the verb."""
    at = start.span[0]
    shared = sum(
        message.clause(each.span[0]) == message.clause(at) for each in message.found(SignalKind.START)
    )
    return at if message.folded[at].isascii() or shared > 1 else message.clause(at)[0]


def _open_picks(message: Message) -> list[str]:
    """The one that was asked for first. Then the latest, since that is the likeliest to be corrected."""
    request = message.in_hand
    if request is None:
        return []
    slots, asked = message.playbook.slots, message.asked_slot
    offered = [name for name in reversed(request.menus) if name in slots]
    # A list that only stands in for a value has done its work, unless that value is still being asked for.
    offered = [
        name
        for name in offered
        if not slots[name].fills or asked in (name, slots[name].fills) or _is_cued(message, name)
    ]
    if asked in offered and (slots[asked or ""].for_each or slots[asked or ""].many):
        return [asked or ""]
    return sorted(offered, key=lambda name: name != asked)


def _is_cued(message: Message, slot: str) -> bool:
    return bool(message.vocabulary.slots[slot].cue.search(message.folded))


def _will_collect(message: Message, slot: str) -> bool:
    tasks = {match.example.subject for match in matches(message.words, message.vocabulary.tasks)}
    tasks |= {message.in_hand.task} if message.in_hand else set()
    return any(slot in message.playbook.task_slots[task] for task in tasks)


def _about_this_request(message: Message) -> str:
    """The message without its questions, and without the clauses that turn to another request."""
    words = message.rest.replace(TAKEN, " ")
    for clause in message.clauses:
        if _ENQUIRING.match(message.folded, *clause) or any(_turns_away(message, clause)):
            words = _blanked(words, clause)
    return words


def _turns_away(message: Message, clause: Span) -> Iterator[bool]:
    request, playbook = message.in_hand, message.playbook
    assert request
    yield from (not _is_own(message, match) for match in _tasks_in(message, clause))
    labels = " ".join(o.label for menus in request.menus.values() for menu in menus for o in menu.options)
    fills = [name for name in request.menus if playbook.slots[name].fills]
    for name in message.slots_of_type("id"):
        held = request.slots.get(name)
        for span in id_spans(message, playbook.slots[name]) if held and held.value else ():
            written = message.folded[slice(*span)].lstrip("#")
            listed = any(_is_cued(message, each) for each in fills) or written in labels.lower()
            yield (
                overlap(span, clause)
                and not str(held and held.value).lower().endswith(written)
                and not listed
            )


def _tasks_in(message: Message, clause: Span) -> list[Match]:
    return list(matches(message.words_in(clause), message.vocabulary.tasks))


def _is_own(message: Message, match: Match) -> bool:
    """ "Refund it to my card", during a return, is about that return."""
    assert message.in_hand
    task, vocabulary = match.example.subject, message.vocabulary
    own = message.in_hand.task
    covered = bool(vocabulary.writes[task]) and vocabulary.writes[task] <= vocabulary.does[own]
    shared = all(word.stem in vocabulary.task_terms[own] for word in match.words)
    if task == own or covered or shared:
        return True
    # A task that asks for the very same things is a twin, and shares its ways of being asked for.
    return message.playbook.task_slots[task] == message.playbook.task_slots[own]


def _take_own_verbs(message: Message, span: Span) -> None:
    for clause in message.clauses:
        for match in _tasks_in(message, clause) if overlap(clause, span) else ():
            for word in match.words:
                message.take(word[:2])


def _blanked(words: str, span: Span) -> str:
    return words[: span[0]] + " " * (span[1] - span[0]) + words[span[1] :]
