"""Read the id, amount or description by which a withdrawal says which request it is about."""

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import SignalKind
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.described_records import described_records
from turns.core.values.scan import pattern
from turns.core.values.stems import stem
from turns.core.values.text import inside
from turns.core.values.withdrawal_words import (
    CALLS_OFF_AFTER,
    CALLS_OFF_BEFORE,
    WHOLE_RECORD,
    is_only_unwanted,
)

_MAX_VALUES = 12
_LAST_WORD = pattern(r"\b([a-z]+)(?: (?:please|then|now|for now|thanks|after all))?\W*$")


def read_called_off_values(message: MessageScan) -> None:
    """ "Never mind B123" withdraws. With a value in it, the classifier does not take it for a stop."""
    ids, amounts = message.slots_of_type("id"), message.slots_of_type("money")
    values = [each for each in message.found(SignalKind.INFORM) if each.subject in (*ids, *amounts)]
    # Beside another amount, "forget the $10" only corrects it.
    negated = [
        each
        for each in message.negated_values
        if each.value and each.subject in amounts and not message.has_finding_for(each.subject or "")
    ]
    values += [*negated, *(each for each in message.negated_values if each.value and each.subject in ids)]
    spans = [each.span for each in values]
    # With a correction, "forget the lamp order, I meant the desk" keeps the request.
    if message.state.requests and not message.found(SignalKind.AMEND):
        spans += _record_nouns(message)
    for start, end in spans[:_MAX_VALUES] if message.state.opened else ():
        part = message.part(start)
        said = CALLS_OFF_BEFORE.search(message.folded, part[0], start)
        said = said or CALLS_OFF_AFTER.match(message.folded, end, part[1])
        if said and not any(inside(each.span, part) for each in message.found(SignalKind.WITHDRAW)):
            # In "never mind the $10 refund", the task is what is withdrawn.
            named = [each for each in message.found(SignalKind.START) if 0 <= each.span[0] - end <= 1]
            named = [each for each in named if said.end() <= start]
            message.drop(named)
            message.findings += [
                each for each in negated if each.span == (start, end) and said.end() <= start
            ]
            message.claim(SignalKind.WITHDRAW, said.span(), named[0].subject if named else None)


def read_unwanted_amount(message: MessageScan) -> None:
    """Not wanting a request's money withdraws it, though not wanting the goods may be its reason."""
    if message.found(SignalKind.START, SignalKind.WITHDRAW):
        return
    held = [(name, slot.value) for each in message.state.requests for name, slot in each.slots.items()]
    for each in (*message.found(SignalKind.INFORM), *message.negated_values)[:_MAX_VALUES]:
        is_held = each.subject in message.slots_of_type("money") and (each.subject, each.value) in held
        if is_held and is_only_unwanted(message.folded, each.span):
            message.findings += [each] if each in message.negated_values else []
            message.claim(SignalKind.WITHDRAW, message.clause(each.span[0]))


def _record_nouns(message: MessageScan) -> list[Span]:
    """The "order" of "forget the lamp order", and not that of "forget the order number"."""
    nouns = message.vocabulary.id_nouns
    last = (_LAST_WORD.search(message.rest, *part) for part in message.parts[:_MAX_VALUES])
    # After a request, as in 取消台灯那单算了, the same words mean "then just do that".
    asking = [message.part(each.span[0]) for each in message.found(SignalKind.START)]
    described = (each.span for each in described_records(message.rest, nouns) if not each.kind.isascii())
    in_chinese = (span for span in described if message.part(span[0]) not in asking)
    pointed = (match.span() for part in message.parts if (match := WHOLE_RECORD.match(message.rest, *part)))
    return [*(word.span(1) for word in last if word and stem(word[1]) in nouns), *in_chinese, *pointed]


def read_withdrawn_ids(message: MessageScan) -> None:
    """In "don't cancel B123" the id is negated, and still says which request is withdrawn."""
    clauses = [message.clause(each.span[0]) for each in message.found(SignalKind.WITHDRAW)]
    held = [slot.value for request in message.state.requests for slot in request.slots.values()]
    is_alone = not message.found(SignalKind.START)
    for each in message.negated_values[:_MAX_VALUES] if clauses else ():
        is_named = any(inside(each.span, clause) for clause in clauses)
        is_only = is_alone and each.value in held and not message.has_finding_for(each.subject or "")
        if each.value and each.subject in message.slots_of_type("id") and (is_named or is_only):
            message.findings.append(each)
