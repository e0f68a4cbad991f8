"""A question or request that follows a yes and leaves it standing: "yes, and where is my other order?"."""

from itertools import pairwise

from turns.core.contracts.base import Span
from turns.core.parsing.example_matches import matches
from turns.core.parsing.message import ParsedMessage
from turns.core.picks.findings import picks_named
from turns.core.values.commerce_words import BOUGHT, DETAIL_KINDS, DOCUMENTS
from turns.core.values.negation import NEGATIVE
from turns.core.values.scan import pattern
from turns.core.values.stems import STOP_WORDS, terms_of
from turns.core.values.text import inside
from turns.core.values.utterances import CONDITION_OR_DELAY, FILLER, YES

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
    rf"(?:(?:\w+'?s|\w*phone|contact|street|total|exact|full|{DETAIL_KINDS}|e-?mail) ){{0,2}}"
    r"(?:number|address|contact|details|price|cost|info\w*|rating|fare|directions"
    rf"|{DOCUMENTS})))\b"
    r"|their [a-z ]{0,20}(?:number|address)\b"
    r"|[^,.!。]*(?:什么时候|多久|多少|几[点天]|哪[里儿])"
)
_CHANGE = pattern(
    r"\b(?:chang\w+|switch\w*|swap\w*|different|another|other|rather|make (?:it|that)|cancel\w*|undo|[$€£¥])"
    r"|\d|改|换"
)
_EXPLAINS = pattern(
    r"(?:since|because|which|(?:it|they)(?:'s|'re| is| are| was| were| came| arrived| do(?:es)?n'?t| broke)"
    rf"|i (?:no longer|don'?t) (?:need|like)|i (?:{BOUGHT})|the \w+ (?:number|id) is)\b"
)
_OPENS_ANYWHERE = pattern(r"(?:what|where)(?:'?s| is| are)\b|how (?:much|long|far)|c(?:an|ould) you|do they")
_MORE_TO_ASK = pattern(r"(?:(?!(?:i|we|you|it)\b)[a-z']+,? ?){1,8}\?")
_FOLLOW_UP = pattern(
    r"(?:(?:and )?what about )?(?:the|my) [a-z -]{1,30}\?"
    r"|(?:please )?do the same (?:for|with|on) (?:the|my|all) [a-z -]{1,30}\W*"
)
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


def aside_end(message: ParsedMessage, start: int) -> int | None:
    """Where a separate question or request that opens here ends."""
    is_run_on = FILLER.sub("", YES.sub("", message.before(start).rpartition(".")[2]))
    if is_run_on and not _OPENS_ANYWHERE.match(message.folded, start):
        return None
    afterwards = _AFTERWARDS.match(message.folded, start)
    start = afterwards.end() if afterwards else start
    clause = message.clause(start)
    said, vocabulary = message.folded[start : clause[1]], message.vocabulary
    if NEGATIVE.search(said) or CONDITION_OR_DELAY.search(_WAITING_TIME.sub("", said)):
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


def continuation_end(message: ParsedMessage, aside: Span, start: int) -> int | None:
    """A clause that adds to an aside: ", it is broken" to a request, or ", and price?" to a question."""
    text, clause = message.folded, message.clause(start)
    if (
        start != clause[0]
        or any(map(str.isalnum, text[aside[1] : start]))
        or CONDITION_OR_DELAY.search(text, *clause)
    ):
        return None
    if not _QUESTION.match(text, aside[0]):
        return clause[1] if _EXPLAINS.match(text, start) else None
    is_listed = _MORE_TO_ASK.match(text, start) and not NEGATIVE.search(text, *clause)
    return clause[1] if is_listed and not _is_about_the_request(message, clause) else None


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
