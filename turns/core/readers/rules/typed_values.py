"""Read addresses, ids, contacts, amounts, numbers, dates and times."""

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.contracts.statuses import SlotStatus
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.message import LOOKAROUND
from turns.core.parsing.slot_values import (
    counts_something,
    follows_noun,
    id_spans,
    is_in_capitals,
    is_loose,
    is_named,
    mention_finding,
)
from turns.core.playbook.slot_values import BadValue, parse_value
from turns.core.readers.rules.scan import MessageScan
from turns.core.readers.rules.slot_assignment import choose_slot
from turns.core.values.address import find_addresses
from turns.core.values.mentions import Mention
from turns.core.values.negation import CHANGE_TO, NEGATIVE
from turns.core.values.places import place_ending_at
from turns.core.values.scan import pattern
from turns.core.values.stems import stem, terms_of
from turns.core.values.text import fold
from turns.core.values.utterances import is_set_phrase

_PRICE_BEFORE = pattern(
    r"\b(?:paid|spent|costs?|worth|charged(?: me)?|total (?:was|is|of))(?: about)? $"
    r"|(?:花了|付了|原价|已经?退了?)$"
)
_ASKS_FOR_MONEY = pattern(
    r"\b(?:make (?:it|that)|meant?|keep(?: it at)?|to|just|only|do|say|no|actually|sorry|of),? $"
    rf"|{CHANGE_TO}"
)
_MONEY_AFTER = pattern(r" (?:back|instead)\b")
_LEADS_TO_VALUE = pattern(r"(?: (?:me|us|of|for|just|only|an?|the))* ?$")
_POSTCODE = pattern(r"\bzip|\bpost(?:al)? ?code|邮编|邮政编码")
_NEW_ADDRESS = pattern(r"\b(?:to|new address)\b|[到至成]")
_AMONG_WORDS = pattern(r" [a-z]")
_AFTER_A_WORD = pattern(r"(?<!\bis)(?<!'s)(?<=[a-z]) $")
_AS_WELL = pattern(r"\b(?:also|too|as well)\b|[也还]")
_BOTH = pattern(r"都是|同号|\bboth\b")


def read_contacts(message: MessageScan) -> None:
    _read_addresses(message)
    for mention in message.mentions:
        if mention.kind == "email":
            _read_mention(message, mention)
            message.take(mention.span)


def read_typed_values(message: MessageScan) -> None:
    for words in message.keep_phrases:
        message.take(words)
    _read_ids(message)
    for mention in message.mentions:
        if message.is_free(mention.span):
            _read_mention(message, mention)


def _read_addresses(message: MessageScan) -> None:
    if slots := message.slots_of_type("address"):
        for span, address in find_addresses(message.narrow):
            slot = choose_slot(message, span, slots)
            _keep(message, SpanFinding(SignalKind.INFORM, span, slot, {**address}) if slot else None, span)


def _read_ids(message: MessageScan) -> None:
    fitting: dict[Span, list[str]] = {}
    for name in message.slots_of_type("id"):
        slot = message.playbook.slots[name]
        loose = is_loose(slot)
        for span in id_spans(message, slot):
            if message.is_free(span) and _is_meant_as_id(message, name, span, loose):
                fitting.setdefault(span, []).append(name)
    for span, names in sorted(fitting.items(), key=lambda entry: entry[0][0] - entry[0][1]):
        chosen = choose_slot(message, span, names)
        if chosen and message.is_free(span):
            try:
                written = message.text[slice(*span)]
                value = parse_value(message.playbook.slots[chosen], written, message.playbook, message.today)
            except BadValue as error:
                _keep(message, SpanFinding(error.doubt, span, chosen), span)
            else:
                _read_as_phone_too(message, span)
                _keep(message, SpanFinding(SignalKind.INFORM, span, chosen, value), span)


def _is_meant_as_id(message: MessageScan, name: str, span: Span, loose: bool) -> bool:
    written = message.folded[slice(*span)]
    may_be_word = loose or (message.playbook.slots[name].loose and written.isalpha())
    if not may_be_word and not written.isdigit():
        return True
    if not loose and written.isalpha() and is_in_capitals(message, span):
        return True
    if message.vocabulary.slots[name].name.fullmatch(written) or is_set_phrase(written):
        return False
    # A word among other English words is only a word.
    if written.isalpha() and _AMONG_WORDS.match(message.after(span[1])):
        return False
    held = message.state.slots.get(name)
    # What a request has stopped for, because it was declined, may still come.
    awaited = (
        held
        and held.status is SlotStatus.DECLINED
        and message.current_request
        and message.current_request.stop
    )
    if is_named(message, name, span) or (awaited and written.isdigit()) or _is_postcode(message, name, span):
        return True
    if name != message.asked_slot or any(is_named(message, other, span) for other in message.playbook.slots):
        return False
    phones = (message.vocabulary.slots[other].name for other in message.slots_of_type("phone"))
    nearby = message.folded[max(0, span[0] - LOOKAROUND) : span[0]]
    if written.isdigit() and any(names.search(nearby) for names in phones) and not NEGATIVE.search(nearby):
        return False
    return not (written.isalpha() and _AFTER_A_WORD.search(message.before(span[0])))


