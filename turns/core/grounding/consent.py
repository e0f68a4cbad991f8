"""Whether a message is a yes with no condition and no change.

No list of conditions could be complete, so this lists what is allowed: words of agreement or courtesy, words
that repeat the summary, and a separate question or request.
"""

import re
from dataclasses import dataclass

from turns.core.contracts.base import Span
from turns.core.grounding.asides import aside_end, continuation_end
from turns.core.grounding.repeats import repeated_spans, summary_terms
from turns.core.parsing.message import ParsedMessage
from turns.core.picks.findings import picks_named
from turns.core.values.commerce_words import ENDINGS
from turns.core.values.negation import NEGATIVE
from turns.core.values.scan import pattern
from turns.core.values.stems import stem, terms_of
from turns.core.values.utterances import (
    CONDITION_OR_DELAY,
    FILLER,
    GREETING,
    HEDGE,
    THANKS_OR_GOODBYE,
    YES,
    is_question,
)

_HARMLESS_WORDS = """
thats itll thatll thatd im ive id ill a an the my our your me us i we you it its this that these those is
are am was be been do does did has have will would can to of for on with as what sound look seem work suit
want wanted need like love wish ask said meant mean got get go ahead make made process submit book finalize
finalise complete continue place send request detail info information really quite pretty much so such too
very indeed happy glad pleased satisfied ready understand understood accept help helpful assistance support
patience kind kindly quick quickly fast soon immediately again lot big relief appreciate grateful god
goodness wow yay nice way exact one thing plan idea taking care handling sorting out now finally well done
job reserve reservation booking appointment arrangement correctly nicely completely fully entirely fit desire
require hoping expected requested listed stated described mentioned sir madam huge massive meet appear heard
confirming explaining forward being patient lifesaver
"""
_HARMLESS = frozenset(map(stem, _HARMLESS_WORDS.split()))
_NOTHING_TO_ADD = pattern(
    r"\b(?:(?:that'?s|that is|it'?s|it is|this is|th[eo]se are|they are) (?:all|everything|the only)\b"
    r"(?: of (?:it|them)| (?:the |my )?(?:two |three )?(?:item|one|thing|change)s?\b)?"
    r"|(?:no (?:other|more|further) \w+|nothing (?:else|more))(?: to (?:add|change))?|nothing to change"
    r"|no (?:changes?|objections?|issues?)(?: needed)?(?= ?[,.!]|$)|couldn'?t be better|(?<=problem )at all"
    r"|(?:had|have) in mind|(?:was|am|'m) looking for\b|about(?= right)|by me|100%"
    r"|(?:on|from) my (?:end|side)|go with(?= (?:that|this|it)\b)|move(?= forward)"
    r"|(?:you'?(?:ve|re)|let'?s)\b"
    r"|(?:all (?:of )?(?:the |th[eo]se |your |my )?(?:\w+ )?|everything )(?=is|are|look|sound|seem|check)"
    r"|(?:one|a|another) (?:other |more |last |quick )?question|one (?:other|more|last) thing|quick question"
    r"|(?:another|one more) (?:request|issue)|sorry for the \w+|just curious|(?<=confirm )all"
    r"|all (?=good|correct|fine)|(?:that|this) (?!one|other)[a-z]+ (?=(?:sound|look|seem)s)|i can live with)"
    r"|就[这那](?:些|一?[个件])|只有这[些个件]|没有?(?:别的|其他)的?|以上|内容|这样|办理?|继续|进行|很|太|非常|我"
)
# "Please confirm" and "confirm the amount" can ask us to check the details, so they agree to nothing.
_ASKS_TO_CONFIRM = pattern(
    r"(?<!\bi )(?<!\bi can )(?<!\bi do )(?:(?<=[a-z] )confirm\b|confirm(?=,? (?!thank)[a-z]))"
    r"|(?<=[请烦你您们])确认|(?<=帮我)确认"
)
_NEXT_STATEMENT = pattern(r"\.| and (?:what|when|where|how)")
# Before a question, a wish or a goodbye, these only mean "I heard you".
_MERE_OPENER = pattern(r"ok\w*|k+|right|alright|all right|good|fine|好.?|行|嗯+")
_WISH = pattern(r"\b(?:need|want|have to|ask)\b")
_WANTS_THE_THING = pattern(
    r"\b(?:i|we) (?:\w+ )?(?:need|want|like|love) (?:it|them|(?:the|my|that|this) (?P<noun>\w+))(?= ?[,.!]|$)"
)
_ENDINGS = frozenset(terms_of(ENDINGS))
_SIGN_OFF = re.compile(
    r"\n\s*(?i:(?:best|kind|warm)(?: regards| wishes)?|regards|sincerely|(?:many )?thanks|thank you|cheers),?"
    r"\s*\n\s*(?:[A-Z][\w.'-]* ?){1,3}\s*$"
)
_WORD = pattern(r"[a-z0-9]+(?:'[a-z]+)?|[$#]")
_MAX_LENGTH = 1000


