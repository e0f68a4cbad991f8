"""Read free-text slots, and report answers that fit no slot."""

import re

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.playbook.slot_values import MAX_TEXT_LENGTH
from turns.core.readers.learned.shipped import Act
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.negation import CHANGE_TO
from turns.core.values.scan import TAKEN, pattern
from turns.core.values.stems import STOP_WORDS
from turns.core.values.utterances import is_question, is_substantial, is_yes_or_no

_MAX_TRIED = 12
_FRAME = pattern(
    r"\ufffc*+ ?(?:(?:i|we)(?:'d| would|'m| am|'re| are)? (?:like|want|need|prefer|think|looking for"
    r"|interested in)"
    r"(?! to\b)(?: some\b)?|it'?s|it is|how about|maybe)?(?![a-z])"
)
_CLOSING = pattern(r",? (?:please|thanks|would be (?:great|good|fine|nice|perfect)|is fine|will do)$")
_DANGLING = pattern(r"\b(?:in|on|at|for|to|from|of|with|and|the|an?|is|be)$")
_CAPITALISED = pattern(r"(?<= )(?!I\b)(?:(?:Dr|Mr|Ms|Mrs|St|[A-Z])\. |[A-Z][\w'&-]* )*[A-Z][\w'&-]*")
_PLACE_IN_A_SENTENCE = pattern(
    r"(?i:i|we|me)\b.{0,80}? (?:to|in|at) ((?:\d+ )?[A-Z][\w'&-]*(?: [A-Z][\w'&-]*)*)(?= and (?:I|we)\b|$)"
)
_LEAD = pattern(rf"(?:[\s,.:;!、。]|一下|下(?=[你贵])|关于|就是|{CHANGE_TO}|(?:is|to|about)\b){{0,8}}")
_TAIL = " \t\r\n,.:;!、。~吧啊呀哦了"
_ANOTHER_TOPIC = pattern(r"我(?:们|是|叫|姓)|你们|请|麻烦|尽快|联系|\b(?:i|we|my|please)\b")
_VAGUE = pattern(
    r"\b(?:soon|later|sometime|whenever|asap|some|a (?:bit|little|few|lot)|half|part|partial|most)\b|尽快"
    r"|过几天|回头|一些|一点|一半|部分"
)
# Asked what they need, people often answer by asking whether it is on offer.
_ON_OFFER = pattern(
    r"(?:请问)?(?:你们)?(?:有没有|能不能做|(?:有|能做|可以做|做|卖)(?=.*吗))"
    r"(?P<thing>[^,.?。吗]{2,30})吗?[? ]*"
)
_CORRECTING = pattern(r"不对|不是|错了|no\b")


def read_free_text(message: MessageScan) -> None:
    for slot in message.slots_of_type("text"):
        if message.has_finding_for(slot):
            continue
        span = _after_cue(message, slot)
        if (
            not span
            and slot == message.asked_slot
            and not message.vocabulary.slots[slot].cue.search(message.rest)
        ):
            span = _answer(message)
        if span and message.playbook.slots[slot].label.lower().endswith("name"):
            span = _name_in(message, span)
        elif span and message.vocabulary.slots[slot].is_proper_name:
            place = _PLACE_IN_A_SENTENCE.match(message.narrow, message.clause(span[0])[0], span[1])
            span = place.span(1) if place else span
        if span and span[1] - span[0] > MAX_TEXT_LENGTH:
            message.claim(Doubt.OUT_OF_RANGE, span, slot)
        elif span:
            message.claim(SignalKind.INFORM, span, slot, message.text[slice(*span)])


def _answer(message: MessageScan) -> Span | None:
    """The first words that say something, without the "I'd like" or "would be great" around them."""
    offer = _ON_OFFER.fullmatch(message.rest)
    if offer and message.is_free(offer.span()) and is_substantial(offer["thing"]):
        return offer.span("thing")
    for opening, _ in message.clauses[:_MAX_TRIED]:
        frame = _FRAME.match(message.rest, opening)
        if span := _words_from(message, frame.end() if frame else opening):
            closing = _CLOSING.search(message.folded, max(span[0], span[1] - 30), span[1])
            return (span[0], closing.start()) if closing else span
    return None