def _is_postcode(message: MessageScan, name: str, span: Span) -> bool:
    """A place introduces its postcode. One that identifies the customer must not come from a new address."""
    slot, identity = message.playbook.slots[name], message.playbook.identity
    return (
        any(_POSTCODE.search(fold(word)) for word in (slot.label, *slot.words))
        and (name not in identity or message.asked_slot in identity or not message.state.opened)
        and place_ending_at(message.narrow, span[0]) is not None
        and not (name in identity and _NEW_ADDRESS.search(message.folded, 0, span[0]))
    )


def _read_as_phone_too(message: MessageScan, span: Span) -> None:
    if _BOTH.search(message.folded, max(0, span[0] - 12), span[1] + 12):
        for mention in message.mentions:
            if mention.span == span and mention.kind == "phone":
                _read_mention(message, mention)


def _read_mention(message: MessageScan, mention: Mention) -> None:
    if mention.kind == "id":
        _read_mistyped_id(message, mention)
        return
    slots = message.slots_of_type(mention.kind)
    if mention.kind == "number":
        slots = [slot for slot in slots if _is_counted(message, slot, mention)]
        slots = slots or [
            slot for slot in message.slots_of_type("money") if _is_money(message, slot, mention)
        ]
    if not slots or (mention.kind == "money" and _PRICE_BEFORE.search(message.before(mention.span[0]))):
        return
    slot = choose_slot(message, mention.span, slots)
    finding = (
        mention_finding(message, slot, mention)
        if slot
        else SpanFinding(Doubt.AMBIGUOUS, mention.span, slots[0])
    )
    _keep(message, finding, mention.span)


def _read_mistyped_id(message: MessageScan, mention: Mention) -> None:
    """A code that starts like the slot's ids, or follows their name, was meant as one."""
    for name in message.slots_of_type("id"):
        slot = message.playbook.slots[name]
        alike = fold(mention.value.removeprefix(slot.prefix))[:1] == fold(slot.pattern or "")[:1]
        things = message.vocabulary.slots[name].id_noun
        if alike or is_named(message, name, mention.span) or follows_noun(message, mention, things):
            _keep(message, SpanFinding(Doubt.INVALID, mention.span, name), mention.span)
            return


def _keep(message: MessageScan, finding: SpanFinding | None, span: Span) -> None:
    may_be_added = message.may_be_excepted(span) and _AS_WELL.search(message.folded)
    if finding and message.negates(span) and not may_be_added:
        message.negated_values.append(finding)
    elif finding and message.may_be_excepted(span):
        message.add(Doubt.AMBIGUOUS, span, finding.subject)
    elif finding:
        message.findings.append(finding)
    message.take(span)


def _is_counted(message: MessageScan, slot: str, mention: Mention) -> bool:
    """A number belongs to a slot that names what it counts, or that was asked for."""
    vocabulary = message.vocabulary
    if mention.unit:
        unit = set(terms_of(mention.unit))
        if unit & vocabulary.slots[slot].terms:
            return True
        if any(unit & words.terms for words in vocabulary.slots.values()):
            return False
    return is_named(message, slot, mention.span) or (
        slot == message.asked_slot and _may_answer(message, mention)
    )


def _may_answer(message: MessageScan, mention: Mention) -> bool:
    return not mention.unit or sum(each.kind == "number" for each in message.mentions[:9]) == 1


def _is_money(message: MessageScan, slot: str, mention: Mention) -> bool:
    """A bare number is money only if money was asked for, is being amended, or the wording says so."""
    before, after = message.before(mention.span[0]), message.after(mention.span[1])
    if counts_something(message, mention):
        return False
    if slot == message.asked_slot or is_named(message, slot, mention.span):
        return True
    tasks = [task for task, slots in message.playbook.task_slots.items() if slot in slots]
    if message.current_request and message.current_request.task in tasks:
        alone = not before.strip() and not after.strip(" .!")
        if _ASKS_FOR_MONEY.search(before) or _MONEY_AFTER.match(after) or (alone and message.known(slot)):
            return True
    lead = _LEADS_TO_VALUE.sub("", before.rstrip())
    last = stem(message.vocabulary.speller.correct(lead.rpartition(" ")[2]))
    naming = {
        each.terms[0] for each in message.vocabulary.tasks if each.subject in tasks and len(each.terms) == 1
    }
    following = terms_of(after[:16])[:1]
    return bool(
        any(last.endswith(term) or term in following for term in naming)
        or (tasks and after.startswith(" back"))
    )
