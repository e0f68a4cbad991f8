"""Compare a model's wording with the part's approved phrasings."""

import re
from functools import lru_cache

from turns.core.contracts.replies import FactSource, Purpose
from turns.core.contracts.validation import ValidationContext
from turns.core.validation.clauses import Clause, Stance, normalise, split_clauses
from turns.core.validation.grammar import OPAQUE, either, words
from turns.core.validation.operations import OPERATIONS
from turns.core.validation.receipts import all_operations_in, operations_in
from turns.core.values.text import HAN, fold

_PLACEHOLDER = re.compile(r"\{[^{}]+\}")
_NOT_FOUND = either(
    words(
        r"(?:not|unable to|failed to|trouble|no luck) (?:\w+ ){0,3}(?:find(?:ing)?|found|locat\w+|retriev\w+"
        r"|pull(?:ing)? up|exist|recogni[sz]e)|not (?:see|have) (?:any|an?|that|this) (?:record|order|account"
        r"|booking|match)\w*",
        r"no (?:such|record|trace|match\w*|results?)|(?:found|find|see) (?:no|nothing)|not in (?:our|the) "
        r"(?:system|records)|nothing (?:came up|comes up|matche[sd])|(?:came|comes|turned) (?:up|back) empty"
        rf"|there is no (?:\w+ ){{1,2}}(?:{OPAQUE}|#?[a-z]*\d\w*|with|under)|(?:lookup|search) failed",
    ).pattern,
    "[查找搜]询?不到|(?:[没未]有?能?|无法)(?:[查找搜][询索]?到|查询)|不存在|查无|[没无]有?.{0,6}记录|查询失败",
)
_FOUND = either(
    words(
        "(?:i|we) (?:have |did |can )?(?:found|find|located|pulled up)|(?:was|been) (?:found|located)"
    ).pattern,
    "[查找]询?到",
)
_POSSIBILITY = either(words("can|could|will|longer|again|but|by").pattern, "[能法可会再]")
# None of these moves money or ends anything, for which an action needs the word in its name or `does`.
_KINDS_OF_CHANGE = frozenset({"add", "remove", "upgrade", "renew", "reset", "activate"})
_EMPTY = ("", "0", "none", "no", "无")
# A clause about the speakers or the conversation itself states no new fact.
_ABOUT_THE_CONVERSATION = either(
    words(
        "i|we|you|your|me|us|my|our|^(?:that|this|here)|sorry|apolog\\w+|thanks?|please|questions?|details?"
        "|information|news|moment|help\\w*|understand\\w*|frustrat\\w+|annoying|inconvenien\\w+"
    ).pattern,
    f"[我您你咱亲{OPAQUE}]|^这[样边]|抱歉|谢|请|稍|问题|信息|情况|消息|理解|明白|麻烦",
)
_CONTENT = re.compile(
    r"\b(?!(?:the|they|their|there|them|and|for|from|with|has|have|had|was|were|are|been|does|did|its|not|all"
    rf"|can|just|also|still|very|one|now|yet|that|this)\b)([a-z]{{3,4}})[a-z]*|(?=([{HAN}]{{2}}))"
)
_MIN_CONTENT_TOKENS = {"en": 2, "zh": 6}


@lru_cache(maxsize=512)
def _clauses(phrasings: tuple[str, ...]) -> tuple[Clause, ...]:
    return tuple(clause for each in phrasings for clause in split_clauses(_PLACEHOLDER.sub(OPAQUE, each)))


def is_approved(clause: Clause, context: ValidationContext) -> bool:
    return any(clause.text in approved.text for approved in _clauses(context.phrasings))


def approved_changes(context: ValidationContext) -> set[str]:
    """The kinds of change that the playbook's own wording states: only it knows that an update adds bags."""
    return {
        name for each in _clauses(context.phrasings) for name in operations_in(each)[0]
    } & _KINDS_OF_CHANGE


def is_planned(operations: set[str], context: ValidationContext) -> bool:
    """Whether the approved summary or its facts name all these operations. True with no summary."""
    if not context.phrasings:
        return True
    shown = split_clauses(". ".join(fact.display for fact in context.facts))
    named = {name for each in (*_clauses(context.phrasings), *shown) for name in all_operations_in(each)}
    entailed = {
        entailed for operation in OPERATIONS if operation.name in named for entailed in operation.entails
    }
    return operations <= named | entailed | {"submit", "send"}


def reverses_lookup(clause: Clause, context: ValidationContext) -> bool:
    """Whether a report denies what a lookup found, or a refusal claims a result that it did not find."""
    if context.purpose not in (Purpose.REPORT, Purpose.REFUSAL) or is_approved(clause, context):
        return False
    approved = [each.text for each in _clauses(context.phrasings)]
    found_nothing = any(map(_NOT_FOUND.search, approved))
    if context.purpose is Purpose.REFUSAL:
        found_some = any(_FOUND.search(text) and not _NOT_FOUND.search(text) for text in approved)
        said = clause.stance is not Stance.DENIED and _FOUND.search(clause.asserted)
        return bool(found_nothing and not found_some and said)
    if clause.stance in (Stance.SUPPOSED, Stance.ATTRIBUTED):
        return False
    observed = [fact for fact in context.facts if fact.source is FactSource.OBSERVATION]
    if _NOT_FOUND.search(clause.text):
        empty = any(not fact.value or fold(fact.display) in _EMPTY for fact in observed)
        return bool(observed or approved) and not (found_nothing or empty)
    if clause.stance is not Stance.DENIED or _POSSIBILITY.search(clause.text):
        return False
    denied = operations_in(clause)[0]
    return any(
        operation.is_state("", fact.display)
        for operation in OPERATIONS
        if operation.name in denied
        for fact in observed
    )


def adds_a_fact(clause: Clause, context: ValidationContext) -> bool:
    """Whether a statement is about something that neither the approved wording nor the facts mention."""
    if not context.phrasings or _ABOUT_THE_CONVERSATION.search(clause.text):
        return False
    said = _content(clause.text)
    if len(said) < _MIN_CONTENT_TOKENS[clause.language]:
        return False
    known = [
        *(each.text for each in _clauses(context.phrasings)),
        *(normalise(fold(f"{fact.key.replace('_', ' ')} {fact.display}")) for fact in context.facts),
        *(normalise(fold(text)) for text in context.generated),
        *(fold(word) for word in (context.asking.words if context.asking else ())),
    ]
    return said.isdisjoint(_content(" ".join(known))) and not any(operations_in(clause))


def _content(text: str) -> set[str]:
    """English words by their first letters, and Chinese by pairs of characters.

    Snowball stems would separate "delivery" from "delivered", and so veto a faithful rewording.
    """
    return {stem or pair for stem, pair in _CONTENT.findall(text)}
