"""Whether a message is a yes with no condition and no change.

No list of conditions could be complete, so this lists what is allowed: words of agreement or courtesy, words
that repeat the summary, and a separate question or request.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from turns.core.contracts.base import Span
from turns.core.contracts.menus import picks_in
from turns.core.contracts.state import Question
from turns.core.parsing.example_matches import matches
from turns.core.parsing.message import ParsedMessage
from turns.core.parsing.slot_values import mention_finding
from turns.core.parsing.vocabulary import any_phrase
from turns.core.picks.cues import count_after_all
from turns.core.picks.findings import picks_named
from turns.core.playbook.slot_values import show_value
from turns.core.playbook.steps import Confirm
from turns.core.values.negation import NEGATIVE
from turns.core.values.scan import pattern
from turns.core.values.stems import STOP_WORDS, stem, terms_of
from turns.core.values.text import fold, inside
from turns.core.values.utterances import FILLER, GREETING, HEDGE, THANKS_OR_GOODBYE, YES, is_question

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
_RESERVATION = pattern(
    r"\b(?:(?<!me )(?<!know )(?<!wondering )(?<!check )if|but|unless|assuming|[as][so] long as|only|except"
    r"|provid(?:ed|ing) (?:that|the|there|it|i|you|they)"
    r"|though|although|however|first|before|after|once|until|later|instead|actually|wrong|incorrect|wait|hold"
    r"|make sure|as (?:it )?is|(?:i'?m|i am|we'?re|we are) (?:good|fine|ok\w*|alright)(?! with)"
    r"|(?:'ll|will|to) (?:confirm|approve|be sure)|kidding|joking|serious)\b"
    r"|如果|要是|只要|除非|但|不过|前提|的话|先|[以之]后|后再|等(?![你您]们?的?(?:电话|消息|联系)[ .!。]*$)"
)
# "When" and "where" ask only before a verb: "yes, when it arrives" is a condition.
_QUESTION = pattern(
    r"(?:(?:when|where|who)(?:'?s| (?:exactly )?(?:is|are|was|do|does|did|will|would|can|should))"
    r"|(?:what|(?:about )?how)(?:'?s)?(?! (?:about|if|i|we|you|come|an?|ever)\b)|which(?=[^,.]*\?)"
    r"|(?:(?:is|are|does|did|has|was|will)(?! you| what) [a-z]+|do (?:you|they|i|we)|are you"
    r"|(?:would|can|could|have) they)\b"
    r"(?! possible| be able| mind)|(?:can|may|should) (?:i|we) (?:ask|bring|smoke|park|expect|track|contact)"
    r"|(?:(?:can|could|would|will|may) (?:you|i) (?:please |also )*)?(?:(?:tell|remind) me|let me know"
    r"|find out|(?:check|see) whether|check if|any idea|i(?: was|'m| am)? (?:also |just )?wonder(?:ing)?"
    r"|(?:i(?:'d| would)? (?:also |just )?(?:like|want|need) to |happen to )?know"
    r"|(?:notify|update|e-?mail|text) me(?= when)"
    r"|(?:(?:give|send|e-?mail|text|get|find|provide|share|check|look up)(?: me)?(?: with)?"
    r"|(?:happen to )?have|i(?:'d| would|'ll)? (?:also )?(?:need|want|like)(?: to (?:get|have))?)"
    r" (?:(?:the|their|its|his|her|an?) )?"
    r"(?:(?:\w+'?s|\w*phone|contact|street|total|tracking|exact|full|shipping|return|e-?mail) ){0,2}"
    r"(?:number|address|contact|details|price|cost|receipt|info\w*|rating|fare|directions"
    r"|label|confirmation|instructions|invoice)))\b"
    r"|their [a-z ]{0,20}(?:number|address)\b"
    r"|[^,.!。]*(?:什么时候|多久|多少|几[点天]|哪[里儿])"
)
# "Please confirm" and "confirm the amount" can ask us to check the details, so they agree to nothing.
_ASKS_TO_CONFIRM = pattern(
    r"(?<!\bi )(?<!\bi can )(?<!\bi do )(?:(?<=[a-z] )confirm\b|confirm(?=,? (?!thank)[a-z]))"
    r"|(?<=[请烦你您们])确认|(?<=帮我)确认"
)
_CHANGE = pattern(
    r"\b(?:chang\w+|switch\w*|swap\w*|different|another|other|rather|make (?:it|that)|cancel\w*|undo|[$€£¥])"
    r"|\d|改|换"
)
_NEXT_STATEMENT = pattern(r"\.| and (?:what|when|where|how)")
_EXPLAINS = pattern(
    r"(?:since|because|which|(?:it|they)(?:'s|'re| is| are| was| were| came| arrived| do(?:es)?n'?t| broke)"
    r"|i (?:no longer|don'?t) (?:need|like)|i (?:ordered|bought)|the \w+ (?:number|id) is)\b"
)
_OPENS_ANYWHERE = pattern(r"(?:what|where)(?:'?s| is| are)\b|how (?:much|long|far)|c(?:an|ould) you|do they")
_MORE_TO_ASK = pattern(r"(?:(?!(?:i|we|you|it)\b)[a-z']+,? ?){1,8}\?")
_FOLLOW_UP = pattern(
    r"(?:(?:and )?what about )?(?:the|my) [a-z -]{1,30}\?"
    r"|(?:please )?do the same (?:for|with|on) (?:the|my|all) [a-z -]{1,30}\W*"
)
_AFTER_ALL = pattern(r"\bafter all(?= ?[,.!]|$)")
_WHOLE_LIST = pattern(r"\b(?:both|all \w+)(?: items| of them|(?= ?[,.!]|$))")
_WAITING_TIME = pattern(r"how (?:long|soon)\b.*\b(?:before|after|until|wait)\b")
_JOIN = pattern(r"\b(?:and|btw|by the way|next|now|then)\b|顺便")
_AFTERWARDS = pattern(
    r"(?:after th(?:at|is)|(?:once|after) (?:that|it)(?:'s| is) done),? (?=(?:i|please|can|could)\b)"
)
_ONE_MORE = pattern(r"\b(?:also|too|as well|another|additionally|one more)\b|另外|还[有要想]|再[来加帮]")
_REFERS_BACK = frozenset(("it", "that", "this", "them", "those", "these"))
_BEFORE_A_THING = (STOP_WORDS - _REFERS_BACK) | {"different", "another", "other", "new"}
_LEAD_IN_WORDS = "also want like need tell know one more thing question help now additionally lets"
_LEAD_IN = STOP_WORDS.union(_LEAD_IN_WORDS.split())
# Before a question, a wish or a goodbye, these only mean "I heard you".
_MERE_OPENER = pattern(r"ok\w*|k+|right|alright|all right|good|fine|好.?|行|嗯+")
_WISH = pattern(r"\b(?:need|want|have to|ask)\b")
_WANTS_THE_THING = pattern(
    r"\b(?:i|we) (?:\w+ )?(?:need|want|like|love) (?:it|them|(?:the|my|that|this) (?P<noun>\w+))(?= ?[,.!]|$)"
)
_GIVES_UP = frozenset(terms_of("cancel cancellation return delete deletion close unsubscribe"))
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
    repeats = dict(sorted(_repeats(message)))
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
        if is_firm and text[position].isalnum() and (end := _aside_end(message, position)):
            asides.append((position, end))
        elif asides and (end := _continuation_end(message, asides[-1], position)):
            asides[-1] = (asides[-1][0], end)
        elif position in repeats and not (yes and yes.end() >= repeats[position]):
            end = repeats[position]
        elif _RESERVATION.match(text, position) and not _NOTHING_TO_ADD.match(text, position):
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
    if not (request and wanted) or _GIVES_UP.isdisjoint(terms_of(message.playbook.tasks[request.task].label)):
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
    if NEGATIVE.search(others) or not {word.stem for word in echoed} <= _summary_terms(message):
        return False
    # "Yes, the desk" repeats a word of the summary, and still leaves out the lamp.
    picks = picks_named(message, re.sub(r"(?<=\w) (?= )", ",", others))
    return all(each.value == message.known(each.subject or "") for each in picks)


def _repeats(message: ParsedMessage) -> Iterator[Span]:
    """The values, and the phrases, that say again what is being confirmed."""
    vocabulary, request, asked = message.vocabulary, message.current_request, message.state.asked
    phrases = [term for term in vocabulary.task_terms[request.task] if not term.isascii()] if request else []
    for name, slot in message.playbook.slots.items():
        if (known := message.known(name)) is None:
            continue
        yield from (found.span() for found in vocabulary.slots[name].name.finditer(message.folded))
        options = [each for each in vocabulary.slots[name].options if each.subject == known]
        yield from (m.span for m in matches(message.words, options) if len(message.words_in(m.span)) < 5)
        for mention in message.mentions:
            fits = mention.kind == slot.type or (slot.type, mention.kind) == ("money", "number")
            if fits and slot.type != "id" and mention_finding(message, name, mention).value == known:
                yield mention.span
        phrases += [known] if isinstance(known, str) and not known.isascii() else []
    # "Cancel it after all" repeats the task. "I need it after all" may take it back.
    own = [each for each in vocabulary.tasks if request and each.subject == request.task]
    for found in _AFTER_ALL.finditer(message.folded):
        if any(matches(message.words_in(message.clause(found.start())), own)):
            yield found.span()
    yield from _repeated_figures(message, asked) if asked else ()
    if asked and asked.kind == "permission" and asked.subject in vocabulary.permissions:
        yield from (found.span() for found in vocabulary.permissions[asked.subject].finditer(message.folded))
    if phrases:
        yield from (found.span() for found in re.finditer(any_phrase(phrases), message.folded))


def _repeated_figures(message: ParsedMessage, asked: Question) -> Iterator[Span]:
    """The summary's amount, and "all three items" if it lists three."""
    for each in message.mentions:
        is_exact = each.kind == "money" and each.value and not (each.vague or each.partial)
        is_same_currency = each.currency in (None, message.playbook.currency)
        if asked.amount and is_exact and is_same_currency and Decimal(each.value) == Decimal(asked.amount):
            yield each.span
    for match in _WHOLE_LIST.finditer(message.folded):
        if asked.entries and asked.entries == (
            2 if match[0].startswith("both") else count_after_all(match[0])
        ):
            yield match.span()


