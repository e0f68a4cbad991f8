"""Values with a shape of their own: addresses, ids, contacts, amounts, numbers, dates and times."""

import re
from collections.abc import Collection, Iterator

from turns.contracts.base import Span
from turns.contracts.extraction import Doubt, SignalKind
from turns.contracts.vocabulary import SlotStatus
from turns.language.mentions import Mention
from turns.language.text import fold
from turns.playbook.address import find_addresses
from turns.playbook.slot_values import BadValue, id_pattern, mention_value, parse_value
from turns.playbook.slots import Slot
from turns.understanding.assignment import choose_slot, is_named
from turns.understanding.message import REACH, Finding, Message
from turns.understanding.negation import NEGATIVE, negated
from turns.understanding.remarks import is_small_talk
from turns.understanding.stance import is_yes_or_no
from turns.understanding.vocabulary import pattern
from turns.understanding.words import stem, terms_of

_JOINED_BEFORE = pattern(r"(?:[a-z0-9_@]|[a-z0-9][.-]|\d,(?=\d{3}))$")
_JOINED_AFTER = pattern(r"[a-z0-9_@]|[-][a-z0-9]|\.\d")
_SPLIT_CODE = pattern(r"(?<![a-z0-9'])[a-z]{1,4}[ -]\d{3,20}(?![a-z0-9])")
_BOUND = pattern(
    r"\b(?:more than|less than|over|under|at least|at most|up to|between|half of|percent of|% of) $"
    r"|(?:至少|最多|超过|不到|低于|高于)$"
)
_BOUND_AFTER = pattern(r" or (?:more|less)\b| ?(?:以上|以下|以内)| ?(?:-|–|~|到|至) ?[$¥]?\d")
_SUM_BEFORE = pattern(r"\d ?[*×^+] ?$")
_SUM_AFTER = pattern(r" ?[*×^+] ?[$¥]?\d")
_RANGE_END = pattern(r"\d ?(?:-|–|~|到|至) ?$")
_PRICE_BEFORE = pattern(
    r"\b(?:paid|spent|costs?|worth|charged(?: me)?|total (?:was|is|of))(?: about)? $|(?:花了|付了|原价)$"
)
_ASKS_FOR_MONEY = pattern(
    r"\b(?:make (?:it|that)|meant?|keep(?: it at)?|to|just|only|do|say|no|actually|sorry|of),? $|改成|改为"
    r"|换成"
)
_MONEY_AFTER = pattern(r" (?:back|instead)\b")
_LEADS_TO_VALUE = pattern(r"(?: (?:me|us|of|for|just|only|an?|the))* ?$")
_PLAIN_WORDS = ("example", "Example1")


def read_contacts(message: Message) -> None:
    _read_addresses(message)
    for mention in message.mentions:
        if mention.kind == "email":
            _read_mention(message, mention)
            message.take(mention.span)


def read_typed_values(message: Message) -> None:
    _read_ids(message)
    for mention in message.mentions:
        if message.is_free(mention.span):
            _read_mention(message, mention)


def value_of(message: Message, slot: str, mention: Mention) -> Finding:
    """What a mention would give the slot: a value, or the doubt that stands in its way."""
    before, after = message.before(mention.span[0]), message.after(mention.span[1])
    of_money = message.playbook.slots[slot].type == "money"
    if of_money and (_BOUND.search(before) or _RANGE_END.search(before) or _BOUND_AFTER.match(after)):
        return Finding(Doubt.VAGUE, mention.span, slot)
    if of_money and message.folded[mention.span[1] - 1].isdigit() and _JOINED_AFTER.match(after):
        return Finding(Doubt.INVALID, mention.span, slot)  # "$2OO" is not $2
    if of_money and (_SUM_BEFORE.search(before) or _SUM_AFTER.match(after)):
        return Finding(Doubt.VAGUE, mention.span, slot)  # nor is "2*20"
    try:
        value = mention_value(message.playbook.slots[slot], mention, message.text, message.playbook)
    except BadValue as error:
        return Finding(error.doubt, mention.span, slot)
    return Finding(SignalKind.INFORM, mention.span, slot, value)


def id_spans(message: Message, slot: Slot) -> Iterator[Span]:
    """Where the slot's pattern stands whole, with its prefix if that is there."""
    text, compiled = message.folded, id_pattern(slot.pattern)
    spans = [match.span() for match in compiled.finditer(text)]
    spans += [
        m.span()
        for m in _SPLIT_CODE.finditer(text)
        if not is_loose(slot) and compiled.fullmatch(re.sub("[ -]", "", m[0]))
    ]
    for start, end in spans:
        if slot.prefix and text.endswith(slot.prefix.lower(), 0, start):
            start -= len(slot.prefix)
        if start < end and _stands_whole(text, start, end):
            yield start, end


def _stands_whole(text: str, start: int, end: int) -> bool:
    first = text[start]
    if first.isascii() and first.isalnum() and _JOINED_BEFORE.search(text[max(0, start - 2) : start]):
        return False
    return not (text[end - 1].isascii() and _JOINED_AFTER.match(text, end))


