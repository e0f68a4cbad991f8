"""Read picks from a request's menus, and keep descriptions that come before the menu."""

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import SignalKind
from turns.core.parsing.findings import SpanFinding
from turns.core.picks.findings import cued_picks, description_in, picks_named
from turns.core.picks.relevance import (
    may_describe_an_option,
    tasks_in,
)
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.text import overlap


def read_picks(message: MessageScan) -> None:
    for finding in cued_picks(message):
        if message.is_free(finding.span):
            message.claim(finding.kind, finding.span, finding.subject, finding.value)
    for finding in picks_named(message, message.rest):
        if message.agreed and not tasks_in(message, message.clause(finding.span[0])):
            continue  # after a yes, a remark on a further request edits nothing
        message.claim(finding.kind, finding.span, finding.subject, finding.value)
        _take_own_verbs(message, finding.span)


def read_early_description(message: MessageScan) -> None:
    """Keep the words of a request that may describe options which are not looked up yet."""
    starts = sorted(message.found(SignalKind.START), key=lambda each: each.span)
    segments = [(each.subject or "", _opening(message, each)) for each in starts]
    given = message.found(SignalKind.INFORM) or message.covered
    if (
        not starts
        and given
        and message.current_request
        and not message.found(SignalKind.AFFIRM, SignalKind.WITHDRAW)
    ):
        # Words before an identity introduce the customer: the city in "Chicago 60623" describes no record.
        identity = message.playbook.identity
        after = [each.span[1] for each in message.found(SignalKind.INFORM) if each.subject in identity]
        segments = [(message.current_request.task, max(after, default=0))]
    ends = [*(start for _, start in segments[1:]), len(message.text)]
    for (task, start), end in zip(segments, ends, strict=False):
        slots = [message.playbook.slots[name] for name in message.playbook.task_slots[task]]
        if any(slot.type == "pick" and not slot.fills for slot in slots) and start < end:
            words = description_in(message, (start, end), message.found(SignalKind.INFORM))
            if may_describe_an_option(words, message.playbook, task):
                message.add(SignalKind.DESCRIBE, (start, end), None, words)


def _opening(message: MessageScan, start: SpanFinding) -> int:
    """Chinese often puts the object before the verb."""
    at = start.span[0]
    shared = sum(
        message.clause(each.span[0]) == message.clause(at) for each in message.found(SignalKind.START)
    )
    return at if message.folded[at].isascii() or shared > 1 else message.clause(at)[0]


def _take_own_verbs(message: MessageScan, span: Span) -> None:
    for clause in message.clauses:
        for match in tasks_in(message, clause) if overlap(clause, span) else ():
            for word in match.words:
                message.take(word[:2])
