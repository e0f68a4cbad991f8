"""Which slot a value is for, when its type alone does not say."""

from turns.contracts.base import Span
from turns.contracts.extraction import SignalKind
from turns.understanding.message import Message
from turns.understanding.vocabulary import pattern

# What may stand between a slot's name and its value.
_LINK = pattern(
    r"(?:[ :=#,-]|'s|\b(?:is|was|be|of|on|at|to|for|the|it|should|will|would|as|number|id|date|time|around|about)\b"
    r"|号码?|[是为在就都也吧的]|改成|改为|换成|应该|[和跟与、](?:[\u4e00-\u9fff]{2,3})(?=都)){0,12}"
)


def distance_from_name(message: Message, slot: str, span: Span) -> int | None:
    """How far back the slot's name or cue stands, if only linking words lie between."""
    before, words = message.before(span[0]), message.vocabulary.slots[slot]
    ends = [match.end() for phrases in (words.name, words.cue) for match in phrases.finditer(before)]
    return min((len(before) - end for end in ends if _LINK.fullmatch(before, end)), default=None)


def is_named(message: Message, slot: str, span: Span) -> bool:
    return distance_from_name(message, slot, span) is not None


def choose_slot(message: Message, span: Span, slots: list[str]) -> str | None:
    """By name, then by what was asked, then by what is still missing. None if that leaves several."""
    if len(slots) == 1:
        return slots[0]
    distances = {slot: far for slot in slots if (far := distance_from_name(message, slot, span)) is not None}
    if distances:
        slots = [slot for slot, far in distances.items() if far == min(distances.values())]
    elif in_clause := [slot for slot in slots if _is_in_clause(message, slot, span)]:
        slots = in_clause
    given = {finding.subject for finding in message.findings[-8:] if finding.kind is SignalKind.INFORM}
    collected = message.playbook.task_slots[message.in_hand.task] if message.in_hand else ()
    for preferred in (
        [slot for slot in slots if slot not in given],
        [slot for slot in slots if slot == message.asked_slot and slot not in given],
        [slot for slot in slots if slot in collected],
        [slot for slot in slots if message.known(slot) is None and not message.asked("confirm")],
    ):
        slots = [slot for slot in slots if slot in preferred] or slots
    return slots[0] if len(slots) == 1 else None


def _is_in_clause(message: Message, slot: str, span: Span) -> bool:
    unread = message.rest[span[0] - len(message.before(span[0])) : span[0]].rpartition("\ufffc")[2]
    return bool(message.vocabulary.slots[slot].name.search(unread))