def _summary_terms(message: ParsedMessage) -> set[str]:
    """The words of the summary, as far as the playbook and the state hold them."""
    request, playbook, vocabulary = message.current_request, message.playbook, message.vocabulary
    if request is None:
        return set()
    steps = (step for step in playbook.plans[request.task] if isinstance(step, Confirm))
    wording = [re.sub(r"{.*?}|[?？].*", " ", text) for step in steps for text in step.confirm]
    own = (request.task, *(task for task in playbook.tasks if vocabulary.is_part_of(task, request.task)))
    wording += [playbook.tasks[task].label for task in own]
    wording += [each.text for each in vocabulary.tasks if each.subject in own[1:]]
    for name, slot in playbook.slots.items():
        if message.known(name) is not None and slot.type not in ("money", "number", "date", "time"):
            wording.append(show_value(slot, message.known(name), playbook))
    for name, menus in request.menus.items():
        picked = [pick["id"] for pick in picks_in(message.known(name))]
        wording += [
            text for menu in menus for each in menu.options if each.id in picked for text in each.called
        ]
        # A refund method is also a payment method, since both are picked from one list.
        alike = (slot for slot in playbook.slots.values() if slot.source == playbook.slots[name].source)
        wording += [" ".join(slot.label.split()[-2:]) for slot in alike if picked]
    return {stem(word) for word in _WORD.findall(fold(" ".join(wording)))} | vocabulary.id_nouns


