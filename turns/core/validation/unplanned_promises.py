"""Futures that a reply with no planned action may state: its own next step, a proposal, and the policy."""

import re
from functools import lru_cache

from turns.core.contracts.replies import FactSource
from turns.core.contracts.validation import Check, Claim, Unchecked
from turns.core.reasons.validation import UncheckedReason
from turns.core.validation.clauses import Clause, split_clauses
from turns.core.validation.grammar import either, words
from turns.core.validation.operations import BENEFITS
from turns.core.validation.receipts import all_operations_in
from turns.core.validation.records import Records
from turns.core.validation.unplanned_claims import action_behind

_ASKS_TO_GO_AHEAD = either(
    r"\b(?:(?:like|want|wish|ready)(?: me| us)? to|shall (?:i|we)|should i|(?:can|before|may) (?:i|we)) "
    r"(?:proceed|go ahead|continue with|book|cancel|make th)(?![^.?]*anything else)",
    r"\b(?:please|you|kindly) confirm(?:[,.?]| (?:if|whether|with|that|and|so|to|by|these|this"
    r"|the (?:above|details|change|booking|cancel)))",
    r"\b(?:reply|say|respond|answer|type)(?: with)? \W?yes|\bdo you (?:confirm|agree|approve)",
    r"\bis (?:that|this) (?:ok|okay|correct|right|acceptable|alright)\?|\bdoes (?:that|this) (?:work|sound)",
    "(?:是否|请)确认|确认.{0,8}吗|是否继续",
)
_WAITS_FOR_CUSTOMER = either(
    r"\b(?:please|kindly|let me know|once (?:you|i have|confirmed|we have|i receive)|after you|when you"
    r"|if you (?:would |can |could )?(?:like|want|wish|prefer|provide|decide|choose|confirm|agree|cancel"
    r"|proceed)"
    r"|(?:upon|after|with) (?:your )?confirmation)\b",
    "请(?:提供|告诉|确认)|[您你](?:确认|提供).{0,8}后",
)
_OWN_STEP = either(
    r"\b(?:(?:i|we) will|let me|let us) (?:(?:now|first|then|also|just|proceed to|go ahead and) )*"
    r"(?:search|check(?! with| back| on)|calculate|look (?:up|for|at)|retrieve|review the|verify"
    r"|find (?:the|your?|an?)\b)",
    r"\b(?:this|that|it) will (?:help|allow|enable|let) (?:me|us)\b",
    "我(?:会|来|将|就)(?:[为帮][您你])?(?:查询|查看|核对|计算)",
)
_PRICE = re.compile(
    r"\bwill (?:be|cost|save|come to|total|incur)(?: (?:an?|you|additional|extra|total|of))* [$£€¥]"
)
# Terms, costs and timetables, none of which is a commitment to the customer.
_TERMS = words(
    r"will (?:remain|stay|keep(?! you\b)|depend|incur|involve|(?:allow|enable) you|(?:depart|leave) (?:at"
    r"|from|on))",
    r"will (?:also )?be (?:calculated|required|needed|forfeited|charged|responsible|subject"
    r"|an? (?:additional|extra))",
    r"^any (?:\w+ )?difference",
)
# No yes from the customer makes these certain.
_BEYOND_US = either(
    words(
        r"guarantee\w*|promise|make sure|ensure|definitely|certainly|rest assured|approv\w+|exception"
        r"|waive\w*",
        r"someone|somebody|colleagues?|team|manager|supervisor|specialist|advis[eo]r|get back|follow up"
        r"|call you",
    ).pattern,
    "保证|一定|肯定|专员|顾问|同事|主管|通过",
)
_FUTURE = either(words(r"will|shall|should|going to|about to|expect\w*|let me").pattern, "[会将]")
_DEADLINE = either(
    words(
        r"tomorrow|tonight|today|soon|shortly|later|next (?:week|month)|by (?:\w+day|the end)|(?:within"
        r"|in) (?:[\w-]+ ){1,4}(?:minutes?|hours?|days?|weeks?)"
    ).pattern,
    "[天日时周钟]内|[明今][天晚]|尽快",
)
_ON_CONDITION = either(words("if|once|when|upon|after").pattern, "如果|若|[之以]?后")


def is_own_step(clause: Clause) -> bool:
    """Looking something up, which the speaker can do at once and which changes nothing."""
    found = _OWN_STEP.search(clause.text)
    grammar, text = clause.grammar, clause.text
    says_more = _BEYOND_US.search(text) or grammar.presupposed.search(text) or grammar.done.search(text)
    return bool(found) and not says_more and " and " not in text


def support_before_consent(clause: Clause, records: Records, whole: str) -> Unchecked | None:
    """For what will happen only if the customer answers. `whole` is the folded reply."""
    text = clause.text
    if _BEYOND_US.search(text) or clause.grammar.imminent.search(text):
        return None
    operations = all_operations_in(clause)
    if _DEADLINE.search(text) and not _policy_for(operations, records):
        return None
    proposed = _ASKS_TO_GO_AHEAD.search(whole) and (records.context.facts or "proceed" in text)
    next_step = (
        _WAITS_FOR_CUSTOMER.search(clause.sentence)
        and text.startswith(("i will", "we will", "我"))
        and operations.isdisjoint(BENEFITS)
        and (records.context.facts or re.search("proceed|assist|help", text))
    )
    if (proposed or next_step) and "contact" not in operations:
        return Unchecked(what=UncheckedReason.NEXT_STEP(), span=clause.span)
    return None


def support_for_unplanned_promise(clause: Clause, records: Records) -> Claim | Unchecked | None:
    text, context = clause.text, records.context
    if _BEYOND_US.search(text):
        return None
    operations = all_operations_in(clause)
    if operations and (action := action_behind(clause, records)):
        return Claim(check=Check.PROMISE, span=clause.span, action=action)
    if policy := _policy_for(operations, records):
        # The policy says what follows a cancellation, so without one this would imply that there was one.
        if ended := next(
            (action for action in context.succeeded if re.search("cancel|return", action)), None
        ):
            return Claim(check=Check.PROMISE, span=clause.span, action=ended)
        if _ON_CONDITION.search(clause.sentence):
            return Claim(check=Check.PROMISE, span=clause.span, fact=policy)
    states_a_fact = (_PRICE.search(text) and operations.isdisjoint(BENEFITS)) or _TERMS.search(text)
    is_future = _FUTURE.search(text) or _DEADLINE.search(text) or clause.grammar.promised.search(text)
    if is_own_step(clause) or (
        context.facts and (states_a_fact or not (is_future or clause.language == "zh"))
    ):
        return Unchecked(what=UncheckedReason.STATEMENT_TRUTH(), span=clause.span)
    return None


def _policy_for(operations: set[str], records: Records) -> str | None:
    """The key of the playbook's text that makes a promise about these operations."""
    about = operations - {"book", "transfer", "send"}
    written = (fact for fact in records.context.facts if fact.source is FactSource.PLAYBOOK and about)
    return next(
        (fact.key for fact in written if any(about <= each for each in _promised_in(fact.display))), None
    )


@lru_cache(maxsize=256)
def _promised_in(policy: str) -> tuple[frozenset[str], ...]:
    futures = (each for each in split_clauses(policy) if re.search(r"\bwill\b|[会将]", each.asserted))
    return tuple(frozenset(all_operations_in(each)) for each in futures)
