"""Read a customer's name, only where it is introduced or asked for."""

import re
from collections.abc import Iterator

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import SignalKind
from turns.core.picks.phrases import PLAIN_WORDS
from turns.core.playbook.slot_values import BadValue, id_pattern, parse_value
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.places import place_ending_at
from turns.core.values.scan import TAKEN, pattern
from turns.core.values.stems import STOP_WORDS, stem
from turns.core.values.text import HAN, LETTERS, word_runs
from turns.core.values.utterances import is_question, is_set_phrase

_WORD = rf"(?<![{LETTERS}0-9_@'])[{LETTERS}]+(?:['-][{LETTERS}]+)*(?![{LETTERS}0-9_@])"
_WORDS = re.compile(_WORD)
_ANNOUNCED = pattern(r"\b(?:name(?:'?s| is|:)|under(?: the name(?: of)?)?) *$")
_INTRODUCED = pattern(r"\b(?:i'?m|i am|this is|it'?s|it is) $")
_IN_HAN = re.compile(rf"(?:我叫|名字[是叫]|姓名[是:]?) ?([{HAN}]{{2,4}})(?=[ ,.!。、]|$|邮编)")
_ONLY_HAN = re.compile(rf"^(?:我是)?([{HAN}]{{2,4}})(?=[ ,.!。、]|$)")
_APART = re.compile(
    rf"first name(?: is|:)? ({_WORD})\W+(?:and )?(?:my )?(?:last |sur)name(?: is|:)? ({_WORD})"
)
_DIGITS_NEXT = pattern(r"[ ,]+(?:[a-z]{2} )?\d")
_OTHER_WORDS = """
hi hello hey name from living live but or code very quite extremely totally absolutely still looking calling
writing trying having getting waiting angry upset unhappy disappointed ridiculous urgent forgot remember idea
"""
_NO_NAMES = frozenset((*STOP_WORDS, *PLAIN_WORDS, *_OTHER_WORDS.split())) - {"will"}
# A town may stand between the name and the code, as in "Mei Kovacs, Oak Park, IL 60623".
_CODE_AFTER = pattern(
    r"(?: here)?[ ,;/]+(?:(?:and|in|at|from|of) )?(?:(?P<town>(?:[a-z.]+[ ,]+){1,4}?)(?=[a-z-]*\d))?"
    r"(?P<code>[a-z0-9-]+)\b"
)


def read_full_names(message: MessageScan) -> None:
    for slot in message.slots_of_type("name"):
        for span, written in _candidates(message, slot):
            try:
                value = parse_value(message.playbook.slots[slot], written, message.playbook, message.today)
            except BadValue:
                continue
            if message.is_free(span) and not message.negates(span):
                message.claim(SignalKind.INFORM, span, slot, value)
                if code := _code_after(message, slot, span):
                    message.claim(SignalKind.INFORM, *code)
                    message.take((span[1], code[0][0]))  # the town is not a second name


def _candidates(message: MessageScan, slot: str) -> Iterator[tuple[Span, str]]:
    text, identity = message.narrow, message.playbook.identity
    asked = slot == message.asked_slot
    wanted = asked or (slot in identity and message.asked_slot in identity)
    for match in _APART.finditer(message.rest):
        yield match.span(), f"{text[slice(*match.span(1))]} {text[slice(*match.span(2))]}"
    for han in (*_IN_HAN.finditer(message.rest), *(_ONLY_HAN.finditer(message.rest) if asked else ())):
        if not (is_set_phrase(han[1]) or is_question(han[1]) or han[1][0] in "不没忘算"):
            yield han.span(1), han[1]
    for span in _runs(message):
        written, before = text[slice(*span)], message.before(span[0])
        capitalised = all(word[0].isupper() for word in (written, written.rpartition(" ")[2]))
        alone = not before.replace(TAKEN, "").strip() or bool(_INTRODUCED.search(before))
        with_code = bool(_code_after(message, slot, span)) or _is_beside_identity(message, slot, span)
        if (
            _ANNOUNCED.search(before)
            or (capitalised and _INTRODUCED.search(before) and not written.isupper())
            or (capitalised and message.folded.startswith(" here", span[1]) and not written.isupper())
            or (alone and with_code and (wanted or capitalised))
            or (alone and wanted and (asked or capitalised) and not message.in_question(span[0]))
        ):
            yield span, written


def _runs(message: MessageScan) -> Iterator[Span]:
    """Two to four words in a row that mean nothing else here."""
    vocabulary = message.vocabulary
    terms = {term for words in vocabulary.slots.values() for term in words.terms}
    terms.update(*vocabulary.task_terms.values())
    unknown = (
        word.span()
        for word in _WORDS.finditer(message.rest)
        if _NO_NAMES.isdisjoint((word[0], word[0].replace("'", ""))) and stem(word[0]) not in terms
    )
    for run in word_runs(message.folded, unknown):
        place = place_ending_at(message.narrow, run[-1][1])
        if place is not None and _DIGITS_NEXT.match(message.folded, run[-1][1]):
            # A known place before a number is a town, unless it is the surname in "Jo Austin 60623".
            words = [word for word in run if word[0] < place]
            run = run if len(words) == 1 else words or run[:1]
        span = (run[0][0], run[-1][1])
        said = message.folded[slice(*span)]
        if 2 <= len(run) <= 4 and not is_set_phrase(said):
            yield span


def _code_after(message: MessageScan, slot: str, name: Span) -> tuple[Span, str, str] | None:
    """A bare code right after the name, where the two identify a customer together."""
    playbook, match = message.playbook, _CODE_AFTER.match(message.rest, name[1])
    if (
        not match
        or slot not in playbook.identity
        or (match["town"] and not _is_town(message, match.span("town")))
    ):
        return None
    for other in playbook.identity:
        definition, code = playbook.slots[other], match["code"]
        if definition.type == "id" and id_pattern(definition.pattern).fullmatch(code):
            return match.span("code"), other, str(parse_value(definition, code, playbook, message.today))
    return None


def _is_beside_identity(message: MessageScan, slot: str, name: Span) -> bool:
    """Whether another part of the identity is named next: "Mei Kovacs, zip 60623"."""
    identity, start = message.playbook.identity, name[1] + message.folded.startswith(",", name[1]) + 1
    return slot in identity and any(
        message.vocabulary.slots[other].name.match(message.folded, start) for other in identity
    )


def _is_town(message: MessageScan, span: Span) -> bool:
    words = message.narrow[slice(*span)].replace(",", " ").split()
    if any(stem(word.lower()) in message.vocabulary.id_nouns or word.lower() == "to" for word in words):
        return False
    return place_ending_at(message.narrow, span[1]) is not None or all(word[0].isupper() for word in words)