def is_loose(slot: Slot) -> bool:
    """Whether the pattern also fits ordinary words, so that fitting it proves nothing."""
    return any(id_pattern(slot.pattern).fullmatch(word) for word in _PLAIN_WORDS)


def _read_addresses(message: Message) -> None:
    if slots := message.slots_of_type("address"):
        for span, address in find_addresses(message.narrow):
            slot = choose_slot(message, span, slots)
            _keep(message, Finding(SignalKind.INFORM, span, slot, {**address}) if slot else None, span)


def _read_ids(message: Message) -> None:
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
                _keep(message, Finding(error.doubt, span, chosen), span)
            else:
                _read_as_phone_too(message, span)
                _keep(message, Finding(SignalKind.INFORM, span, chosen, value), span)


def _is_meant_as_id(message: Message, name: str, span: Span, loose: bool) -> bool:
    written = message.folded[slice(*span)]
    if not loose and not written.isdigit():
        return True
    if (
        message.vocabulary.slots[name].name.fullmatch(written)
        or is_small_talk(written)
        or is_yes_or_no(written)
    ):
        return False
    # A word among other English words is only a word.
    if written.isalpha() and _AMONG_WORDS.match(message.after(span[1])):
        return False
    held = message.state.slots.get(name)
    # What a request has stopped for, because it was declined, may still come.
    awaited = held and held.status is SlotStatus.DECLINED and message.in_hand and message.in_hand.stop
    if is_named(message, name, span) or (awaited and written.isdigit()):
        return True
    if name != message.asked_slot or any(is_named(message, other, span) for other in message.playbook.slots):
        return False
    phones = (message.vocabulary.slots[other].name for other in message.slots_of_type("phone"))
    nearby = message.folded[max(0, span[0] - REACH) : span[0]]
    if written.isdigit() and any(names.search(nearby) for names in phones) and not NEGATIVE.search(nearby):
        return False
    return not (written.isalpha() and _AFTER_A_WORD.search(message.before(span[0])))


_AMONG_WORDS = pattern(r" [a-z]")
_AFTER_A_WORD = pattern(r"(?<!\bis)(?<!'s)(?<=[a-z]) $")
_BOTH = pattern(r"都是|同号|\bboth\b")


def _read_as_phone_too(message: Message, span: Span) -> None:
    if _BOTH.search(message.folded, max(0, span[0] - 12), span[1] + 12):
        for mention in message.mentions:
            if mention.span == span and mention.kind == "phone":
                _read_mention(message, mention)


def _read_mention(message: Message, mention: Mention) -> None:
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
    finding = value_of(message, slot, mention) if slot else Finding(Doubt.AMBIGUOUS, mention.span, slots[0])
    _keep(message, finding, mention.span)


def _read_mistyped_id(message: Message, mention: Mention) -> None:
    """A code that starts like the slot's ids, or follows their name, was meant as one."""
    for name in message.slots_of_type("id"):
        slot = message.playbook.slots[name]
        alike = fold(mention.value.removeprefix(slot.prefix))[:1] == fold(slot.pattern or "")[:1]
        things = message.vocabulary.slots[name].thing
        if alike or is_named(message, name, mention.span) or _follows_a_thing(message, mention, things):
            _keep(message, Finding(Doubt.INVALID, mention.span, name), mention.span)
            return


def _follows_a_thing(message: Message, mention: Mention, things: Collection[str]) -> bool:
    last = message.before(mention.span[0]).rstrip(" #").rpartition(" ")[2]
    return stem(last) in things


def _keep(message: Message, finding: Finding | None, span: Span) -> None:
    if finding:
        (message.taken_back if negated(message, span) else message.findings).append(finding)
    message.take(span)


def _is_counted(message: Message, slot: str, mention: Mention) -> bool:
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


def _may_answer(message: Message, mention: Mention) -> bool:
    return not mention.unit or sum(each.kind == "number" for each in message.mentions[:9]) == 1


def _is_money(message: Message, slot: str, mention: Mention) -> bool:
    """A bare number is money only if money was asked for, is being amended, or the wording says so."""
    before, after = message.before(mention.span[0]), message.after(mention.span[1])
    if counts_something(message, mention):
        return False
    if slot == message.asked_slot or is_named(message, slot, mention.span):
        return True
    tasks = [task for task, slots in message.playbook.task_slots.items() if slot in slots]
    if message.in_hand and message.in_hand.task in tasks:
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


def counts_something(message: Message, mention: Mention) -> bool:
    """Whether a number counts or numbers a thing, as in "2 lamps" and "booking 123"."""
    vocabulary = message.vocabulary
    if _follows_a_thing(message, mention, vocabulary.things):
        return True
    unit = terms_of(mention.unit or "")
    if not unit:
        return mention.unit == "%"
    return unit[0] not in _NOT_UNITS and not any(unit == each.terms for each in vocabulary.tasks)


_NOT_UNITS = frozenset(
    map(
        stem,
        (
            "since",
            "cause",
            "might",
            "maybe",
            "thank",
            "thx",
            "pls",
            "plz",
            "sounds",
            "seems",
            "sorry",
            "actually",
            "exactly",
        ),
    )
)
