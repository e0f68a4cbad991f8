"""Read picks from a request's menus, and keep descriptions that come before the menu."""

from collections.abc import Iterator

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import SignalKind
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.picks import description_in, pick_in
from turns.core.parsing.slot_values import id_spans
from turns.core.picks.lexicon import tokens_of, words_of
from turns.core.picks.phrases import PLAIN_WORDS
from turns.core.readers.rules.example_matches import Match, matches
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.scan import TAKEN, pattern
from turns.core.values.text import blanked, overlap

_QUESTION = pattern(
    r"\W*(?:(?:and|but|so|ok|okay|wait) )?(?:(?:what|how)(?! about)|when|where|why|which|is|are|does|did|will"
    r"|do (?:i|you))\b|.*(?:多少|多久|什么时候|怎么|为什么|有没有)"
)


def read_cued_picks(message: MessageScan) -> None:
    """In "the same as on B123" the id belongs to the pick, and is not the request's own."""
    for slot in message.slots_of_type("pick"):
        for cue in message.vocabulary.slots[slot].cue.finditer(message.folded):
            span = (cue.end(), message.clause(cue.start())[1])
            unasked = slot not in _open_picks(message) and span[0] < span[1] and message.is_free(span)
            if unasked and _will_collect(message, slot):
                message.claim(SignalKind.DESCRIBE, span, slot, message.folded[cue.start() : span[1]])


def read_picks(message: MessageScan) -> None:
    slots = _open_picks(message)
    words = _about_this_request(message) if slots else ""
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
            words, definition = (
                description_in(message, (start, end), message.found(SignalKind.INFORM)),
                message.playbook.tasks[task],
            )
            known = (
                PLAIN_WORDS - {"all", "everything", "both", "original"},
                words_of(" ".join(definition.examples)),
            )
            if any(t.word.isalnum() and not any(t.word in each for each in known) for t in tokens_of(words)):
                message.add(SignalKind.DESCRIBE, (start, end), None, words)


def _opening(message: MessageScan, start: SpanFinding) -> int:
    """Chinese often puts the object before the verb."""
    at = start.span[0]
    shared = sum(
        message.clause(each.span[0]) == message.clause(at) for each in message.found(SignalKind.START)
    )
    return at if message.folded[at].isascii() or shared > 1 else message.clause(at)[0]


def _open_picks(message: MessageScan) -> list[str]:
    """The one that was asked for first. Then the latest, since that is the likeliest to be corrected."""
    request = message.current_request
    if request is None:
        return []
    slots, asked = message.playbook.slots, message.asked_slot
    offered = [name for name in reversed(request.menus) if name in slots]
    # A menu that only fills another slot is closed, unless that slot is still being asked for.
    offered = [
        name
        for name in offered
        if not slots[name].fills or asked in (name, slots[name].fills) or _is_cued(message, name)
    ]
    if asked in offered and (slots[asked or ""].for_each or slots[asked or ""].many):
        return [asked or ""]
    return sorted(offered, key=lambda name: name != asked)


def _is_cued(message: MessageScan, slot: str) -> bool:
    return bool(message.vocabulary.slots[slot].cue.search(message.folded))


def _will_collect(message: MessageScan, slot: str) -> bool:
    tasks = {match.example.subject for match in matches(message.words, message.vocabulary.tasks)}
    tasks |= {message.current_request.task} if message.current_request else set()
    return any(slot in message.playbook.task_slots[task] for task in tasks)


def _about_this_request(message: MessageScan) -> str:
    """The message without its questions, and without the clauses that turn to another request."""
    words = message.rest.replace(TAKEN, " ")
    for clause in message.clauses:
        if _QUESTION.match(message.folded, *clause) or any(_is_about_another_request(message, clause)):
            words = blanked(words, clause)
    return words


def _is_about_another_request(message: MessageScan, clause: Span) -> Iterator[bool]:
    request, playbook = message.current_request, message.playbook
    assert request
    yield from (not _is_own(message, match) for match in _tasks_in(message, clause))
    labels = " ".join(o.label for menus in request.menus.values() for menu in menus for o in menu.options)
    fills = [name for name in request.menus if playbook.slots[name].fills]
    for name in message.slots_of_type("id"):
        held = request.slots.get(name)
        for span in id_spans(message, playbook.slots[name]) if held and held.value else ():
            written = message.folded[slice(*span)].lstrip("#")
            listed = any(_is_cued(message, each) for each in fills) or written in labels.lower()
            yield (
                overlap(span, clause)
                and not str(held and held.value).lower().endswith(written)
                and not listed
            )


def _tasks_in(message: MessageScan, clause: Span) -> list[Match]:
    return list(matches(message.words_in(clause), message.vocabulary.tasks))


def _is_own(message: MessageScan, match: Match) -> bool:
    """ "Refund it to my card", during a return, is about that return."""
    assert message.current_request
    task, vocabulary = match.example.subject, message.vocabulary
    own = message.current_request.task
    covered = bool(vocabulary.writes[task]) and vocabulary.writes[task] <= vocabulary.does[own]
    shared = all(word.stem in vocabulary.task_terms[own] for word in match.words)
    if task == own or covered or shared:
        return True
    # A task that asks for the very same things shares this one's example phrases.
    return message.playbook.task_slots[task] == message.playbook.task_slots[own]


def _take_own_verbs(message: MessageScan, span: Span) -> None:
    for clause in message.clauses:
        for match in _tasks_in(message, clause) if overlap(clause, span) else ():
            for word in match.words:
                message.take(word[:2])
