"""Choose the slot that a value is for, when its type alone does not say."""

from collections.abc import Callable

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import SignalKind
from turns.core.parsing.slot_values import leads_to
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.scan import TAKEN


def choose_slot(message: MessageScan, span: Span, slots: list[str]) -> str | None:
    """By name, then by cue, then by what was asked. None if that leaves several."""
    if len(slots) == 1:
        return slots[0]
    words = message.vocabulary.slots
    given = {finding.subject for finding in message.findings[-8:] if finding.kind is SignalKind.INFORM}
    collected = message.playbook.task_slots[message.current_request.task] if message.current_request else ()
    unread = message.rest[span[0] - len(message.before(span[0])) : span[0]].rpartition(TAKEN)[2]
    preferences: tuple[Callable[[str], object], ...] = (
        lambda slot: leads_to(message, words[slot].name, span),
        lambda slot: leads_to(message, words[slot].cue, span),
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
    # Slots that share a cue take its value in the playbook's order.
    return next((slot for slot in slots if leads_to(message, words[slot].cue, span)), None)