def _aside_end(message: ParsedMessage, start: int) -> int | None:
    """Where a separate question or request that opens here ends."""
    is_run_on = FILLER.sub("", YES.sub("", message.before(start).rpartition(".")[2]))
    if is_run_on and not _OPENS_ANYWHERE.match(message.folded, start):
        return None
    afterwards = _AFTERWARDS.match(message.folded, start)
    start = afterwards.end() if afterwards else start
    clause = message.clause(start)
    said, vocabulary = message.folded[start : clause[1]], message.vocabulary
    if NEGATIVE.search(said) or _RESERVATION.search(_WAITING_TIME.sub("", said)):
        return None
    if _FOLLOW_UP.fullmatch(said):
        return None if _is_about_the_request(message, (start, clause[1])) else clause[1]
    if YES.match(said):
        return None
    if (asks := _QUESTION.match(message.folded, start)) and not _CHANGE.search(said):
        return clause[1]
    words = message.words_in((start, clause[1]))
    implied = [word._replace(text="", stem=noun) for word in words[:8][-1:] for noun in vocabulary.id_nouns]
    opening = message.folded[max(0, start - 16) : clause[1]]
    current = message.current_request.task if message.current_request else ""
    for match in matches(sorted(words + implied), (*vocabulary.tasks, *vocabulary.answers)):
        topic, lead = match.example.subject, message.words_in((start, match.span[0]))
        is_own = topic == current or vocabulary.is_part_of(topic, current)
        joined = _ONE_MORE.search(opening) or ((afterwards or _JOIN.search(opening)) and not is_own)
        is_lookup = not vocabulary.writes.get(topic) and (asks or said.endswith("?"))
        if (joined or is_lookup) and all(word.text in _LEAD_IN for word in lead):
            return None if _changes_the_request(message, topic, (match.span[0], clause[1])) else clause[1]
    return None