def _name_in(message: MessageScan, span: Span) -> Span | None:
    """A slot for a name takes the one run of capitalised words in a sentence, or a short answer whole."""
    words = message.folded[slice(*span)].split()
    if len(words) <= 4 and STOP_WORDS.isdisjoint(words[1:]) and words[0] not in ("i", "we", "it", "that"):
        return span
    names = [name.span() for name in _CAPITALISED.finditer(message.narrow, span[0] + 1, span[1])]
    return names[0] if len(names) == 1 else None


def _after_cue(message: MessageScan, slot: str) -> Span | None:
    words = message.vocabulary.slots[slot]
    cues = list(words.cue.finditer(message.folded))[:_MAX_TRIED]
    # A passing "I need…" must not overwrite what was given, so a second value has to be announced.
    announced = (
        message.found(SignalKind.AMEND)
        or words.name.search(message.folded)
        or _CORRECTING.match(message.folded)
    )
    if message.known(slot) is not None and slot != message.asked_slot and not announced:
        return None
    for cue in cues:
        if message.negates(cue.span()) or message.in_question(cue.start()):
            continue
        start = cue.end()
        while further := words.cue.match(message.folded, start):
            start = further.end()
        if span := _words_from(message, start):
            if message.current_request:
                message.take((cue.start(), start))
            return span
    return None


def _words_from(message: MessageScan, start: int) -> Span | None:
    """From here to whatever has been read as something else, going on over clauses that add detail."""
    lead = _LEAD.match(message.folded, start)
    start = lead.end() if lead else start
    if start >= len(message.text):
        return None
    clause = message.clause(start)
    end = _unread_end(message, start, clause[1])
    if not is_substantial(message.folded[start:end].rstrip(_TAIL)) or message.in_question(start):
        return None
    if end < clause[1] and _DANGLING.search(message.folded[start:end].rstrip()):
        return None
    if end == clause[1]:
        for following in message.clauses[message.clauses.index(clause) + 1 :]:
            said = message.rest[slice(*following)]
            if TAKEN in said or _ANOTHER_TOPIC.match(said) or not is_substantial(said.rstrip(_TAIL)):
                break
            end = following[1]
    return start, start + len(message.folded[start:end].rstrip(_TAIL))


def _unread_end(message: MessageScan, start: int, end: int) -> int:
    taken = message.rest.find(TAKEN, start, end)
    if taken < 0:
        return end
    # The words that introduce the next value belong to that value.
    for words in message.vocabulary.slots.values():
        for phrases in (words.name, words.cue):
            for match in phrases.finditer(message.folded, max(start, taken - 12), taken):
                end = min(end, match.start())
    return start + len(
        re.sub("(?:我们|我的|我|联系|在|是|and|my| )+$", "", message.folded[start : min(end, taken)][:2000])
    )


def read_failed_answer(message: MessageScan) -> None:
    """An answer that is not of the asked slot's type is reported, and changes nothing."""
    slot = message.asked_slot
    if not slot or any(each.kind not in (SignalKind.GREET, SignalKind.AMEND) for each in message.findings):
        return
    left = message.rest.replace(TAKEN, " ").strip()
    if TAKEN in message.rest and not message.findings:
        return
    if not left.strip(_TAIL) or is_question(left) or is_yes_or_no(left):
        return
    if message.candidates or message.says_only(Act.WAIT, Act.COURTESY):
        return
    whole = (message.clauses[0][0], message.clauses[-1][1])
    measured = message.playbook.slots[slot].type in ("money", "number", "date", "time")
    message.add(Doubt.VAGUE if measured and _VAGUE.search(left) else Doubt.INVALID, whole, slot)
