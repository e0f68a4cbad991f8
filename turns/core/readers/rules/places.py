"""Read `place` slots."""

import re
from collections.abc import Iterator

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.parsing.slot_values import VAGUE_PLACE, is_named, vague_place
from turns.core.readers.rules.scan import MessageScan
from turns.core.readers.rules.slot_assignment import choose_slot
from turns.core.values.negation import CHANGE_TO
from turns.core.values.places import CHINESE_PLACES, ENGLISH_PLACES, US_STATES
from turns.core.values.scan import pattern
from turns.core.values.stems import STOP_WORDS
from turns.core.values.text import HAN
from turns.core.values.utterances import is_set_phrase

_NOT_IN_NAMES = "我你您他们的了在是有不没这那哪个想要找做和跟或吗呢吧啊就也都很城地小园校社景郊分总公"
_NAME_CHARACTER = rf"(?:(?![{_NOT_IN_NAMES}])[{HAN}])"
_KNOWN_HAN = "|".join(sorted(CHINESE_PLACES, key=lambda name: (-len(name), name)))
_DIVISION = r"(?:省|市(?![场区])|(?:壮族|回族|维吾尔)?自治区|特别行政区|新区)"
_HAN_PLACE = pattern(
    rf"(?:(?:{_KNOWN_HAN}){_DIVISION}?){{1,3}}(?:{_NAME_CHARACTER}{{1,3}}[市区县镇](?![场域])){{0,2}}"
)
_HAN_DIVISION = pattern(rf"(?:^|(?<=[在是于自成为到 ,:])){_NAME_CHARACTER}{{2,4}}[省市区县镇州旗](?![场域])")
_HAN_NAME = pattern(rf"(?<=[在于自]){_NAME_CHARACTER}{{2,3}}(?=[ ,.!。]|$)")
_ENGLISH_PLACE = pattern(
    rf"\b(?:{'|'.join(sorted(map(str.lower, ENGLISH_PLACES), key=lambda n: (-len(n), n)))})\b"
)
_PROPER_NAME = re.compile(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+){0,2}\b(?!')")
_STATE_AFTER = re.compile(rf",? (?:{'|'.join(US_STATES)})\b")
_INTRODUCED = pattern(rf"\b(?:in|near|from|around) $|(?:在|是|来自|位于|{CHANGE_TO}|改到|搬到了?) ?$")
_PART_OF_A_NAME = pattern(r"人(?!民)|大学|银行|出差|旅游|[东西南北中]?路|产的|品牌|(?<=[a-z]) [A-Z][a-z]")
_BUILDING = pattern(r"\b(?:station|airport|cent(?:er|re)|hotel|inn|street|road|avenue|building)\b")
_BESIDE = pattern(rf"(?:[\W\d]|[{HAN}]{{0,1}}|这边|那边|please|不对|不是|我们|sorry|actually|no){{0,3}}")
_CALENDAR = pattern(r"(?:january|february|march|april|may|june|july|august|\w+ember|october|\w+day)\b")


def read_places(message: MessageScan) -> None:
    slots = message.slots_of_type("place")
    if not slots:
        return
    asked = message.asked_slot in slots
    for span, known in _names(message):
        if not message.is_free(span):
            continue
        named = any(is_named(message, slot, span) for slot in slots)
        introduced = named or bool(_INTRODUCED.search(message.before(span[0])))
        if message.negates(span):
            message.take(span)
        elif _is_meant(message, span, known, introduced, asked) and (
            slot := choose_slot(message, span, slots)
        ):
            if vague := vague_place(message, span):
                message.claim(Doubt.AMBIGUOUS, vague, slot)
            else:
                message.claim(SignalKind.INFORM, span, slot, message.text[slice(*span)])
    if (
        asked
        and not message.has_finding_for(message.asked_slot or "")
        and (nowhere := VAGUE_PLACE.search(message.rest))
    ):
        message.claim(Doubt.VAGUE, nowhere.span(), message.asked_slot)


def _is_meant(message: MessageScan, span: Span, known: bool, introduced: bool, asked: bool) -> bool:
    if _PART_OF_A_NAME.match(message.narrow, span[1]) and not vague_place(message, span):
        return False
    if known and (introduced or asked or vague_place(message, span)):
        return True
    alone = _BESIDE.fullmatch(message.before(span[0])) and _BESIDE.fullmatch(message.after(span[1]))
    if known:
        spaced = (
            not message.text[span[0]].isascii()
            and not f"{message.folded[span[0] - 1 : span[0]]}{message.folded[span[1] : span[1] + 1]}".strip()
        )
        return bool(alone) or spaced
    if message.text[span[0]].isascii():
        if not asked and _BUILDING.search(message.folded, span[0], span[1] + 40):
            return False
        return (introduced and not message.before(span[0]).endswith("from ")) or (asked and bool(alone))
    return asked or (introduced and bool(_HAN_DIVISION.fullmatch(message.folded[slice(*span)])))


def _names(message: MessageScan) -> Iterator[tuple[Span, bool]]:
    """Each name that could be a place, and whether it is a known one."""
    if not message.rest.isascii():
        for names, known in ((_HAN_PLACE, True), (_HAN_DIVISION, False), (_HAN_NAME, False)):
            for match in names.finditer(message.rest):
                if not VAGUE_PLACE.search(match[0]):
                    yield match.span(), known
    for match in _ENGLISH_PLACE.finditer(message.rest):
        yield _with_state(message, match.span()), True
    for match in _PROPER_NAME.finditer(message.narrow):
        written = match[0].lower()
        ignored = written.partition(" ")[0] in STOP_WORDS or is_set_phrase(written)
        if not ignored and message.playbook.language == "en" and not _CALENDAR.match(written):
            yield _with_state(message, match.span()), False


def _with_state(message: MessageScan, span: Span) -> Span:
    state = _STATE_AFTER.match(message.narrow, span[1])
    return (span[0], state.end()) if state else span