@dataclass(frozen=True)
class PlainYes:
    span: Span
    asides: tuple[Span, ...]  # the separate questions and requests after it


def plain_yes(message: ParsedMessage) -> PlainYes | None:
    closing = _SIGN_OFF.search(message.narrow.rstrip()[-100:])
    text = message.folded.rstrip()[: -len(closing[0]) if closing else None]
    if len(text.lstrip()) > _MAX_LENGTH or not YES.search(text) or HEDGE.search(text):
        return None
    if _may_want_to_keep(message, text):
        return None
    repeats = dict(sorted(repeated_spans(message)))
    yeses: list[Span] = []
    asides: list[Span] = []
    others = " " * len(text)  # the words that are no known phrase
    position = greeting.end() if (greeting := GREETING.match(text)) else 0
    while position < len(text):
        is_firm = any(_is_firm(text, each) for each in yeses[:5])
        neutral = _ASKS_TO_CONFIRM.match(text, position)
        yes = None if neutral or _is_questioned(message, position) else YES.match(text, position)
        neutral = neutral or _NOTHING_TO_ADD.match(text, position) or FILLER.match(text, position)
        neutral = neutral or (THANKS_OR_GOODBYE.match(text, position) if is_firm else None)
        if is_firm and text[position].isalnum() and (end := aside_end(message, position)):
            asides.append((position, end))
        elif asides and (end := continuation_end(message, asides[-1], position)):
            asides[-1] = (asides[-1][0], end)
        elif position in repeats and not (yes and yes.end() >= repeats[position]):
            end = repeats[position]
        elif CONDITION_OR_DELAY.match(text, position) and not _NOTHING_TO_ADD.match(text, position):
            return None
        elif phrase := yes or neutral:
            yeses += [yes.span()] if yes else []
            end = phrase.end()
        elif word := _WORD.match(text, position):
            end = word.end()
            others = others[:position] + word[0] + others[end:]
        else:
            return None
        position = end
    is_meant = any(_is_firm(text, each) for each in yeses) or (yeses and not _WISH.search(others))
    return PlainYes(yeses[0], tuple(asides)) if is_meant and _adds_nothing(message, others) else None


def _may_want_to_keep(message: ParsedMessage, text: str) -> bool:
    """Said of a cancellation, "yes, I need it" may be about the thing that would be cancelled."""
    request, wanted = message.current_request, _WANTS_THE_THING.search(text)
    if not (request and wanted) or _ENDINGS.isdisjoint(terms_of(message.playbook.tasks[request.task].label)):
        return False
    return not wanted["noun"] or stem(wanted["noun"]) in message.vocabulary.id_nouns


def _is_firm(text: str, yes: Span) -> bool:
    said = text[slice(*yes)]
    is_sentence = said in ("right", "good", "fine") and text.startswith((".", "!"), yes[1])
    return is_sentence or not _MERE_OPENER.fullmatch(said)


def _is_questioned(message: ParsedMessage, position: int) -> bool:
    """Up to a full stop, even if no space follows it, or to a question of its own."""
    said = _NEXT_STATEMENT.split(message.after(position))[0]
    return is_question(message.before(position).rpartition(".")[2] + said)


def _adds_nothing(message: ParsedMessage, others: str) -> bool:
    words = [word for word in message.words if others[word.start : word.end].strip()]
    echoed = [word for word in words if word.stem not in _HARMLESS]
    if not echoed:
        return True
    if NEGATIVE.search(others) or not {word.stem for word in echoed} <= summary_terms(message):
        return False
    # "Yes, the desk" repeats a word of the summary, and still leaves out the lamp.
    picks = picks_named(message, re.sub(r"(?<=\w) (?= )", ",", others))
    return all(each.value == message.known(each.subject or "") for each in picks)
