"""Read the id or amount by which a withdrawal says which request it is about."""

from turns.core.contracts.extraction import SignalKind
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.scan import pattern
from turns.core.values.text import inside

_MAX_VALUES = 12
_CALLS_OFF_BEFORE = pattern(
    r"(?<!n't )(?<!not )\b(?:never ?mind|(?<!\bi )(?<!\bwe )forget|scratch|disregard)(?: about)?"
    r"(?: (?:the|my|that|this))?(?: (?!keep|make|just|use|it)[a-z]+)? #?$"
)
_CALLS_OFF_AFTER = pattern(r" ?(?:[那这][个单笔])?就?(?:算了|不用了)")


def read_called_off_values(message: MessageScan) -> None:
    """ "Never mind B123" withdraws. With a value in it, the classifier does not take it for a stop."""
    ids, amounts = message.slots_of_type("id"), message.slots_of_type("money")
    values = [each for each in message.found(SignalKind.INFORM) if each.subject in (*ids, *amounts)]
    values += [each for each in message.negated_values if each.value and each.subject in ids]
    for start, end in [each.span for each in values[:_MAX_VALUES] if message.state.opened]:
        part = message.part(start)
        said = _CALLS_OFF_BEFORE.search(message.folded, part[0], start)
        said = said or _CALLS_OFF_AFTER.match(message.folded, end, part[1])
        if said and not any(inside(each.span, part) for each in message.found(SignalKind.WITHDRAW)):
            # In "never mind the $10 refund", the task is what is withdrawn.
            named = [each for each in message.found(SignalKind.START) if 0 <= each.span[0] - end <= 1]
            named = [each for each in named if said.end() <= start]
            message.drop(named)
            message.claim(SignalKind.WITHDRAW, said.span(), named[0].subject if named else None)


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
