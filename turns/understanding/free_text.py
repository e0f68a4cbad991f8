"""Slots that take the customer's own words, and answers that fit no slot."""

import re

from turns.contracts.base import Span
from turns.contracts.extraction import Doubt, SignalKind
from turns.playbook.slot_values import LONGEST_TEXT
from turns.understanding.message import TAKEN, Message, is_question
from turns.understanding.negation import negated
from turns.understanding.remarks import is_small_talk
from turns.understanding.stance import is_yes_or_no
from turns.understanding.vocabulary import pattern

_LEAD = pattern(r"(?:[\s,.:;!、。]|一下|下(?=[你贵])|关于|就是|改成|改为|换成|(?:is|to|about)\b){0,8}")
_TAIL = " \t\r\n,.:;!、。~吧啊呀哦了"
_EMPTY = pattern(
    r"(?:[^a-z\u00c0-\u024f\u4e00-\u9fff]|我们?|你们?|[的了啊呀哦呢吧哈呵嘿额呃嗯哎唉个]|一?下|咨询|了解|问问|看看|东西|事情?|问题|帮助|帮忙|想|要|点|有|些"
    r"|\b(?:um+|uh+|hm+|lol|(?:ha)+|help|something|stuff|test)\b)*+"
)
_GIBBERISH = pattern(
    r"(.{1,2})\1{2,}|[^aeiouy\W\d]{5,}|.*(?:asdf|sdfg|qwer|zxcv|hjkl|[b-df-hj-np-tv-xz]{6}).*"
)
_ANOTHER_TOPIC = pattern(r"我(?:们|是|叫|姓)|你们|请|麻烦|尽快|联系|\b(?:i|we|my|please)\b")
_VAGUE = pattern(
    r"\b(?:soon|later|sometime|whenever|asap|some|a (?:bit|little|few|lot)|half|part|partial|most)\b|尽快|过几天|回头|一些|一点|一半|部分"
)
_PRONOUN_USE = pattern(r"'s| (?:is|was|has|had|does|did|will|would|says|seems|looks|came|arrived|broke)\b")
_PLEASANTRY = pattern(r"(?:[\W]|\b(?:um+|uh+|hm+|sorry|one (?:sec|second|moment)|just a \w+|let me \w+)\b)*+")


def is_substantial(folded: str) -> bool:
    """Whether words can be a free-text value: no greeting, yes or no, question or gibberish."""
    return not (
        len(folded) < 2
        or _EMPTY.fullmatch(folded)
        or _GIBBERISH.fullmatch(folded)
        or is_small_talk(folded)
        or is_yes_or_no(folded)
        or is_question(folded)
    )


def read_free_text(message: Message) -> None:
    for slot in message.slots_of_type("text"):
        if message.speaks_of(slot):
            continue
        span = _after_cue(message, slot)
        if (
            not span
            and slot == message.asked_slot
            and not message.vocabulary.slots[slot].cue.search(message.rest)
        ):
            span = next(
                filter(None, (_words_from(message, start) for start, _ in message.clauses[:12])), None
            )
        if span and span[1] - span[0] > LONGEST_TEXT:
            message.claim(Doubt.OUT_OF_RANGE, span, slot)
        elif span:
            message.claim(SignalKind.INFORM, span, slot, message.text[slice(*span)])


def _after_cue(message: Message, slot: str) -> Span | None:
    words = message.vocabulary.slots[slot]
    cues = list(words.cue.finditer(message.folded))[:12]
    # A passing "I need…" must not overwrite what was given, so a second value has to be announced.
    announced = (
        message.found(SignalKind.AMEND)
        or words.name.search(message.folded)
        or _CORRECTING.match(message.folded)
    )
    if message.known(slot) is not None and slot != message.asked_slot and not announced:
        return None
    for cue in cues:
        if negated(message, cue.span()) or message.in_question(cue.start()):
            continue
        start = cue.end()
        while further := words.cue.match(message.folded, start):
            start = further.end()
        if span := _words_from(message, start):
            return span
    return None


_CORRECTING = pattern(r"不对|不是|错了|no\b")


def _words_from(message: Message, start: int) -> Span | None:
    """From here to whatever has been read as something else, going on over clauses that add detail."""
    lead = _LEAD.match(message.folded, start)
    start = lead.end() if lead else start
    if start >= len(message.text):
        return None
    clause = message.clause(start)
    end = _unread_end(message, start, clause[1])
    if not is_substantial(message.folded[start:end].rstrip(_TAIL)) or message.in_question(start):
        return None
    if end == clause[1]:
        for following in message.clauses[message.clauses.index(clause) + 1 :]:
            said = message.rest[slice(*following)]
            if TAKEN in said or _ANOTHER_TOPIC.match(said) or not is_substantial(said.rstrip(_TAIL)):
                break
            end = following[1]
    return start, start + len(message.folded[start:end].rstrip(_TAIL))


def _unread_end(message: Message, start: int, end: int) -> int:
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


def read_shorthand(message: Message) -> None:
    started = message.found(SignalKind.START)
    tasks = {each.subject or "" for each in started} or ({message.in_hand.task} if message.in_hand else set())
    for slot, definition in message.playbook.slots.items():
        collected = any(slot in message.playbook.task_slots[task] for task in tasks)
        if not definition.shorthand or not collected or message.speaks_of(slot):
            continue
        for match in message.vocabulary.slots[slot].shorthand.finditer(message.folded):
            if _stands_for(message, slot, match.span(), bool(definition.shorthand.means)):
                message.add(SignalKind.SHORTHAND, match.span(), slot)
                break


def _stands_for(message: Message, slot: str, span: Span, worked_out: bool) -> bool:
    before, after = message.before(span[0]), message.after(span[1])
    if (
        negated(message, span)
        or _PRONOUN_USE.match(after)
        or before.endswith(("thanks for ", "that's ", "thats "))
    ):
        return False
    start, end = message.clause(span[0])
    requested = any(start <= each.span[0] < end for each in message.found(SignalKind.START))
    several_words = " " in message.folded[slice(*span)] or not message.folded[span[0]].isascii()
    if not worked_out:
        # A bare pronoun points back only as the object of a request, or as the whole answer.
        return requested or (
            slot == message.asked_slot and (several_words or not (before + after).strip(" .!"))
        )
    if slot == message.asked_slot or requested:
        return True
    return several_words or bool(message.found(SignalKind.AMEND))


def read_failed_answer(message: Message) -> None:
    """An answer that is not of the asked slot's type is reported, and changes nothing."""
    slot = message.asked_slot
    if not slot or any(each.kind not in (SignalKind.GREET, SignalKind.AMEND) for each in message.findings):
        return
    left = message.rest.replace(TAKEN, " ").strip()
    if TAKEN in message.rest and not message.findings:
        return
    if not left.strip(_TAIL) or is_question(left) or is_yes_or_no(left):
        return
    if left.isascii() and _PLEASANTRY.fullmatch(left):
        return
    whole = (message.clauses[0][0], message.clauses[-1][1])
    measured = message.playbook.slots[slot].type in ("money", "number", "date", "time")
    message.add(Doubt.VAGUE if measured and _VAGUE.search(left) else Doubt.INVALID, whole, slot)
