"""Phrases that stand for a value which code knows: "all of it", "the same one"."""

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import SignalKind
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.scan import pattern
from turns.core.values.text import inside

_AS_SUBJECT = pattern(r"'s| (?:is|was|has|had|does|did|will|would|says|seems|looks|came|arrived|broke)\b")
# Between a request and its object: a value at most, and a short word such as "on".
_GOVERNS = pattern(r"[ \ufffc]*(?:(?:me|back) [ \ufffc]*)?(?:[a-z]{1,4} )?")
_IDIOM = pattern(r"\b(?:thanks? (?:you )?for|that'?s|that is|at|after|what(?:'?s| is) the) $|[其应]$")
_INTRODUCES = pattern(
    r"\b(?:another|other|second)\b|\b(?:ha(?:ve|s)|made|placed|bought|ordered|booked) an?\b"
    r"(?! question| problem)|还有|另[一外]|[买订]了"
)


def read_shorthand(message: MessageScan) -> None:
    tasks = {each.subject or "" for each in message.found(SignalKind.START)}
    if not tasks and message.current_request:
        tasks = {message.current_request.task}
    for slot, definition in message.playbook.slots.items():
        collected = any(slot in message.playbook.task_slots[task] for task in tasks)
        if not definition.shorthand or not collected or message.has_finding_for(slot):
            continue
        for match in message.vocabulary.slots[slot].shorthand.finditer(message.folded):
            if _stands_for(message, slot, match.span(), bool(definition.shorthand.means)):
                message.add(SignalKind.SHORTHAND, match.span(), slot)
                break


def _stands_for(message: MessageScan, slot: str, span: Span, worked_out: bool) -> bool:
    before, after = message.before(span[0]), message.after(span[1])
    asked = slot == message.asked_slot
    several_words = " " in message.folded[slice(*span)] or not message.folded[span[0]].isascii()
    if any(inside(span, each.span) for each in message.found(SignalKind.INFORM, SignalKind.QUESTION)):
        return False
    if (
        message.negates(span)
        or _IDIOM.search(before)
        or (_AS_SUBJECT.match(after) and not (asked and several_words))
    ):
        return False
    nearby = [
        each.span
        for each in message.found(SignalKind.START)
        if message.clause(each.span[0]) == message.clause(span[0])
    ]
    if worked_out:
        return asked or several_words or bool(nearby or message.found(SignalKind.AMEND))
    if _may_be_a_new_record(message, slot, span):
        return False
    if several_words:
        return asked or bool(message.found(SignalKind.START))
    # A bare pronoun points back only as the object of a request, or as the whole answer.
    governed = any(
        start < span[0] and _GOVERNS.fullmatch(message.rest, end, span[0]) for start, end in nearby
    )
    governed = governed or any(inside(span, request) for request in nearby)
    return governed or (asked and not (before + after).strip(" .!"))


def _may_be_a_new_record(message: MessageScan, slot: str, span: Span) -> bool:
    """As in "I have another booking, cancel it". Where a pick finds the record, its lookups tell."""
    has_pick = any(each.fills == slot for each in message.playbook.slots.values())
    return not has_pick and bool(_INTRODUCES.search(message.folded, 0, span[0]))
