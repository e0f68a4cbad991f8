"""Whether a quote chooses an option. Any words can, unless they name another or deny this one."""

from collections.abc import Sequence

from turns.core.contracts.base import Span, Value
from turns.core.contracts.extraction import SignalKind
from turns.core.contracts.menus import picks_in
from turns.core.parsing.example_matches import matches
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.message import ParsedMessage
from turns.core.parsing.slot_values import may_name_option
from turns.core.picks.findings import cued_picks, description_in, picks_named
from turns.core.playbook.slot_values import BadValue, parse_value
from turns.core.values.negation import NEGATION_TERMS, NEGATIVE
from turns.core.values.stems import STOP_WORDS, terms_of
from turns.core.values.text import overlap, sentences

_FEW_WORDS = 6


def is_chosen(message: ParsedMessage, claims: Sequence[SpanFinding], claim: SpanFinding) -> bool:
    """For a `choice` slot: by one of the option's phrases, by a word of its name, or by a paraphrase."""
    slot, words, vocabulary = claim.subject or "", message.words_in(claim.span), message.vocabulary
    found = [m for m in matches(words, vocabulary.slots[slot].options) if may_name_option(message, slot, m)]
    named = {m.example.subject for m in found if not message.is_denied(m.span)}
    if named or any(m.example.subject == claim.value for m in found):
        return claim.value in named
    for word in (each for each in words if each.stem not in NEGATION_TERMS | vocabulary.id_nouns):
        having = [key for key in message.playbook.slots[slot].options if word.stem in terms_of(key)]
        if len(having) == 1 and (having[0] == claim.value or not NEGATIVE.search(having[0])):
            is_negative = message.is_denied(word[:2]) or "no" in message.before(word.start).split()[-2:]
            if having[0] == claim.value or not is_negative:
                return having[0] == claim.value and is_negative == bool(NEGATIVE.search(having[0]))
    return _may_paraphrase(message, claims, claim)


def _may_paraphrase(message: ParsedMessage, claims: Sequence[SpanFinding], claim: SpanFinding) -> bool:
    """Unasked, only an option that is a statement, such as a reason, and only beside its request."""
    slot, playbook = claim.subject or "", message.playbook
    values = [each.span for each in message.mentions]
    words = [word for word in message.words_in(claim.span) if not any(overlap(v, word[:2]) for v in values)]
    if slot == message.asked_slot:
        return bool(words) or not message.folded[slice(*claim.span)].isascii()
    tasks = [each.subject or "" for each in claims if each.kind is SignalKind.START]
    tasks += [request.task for request in message.state.requests if request.task in playbook.tasks]
    known = [message.vocabulary.task_terms[task] for task in tasks if slot in playbook.task_slots[task]]
    is_statement = any(" " in phrase for phrase in playbook.slots[slot].options[str(claim.value)])
    return is_statement and any({w.stem for w in words if w.text not in STOP_WORDS} - each for each in known)


def is_on_offer(message: ParsedMessage, slot: str, span: Span, claimed: Value) -> bool:
    """For a `pick` slot, or one that a pick fills. Code is sure of what a few words name, and no more."""
    is_pick, request = message.playbook.slots[slot].type == "pick", message.current_request
    menus = request.menus if request else {}
    offering = (menu for name in (slot, *_filling(message, slot)) for menu in menus.get(name, ()))
    options = [option.id for menu in offering for option in menu.options]
    if is_pick:
        ids, offered = {str(pick["id"]) for pick in picks_in(claimed)}, set(map(str, options))
    else:
        ids, offered = {str(claimed)}, {str(parsed(message, slot, each)) for each in options}
    is_short = len(message.words_in(span)) <= _FEW_WORDS
    for named in picks_named(message, message.without_contacts) if is_short and ids <= offered else ():
        is_rival = (named.kind, named.subject) == (SignalKind.INFORM, slot) and overlap(named.span, span)
        if is_rival and named.value != claimed:
            return is_pick and any(str(pick["id"]) in ids for pick in picks_in(named.value))
    return ids <= offered


def supported_description(
    message: ParsedMessage, claims: Sequence[SpanFinding], slot: str, span: Span
) -> SpanFinding:
    """A reader only quotes the words. Code works out what they pick, from the whole message."""
    request, values = message.current_request, [each for each in claims if each.kind is SignalKind.INFORM]
    for finding in (*cued_picks(message), *picks_named(message, message.without_contacts)):
        is_about = slot in (finding.subject, *_filling(message, finding.subject or ""))
        if is_about and isinstance(finding.kind, SignalKind):
            return finding
    # Beside another request, the words are kept for the options that it will have.
    is_answer = slot == message.asked_slot and all(each.kind is not SignalKind.START for each in claims)
    if is_answer and request and slot in request.menus:
        return SpanFinding(SignalKind.DESCRIBE, span, slot, description_in(message, span, values))
    around = [each for each in sentences(message.text) if overlap(each, span)]
    whole = (around[0][0], around[-1][1]) if slot else span
    return SpanFinding(SignalKind.DESCRIBE, whole, None, description_in(message, whole, values))


def parsed(message: ParsedMessage, slot: str, written: Value) -> Value:
    try:
        return parse_value(message.playbook.slots[slot], written, message.playbook, message.today)
    except BadValue:
        return None


def _filling(message: ParsedMessage, slot: str) -> list[str]:
    return [name for name, each in message.playbook.slots.items() if each.fills == slot]
