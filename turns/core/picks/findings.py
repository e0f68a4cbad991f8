"""Resolve words against the menus of the current request."""

import re
from collections.abc import Iterable, Iterator

from turns.core.contracts.base import Span, Value
from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.contracts.menus import picks_in
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.message import ParsedMessage
from turns.core.picks.answers import MAX_ANSWER_LENGTH, resolve_answer
from turns.core.picks.lexicon import lexicon_of, words_of
from turns.core.picks.relevance import open_picks, will_collect, words_about_request
from turns.core.playbook.slot_values import BadValue, parse_value
from turns.core.values.scan import TAKEN, pattern
from turns.core.values.text import blanked, inside, overlap

_LEAD = pattern(r"(?:\b(?:the|my|a|an|to|on|use|using|with|just|only|also|both|for) )*$")
_ONLY_THE_RECORD = pattern(r"#?\w*\d\w*|\b(?:with|containing|that has)\b[^.;!?]*")
_TAIL = pattern(r"(?: (?:ones?|too|as well)\b|的?那[个件])*")


def cued_picks(message: ParsedMessage) -> Iterator[SpanFinding]:
    """In "the same as on B123" the id belongs to the pick, and is not the request's own."""
    for slot in message.slots_of_type("pick"):
        for cue in message.vocabulary.slots[slot].cue.finditer(message.folded):
            span = (cue.end(), message.clause(cue.start())[1])
            is_free = span[0] < span[1] and TAKEN not in message.without_contacts[slice(*span)]
            if is_free and slot not in open_picks(message) and will_collect(message, slot):
                yield SpanFinding(SignalKind.DESCRIBE, span, slot, message.folded[cue.start() : span[1]])


def picks_named(message: ParsedMessage, unread: str) -> list[SpanFinding]:
    """What the words pick from each open menu."""
    slots, found = open_picks(message), []
    words = words_about_request(message, unread) if slots else ""
    entries = next((slot for slot in slots if message.playbook.slots[slot].for_each), None)
    end = len(words)
    if entries and (edit := _edit_of_list(message, entries, words)):
        # What follows is about an entry whose options are not looked up yet.
        found, end = [edit], edit.span[0]
        slots, words = [slot for slot in slots if slot != edit.subject], blanked(words, edit.span)
    for slot in slots:
        finding = pick_in(message, slot, words[:end] if slot == entries else words)
        if finding and not _is_about_another_menu(message, slot, finding):
            found.append(finding)
            words = blanked(words, finding.span)
    return found


def _edit_of_list(message: ParsedMessage, asked: str, words: str) -> SpanFinding | None:
    """While each entry of a list gets its pick, a customer may add another or take one out."""
    listed, request = message.playbook.slots[asked].for_each, message.current_request
    if not listed or not request or listed not in request.menus:
        return None
    edit = pick_in(message, listed, words)
    if edit is None or edit.value == message.known(listed):
        return None
    is_added = edit.kind is SignalKind.INFORM and len(picks_in(edit.value)) > len(
        picks_in(message.known(listed))
    )
    answer = pick_in(message, asked, words)
    # "Just the white lamp" answers the question, and drops nothing.
    is_answer = answer is not None and overlap(answer.span, message.clause(edit.span[0]))
    return edit if not is_answer or (is_added and answer and not inside(edit.span, answer.span)) else None


def _is_about_another_menu(message: ParsedMessage, slot: str, finding: SpanFinding) -> bool:
    """ "The same colour as the original" names no payment, though "the original" alone would."""
    assert message.current_request
    menus, slots = message.current_request.menus, message.playbook.slots
    if slots[slot].many or slots[slot].for_each or slots[slot].fills:
        return False
    own = {word for option in menus[slot][0].options for word in words_of(option.label)}
    others = (lexicon_of(menu.options) for name in menus if slots[name].for_each for menu in menus[name])
    traits = {word for lexicon in others for trait in lexicon.traits for word in trait}
    before = re.split(r" and ", message.folded[message.clause(finding.span[0])[0] : finding.span[1]])[-1]
    return own.isdisjoint(words_of(before)) and not traits.isdisjoint(words_of(before))


def pick_in(message: ParsedMessage, slot: str, words: str) -> SpanFinding | None:
    """`words` is the message with whatever is not to be read blanked."""
    request, playbook = message.current_request, message.playbook
    assert request
    definition = playbook.slots[slot]
    asked = slot == message.asked_slot
    answer = resolve_answer(playbook, slot, request.menus[slot], message.known(slot), words, asked)
    if answer is None:
        return None
    start, end = answer.span
    lead, tail = _LEAD.search(message.before(start)), _TAIL.match(message.folded, end)
    span = (start - len(lead[0]) if lead else start, tail.end() if tail else end)
    if not answer.settled:
        return SpanFinding(SignalKind.DESCRIBE, span, slot, words.strip())
    if not definition.fills:
        return SpanFinding(SignalKind.INFORM, span, slot, answer.value)
    picked: Value = picks_in(answer.value)[0]["id"]
    try:
        value = parse_value(playbook.slots[definition.fills], picked, playbook, message.today)
    except BadValue:
        return SpanFinding(Doubt.INVALID, span, definition.fills)
    return SpanFinding(SignalKind.INFORM, span, definition.fills, value)


def description_in(message: ParsedMessage, span: Span, values: Iterable[SpanFinding]) -> str:
    """Without the values that were read there, which describe no option and may be personal."""
    words = message.folded
    slots = message.playbook.slots
    listed = slots[message.asked_slot].fills if message.asked_slot else None
    for finding in values:
        if listed and finding.subject == listed and slots[listed].type == "id":
            # The names that picked a record may also pick its parts.
            for each in _ONLY_THE_RECORD.finditer(message.folded):
                words = blanked(words, each.span()) if overlap(each.span(), finding.span) else words
        elif slots[finding.subject or ""].type != "pick":
            words = blanked(words, finding.span)
    return re.sub(" +", " ", words[slice(*span)])[:MAX_ANSWER_LENGTH].strip()
