"""Choose the slot that a value is for, when its type alone does not say."""

import re
from collections.abc import Callable

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import SignalKind
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.scan import TAKEN, pattern

# What may stand between a slot's name and its value.
_LINK = pattern(
    r"(?:[ :=#,-]|'s|\b(?:is|was|be|of|on|at|to|for|the|it|should|will|would|as|number|id|date|time|around"
    r"|about)\b"
    r"|号码?|[是为在就都也吧的]|改成|改为|换成|应该|[和跟与、](?:[\u4e00-\u9fff]{2,3})(?=都)){0,12}"
)


def is_named(message: MessageScan, slot: str, span: Span) -> bool:
    """Whether the slot's name or one of its cues leads up to these words."""
    words = message.vocabulary.slots[slot]
    return _leads_to(message, words.name, span) or _leads_to(message, words.cue, span)


def choose_slot(message: MessageScan, span: Span, slots: list[str]) -> str | None:
    """By name, then by cue, then by what was asked. None if that leaves several."""
    if len(slots) == 1:
        return slots[0]
    words = message.vocabulary.slots
    given = {finding.subject for finding in message.findings[-8:] if finding.kind is SignalKind.INFORM}
    collected = message.playbook.task_slots[message.current_request.task] if message.current_request else ()
    unread = message.rest[span[0] - len(message.before(span[0])) : span[0]].rpartition(TAKEN)[2]
    preferences: tuple[Callable[[str], object], ...] = (
        lambda slot: _leads_to(message, words[slot].name, span),
        lambda slot: _leads_to(message, words[slot].cue, span),
        lambda slot: words[slot].name.search(unread),
        lambda slot: slot not in given,
        lambda slot: slot == message.asked_slot,
        lambda slot: slot in collected,
        # While values are being collected a new one fills a gap. Later it may as well be a correction.
        lambda slot: message.asked_slot and message.known(slot) is None,
    )
    for prefers in preferences:
        slots = [slot for slot in slots if prefers(slot)] or slots
        if len(slots) == 1:
            return slots[0]
    return None


def _leads_to(message: MessageScan, phrases: re.Pattern[str], span: Span) -> bool:
    before = message.before(span[0])
    return any(_LINK.fullmatch(before, match.end()) for match in phrases.finditer(before))
