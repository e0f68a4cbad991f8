"""Read picks from a request's menus, and keep descriptions that come before the menu."""

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import SignalKind
from turns.core.parsing.findings import SpanFinding
from turns.core.picks.findings import description_in, pick_in
from turns.core.picks.relevance import (
    may_describe_an_option,
    open_picks,
    tasks_in,
    will_collect,
    words_about_request,
)
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.text import blanked, overlap


def read_cued_picks(message: MessageScan) -> None:
    """In "the same as on B123" the id belongs to the pick, and is not the request's own."""
    for slot in message.slots_of_type("pick"):
        for cue in message.vocabulary.slots[slot].cue.finditer(message.folded):
            span = (cue.end(), message.clause(cue.start())[1])
            unasked = slot not in open_picks(message) and span[0] < span[1] and message.is_free(span)
            if unasked and will_collect(message, slot):
                message.claim(SignalKind.DESCRIBE, span, slot, message.folded[cue.start() : span[1]])


def read_picks(message: MessageScan) -> None:
    slots = open_picks(message)
    words = words_about_request(message, message.rest) if slots else ""
    for slot in slots:
        if finding := pick_in(message, slot, words):
            message.findings.append(finding)
            message.take(finding.span)
            words = blanked(words, finding.span)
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
        segments = [(message.current_request.task, 0)]
    ends = [*(start for _, start in segments[1:]), len(message.text)]
    for (task, start), end in zip(segments, ends, strict=False):
        slots = [message.playbook.slots[name] for name in message.playbook.task_slots[task]]
        if any(slot.type == "pick" and not slot.fills for slot in slots) and start < end:
            words = description_in(message, (start, end), message.found(SignalKind.INFORM))
            if may_describe_an_option(words, message.playbook.tasks[task]):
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
