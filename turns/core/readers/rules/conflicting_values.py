"""Resolve several values for one slot in one message: a correction, a list, or an ambiguity."""

from itertools import pairwise

from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.parsing.findings import SpanFinding
from turns.core.readers.rules.scan import MessageScan
from turns.core.readers.rules.unrelated_values import drop_unrelated_values
from turns.core.values.negation import CORRECTION
from turns.core.values.scan import pattern

_OR = pattern(r"\bor\b|^ ?[/~到至] ?$|或|还是")
_CORRECTED = pattern(CORRECTION)
_FROM_TO = pattern(r" (?:to|with) ")
_CHANGING = pattern(
    r"\b(?:change|changed|replace|update|switch|upgrade|downgrade|lower|raise|reduce|increase|moved?)\b"
)


def resolve_conflicting_values(message: MessageScan) -> None:
    drop_unrelated_values(message)
    by_slot: dict[str, list[SpanFinding]] = {}
    for finding in sorted(message.found(SignalKind.INFORM), key=lambda each: each.span):
        by_slot.setdefault(finding.subject or "", []).append(finding)
    dropped: list[SpanFinding] = []
    for slot, values in by_slot.items():
        dropped += _superseded(message, slot, values)
    message.drop(dropped)


def _superseded(message: MessageScan, slot: str, values: list[SpanFinding]) -> list[SpanFinding]:
    superseded = []
    definition = message.playbook.slots[slot]
    listable = definition.type == "id" and definition.scope == "request"
    for one, other in pairwise(values):
        if one.value == other.value:
            continue
        between = message.folded[one.span[1] : other.span[0]]
        changed = _FROM_TO.fullmatch(between) and _CHANGING.search(message.before(one.span[0]))
        if changed or (_CORRECTED.search(between) and not _OR.search(between) and len(between) < 40):
            superseded.append(one)
        elif _OR.search(between) or not (
            listable or _is_one_each(message, slot) or _one_is_withdrawn(message, one, other)
        ):
            message.add(Doubt.AMBIGUOUS, (one.span[0], other.span[1]), slot)
            return values
    return superseded


def _is_one_each(message: MessageScan, slot: str) -> bool:
    """Two amounts do not conflict when each comes with its own id."""
    if message.playbook.slots[slot].scope != "request":
        return False
    things = {
        str(each.value)
        for each in message.findings[:200]
        if each.kind is SignalKind.INFORM and message.vocabulary.slots[each.subject or ""].id_noun
    }
    return len(things) > 1


def _one_is_withdrawn(message: MessageScan, *amounts: SpanFinding) -> bool:
    """In "never mind the $10 refund, refund $5", the first amount only says which request is meant."""
    clauses = [message.clause(each.span[0]) for each in message.found(SignalKind.WITHDRAW)]
    is_money = amounts[0].subject in message.slots_of_type("money")
    return is_money and sum(message.clause(each.span[0]) in clauses for each in amounts) == 1