def _changes_the_request(message: ParsedMessage, task: str, span: Span) -> bool:
    """ "Change it to blue" and "use my other card" sound like tasks, but change this request."""
    request, playbook, vocabulary = message.current_request, message.playbook, message.vocabulary
    if request is None or not vocabulary.writes.get(task):
        return False
    slots = {name: playbook.slots[name] for name in playbook.task_slots[request.task]}
    records = [name for name, slot in slots.items() if (slot.type, slot.scope) == ("id", "request")]
    words = message.words_in(span)
    names_a_record = any(each.kind == "id" and inside(each.span, span) for each in message.mentions) or any(
        word.stem in vocabulary.id_nouns and before.text not in ("this", "that", "the", "same")
        for before, word in pairwise(words)
    )
    if names_a_record or {*records}.isdisjoint(playbook.task_slots[task]):
        return False
    own = [option.label for menus in request.menus.values() for menu in menus for option in menu.options]
    own += [text for slot in slots.values() for text in (slot.label, *slot.words, *slot.possible)]
    own += [each.label for name, each in playbook.tasks.items() if vocabulary.is_part_of(name, request.task)]
    thing = next((word for word in words[1:] if word.text not in _BEFORE_A_THING), None)
    return (
        not thing
        or thing.text in _REFERS_BACK
        or thing.stem in {*terms_of(" ".join(own))} - vocabulary.id_nouns
    )


def _is_about_the_request(message: ParsedMessage, span: Span) -> bool:
    """ "And the kettle?" adds to a return of the lamp if one order holds both."""
    said = message.folded[slice(*span)]
    is_named = any(words.name.search(said) for words in message.vocabulary.slots.values())
    return bool(is_named or _CHANGE.search(said) or picks_named(message, " " * span[0] + said))


def _continuation_end(message: ParsedMessage, aside: Span, start: int) -> int | None:
    """A clause that adds to an aside: ", it is broken" to a request, or ", and price?" to a question."""
    text, clause = message.folded, message.clause(start)
    if (
        start != clause[0]
        or any(map(str.isalnum, text[aside[1] : start]))
        or _RESERVATION.search(text, *clause)
    ):
        return None
    if not _QUESTION.match(text, aside[0]):
        return clause[1] if _EXPLAINS.match(text, start) else None
    is_listed = _MORE_TO_ASK.match(text, start) and not NEGATIVE.search(text, *clause)
    return clause[1] if is_listed and not _is_about_the_request(message, clause) else None
