"""Check completion claims and promises against receipts, facts and the part's purpose."""

from turns.core.contracts.replies import Fact, FactSource, Purpose
from turns.core.contracts.validation import Check, Claim, Unchecked, ValidationContext
from turns.core.reasons.validation import UncheckedReason
from turns.core.validation.approved_wording import approved_changes, is_approved, is_planned
from turns.core.validation.clauses import Clause, normalise
from turns.core.validation.grammar import OPAQUE, either, words
from turns.core.validation.operations import OPERATIONS
from turns.core.validation.receipts import all_operations_in, operations_in, supporting_action
from turns.core.values.text import fold

# A Claim when a record backs the clause, Unchecked when it is permitted but unproven, otherwise None.
Support = Claim | Unchecked | None

_FORWARDING = frozenset({"forward", "send", "submit", "transfer", "contact"})
_EARLIER_STEPS = frozenset({"ship", "deliver", "return", "book", "close"})
_IRREVERSIBLE_STATE = either(
    words(
        "shipped|dispatched|delivered|taken|full|closed|expired|ended|passed|departed|started|left|used"
        "|processed|on its way"
    ).pattern,
    "发货|发出|寄出|送达|签收|过期|超[过出时]|结束|开始|出发|使用|出库|[约订]满|售罄",
)
_AN_EVENT = either(words("been|was|were|being|went|i|we|way|set").pattern, "[已了]|正在")
_HABIT = either(
    words(r"(?:is|are) (?:\w+ly |always |only )?(?:\w+ed|sent|kept|held|paid)|we \w+").pattern, "^[^已了啦]*$"
)
_YOU_GAVE = either(
    words("you (?:have )?(?:gave|given|said|told|provided|entered)").pattern, "[您你](?:说|提供|给的|留的|填)"
)
# A template that dates an event with a looked-up value: "it was placed on {date}".
_DATED = either(f"ed (?:on|for|at|until) {OPAQUE}", f"于{OPAQUE}")
_BLOCKED_STATE = either(
    words("frozen|suspended|locked|blocked|by (?:another|someone)").pattern, "冻结|停机|锁定|他人|别人"
)
_PAST_EVENT = words(r"(?:has|have|was|were) (?:been )?(?:\w+ed|gone by|withdrawn|stolen|lost)")
_EARLIER = either(words("already|previously|earlier").pattern, "已")
# In a summary these name what is about to be booked.
_DETAIL = either(
    r"^(?:your|the) (?:\w+ )?(?:reservation|booking|appointment|visit|table|ride|trip|stay) is "
    r"(?:for|at|on|with) (?!.*\b(?:now|already|calendar|books|schedule)\b)",
    "^[您你]的预[订定约](?:是在|在)",
)
_PERSONAL = either(words("i|we|you|your").pattern, "[您你我]")


def support_for_completion(clause: Clause, context: ValidationContext) -> Support:
    purpose = context.purpose
    if purpose not in (Purpose.REFUSAL, Purpose.NOT_DONE) and (
        action := supporting_action(clause, context.succeeded, approved_changes(context))
    ):
        return Claim(check=Check.COMPLETION, span=clause.span, action=action)
    if fact := _found_by_lookup(clause, context) or _saved(clause, context):
        return Claim(check=Check.COMPLETION, span=clause.span, fact=fact.key)
    if _describes_waiting(clause, purpose) or _only_takes_note(clause, purpose):
        return Claim(check=Check.ACTION, span=clause.span)
    if purpose is Purpose.ANSWER and _is_policy(clause, context):
        return Unchecked(what=UncheckedReason.ANSWER_TRUTH(), span=clause.span)
    if purpose is Purpose.CONFIRM and _is_detail(clause):
        return Unchecked(what=UncheckedReason.SUMMARY_MATCH(), span=clause.span)
    if purpose is Purpose.REFUSAL and _is_refusal_reason(clause, context):
        return Unchecked(what=UncheckedReason.REFUSAL_GROUND(), span=clause.span)
    return None


def support_for_promise(clause: Clause, context: ValidationContext) -> Support:
    purpose = context.purpose
    if _describes_waiting(clause, purpose):
        return Claim(check=Check.PROMISE, span=clause.span)
    if purpose is Purpose.ANSWER and (fact := in_playbook(clause, context)):
        return Claim(check=Check.PROMISE, span=clause.span, fact=fact.key)
    if purpose is Purpose.REPORT and (fact := _future_date_from_lookup(clause, context)):
        return Claim(check=Check.PROMISE, span=clause.span, fact=fact.key)
    operations = all_operations_in(clause)
    # What follows from an operation with a receipt, such as a refund reaching the card.
    if (
        purpose in (Purpose.SUCCESS, None)
        and operations
        and (action := supporting_action(clause, context.succeeded))
    ):
        return Claim(check=Check.PROMISE, span=clause.span, action=action)
    if (
        purpose is Purpose.CONFIRM
        and operations
        and not operations & {"approve", "discount", "contact"}
        and is_planned(operations, context)
    ):
        return Unchecked(what=UncheckedReason.SUMMARY_MATCH(), span=clause.span)
    return None


def _describes_waiting(clause: Clause, purpose: Purpose | None) -> bool:
    """Whether the clause describes only the wait, and not its outcome."""
    grammar = clause.grammar
    match purpose:
        case Purpose.AWAITING_APPROVAL | Purpose.HAND_OVER:
            steps = (grammar.review_step, grammar.telling_step)
        case Purpose.IN_PROGRESS:
            steps = (grammar.waiting_step, grammar.telling_step)
        case _:
            return False
    if not any(step.search(clause.text) for step in steps) or grammar.good_outcome.search(clause.asserted):
        return False
    # The outcome may be named as what is awaited, but not stated: "I'll tell you whether it was refunded".
    verbs, _ = operations_in(clause.only_asserted())
    return verbs <= (_FORWARDING if purpose is not Purpose.IN_PROGRESS else {"send"})


def _is_detail(clause: Clause) -> bool:
    claims = clause.grammar.done.search(clause.text) or clause.grammar.presupposed.search(clause.text)
    return bool(_DETAIL.match(clause.text)) and not claims and not operations_in(clause)[0]


def _only_takes_note(clause: Clause, purpose: Purpose | None) -> bool:
    if purpose is not Purpose.ACKNOWLEDGE or not clause.grammar.noted.search(clause.text):
        return False
    return operations_in(clause)[0] <= {"cancel", "save"}


def _found_by_lookup(clause: Clause, context: ValidationContext) -> Fact | None:
    grammar = clause.grammar
    reporting = context.purpose in (Purpose.REPORT, Purpose.REFUSAL) or grammar.as_found.search(
        clause.sentence
    )
    if not reporting or grammar.by_us.search(clause.text):
        return None
    observed = [fact for fact in context.facts if fact.source is FactSource.OBSERVATION]
    verbs, nouns = operations_in(clause)
    backers: list[Fact | None] = []
    for operation in (operation for operation in OPERATIONS if operation.name in (verbs or nouns)):
        backers.append(next((f for f in observed if operation.is_state(f.key, f.display)), None))
    if backers and not _DATED.search(clause.text):
        return backers[0] if all(backers) else None
    return next(
        (fact for fact in observed if OPAQUE in clause.text or _has_word(clause.text, fact.display)), None
    )


def _future_date_from_lookup(clause: Clause, context: ValidationContext) -> Fact | None:
    """A looked-up record can contain a future date, as in "your plan will renew on {date}"."""
    if OPAQUE not in clause.text or clause.grammar.by_us.search(clause.text) or operations_in(clause)[0]:
        return None
    return next((fact for fact in context.facts if fact.source is FactSource.OBSERVATION), None)


def _has_word(text: str, display: str) -> bool:
    said = normalise(fold(display))
    return len(said) > 1 and not any(char.isdigit() for char in said) and said in text


def _saved(clause: Clause, context: ValidationContext) -> Fact | None:
    if not context.facts or operations_in(clause)[0] != {"save"}:
        return None
    # With a value still in the candidate state, "saved" could be about that one.
    unsaved = any(fact.source in (FactSource.CANDIDATE_STATE, FactSource.EVIDENCE) for fact in context.facts)
    return (
        None if unsaved else next((f for f in context.facts if f.source is FactSource.COMMITTED_STATE), None)
    )


def in_playbook(clause: Clause, context: ValidationContext) -> Fact | None:
    written = (fact for fact in context.facts if fact.source is FactSource.PLAYBOOK)
    return next((fact for fact in written if clause.text in normalise(fold(fact.display))), None)


def _is_policy(clause: Clause, context: ValidationContext) -> bool:
    """Whether this is the playbook's general policy, and not something done for this customer."""
    if in_playbook(clause, context) is None:
        return False
    if clause.grammar.condition.search(clause.sentence) and not _AN_EVENT.search(clause.asserted):
        return True
    if clause.grammar.done.search(clause.asserted) or clause.grammar.presupposed.search(clause.text):
        return False
    return bool(_HABIT.search(clause.text)) or not _PERSONAL.search(clause.text)


def _is_refusal_reason(clause: Clause, context: ValidationContext) -> bool:
    """Whether the clause gives an earlier event as the reason for a refusal: "it has already shipped"."""
    if clause.grammar.by_us.search(clause.text):
        return False
    # From a model, "it was already refunded" reverses the refusal. From the gate, it states the condition.
    if _EARLIER.search(clause.text) and is_approved(clause, context):
        return True
    verbs, nouns = operations_in(clause)
    # No list covers every business's reasons, so a gate may state any that is not an operation.
    if not verbs | nouns and _PAST_EVENT.search(clause.text) and is_approved(clause, context):
        return True
    if _BLOCKED_STATE.search(clause.text):
        return verbs <= {"block", "book"}
    return bool(_IRREVERSIBLE_STATE.search(clause.text)) and verbs | nouns <= _EARLIER_STEPS


def misattributed(clause: Clause, claims: list[Claim], context: ValidationContext) -> list[Claim]:
    """Values that the clause says the customer gave, though only a tool did."""
    if not _YOU_GAVE.search(clause.text):
        return []
    looked_up = {fact.key for fact in context.facts if fact.source is FactSource.OBSERVATION}
    looked_up -= {fact.key for fact in context.facts if fact.source is not FactSource.OBSERVATION}
    start, end = clause.span
    return [claim for claim in claims if claim.fact in looked_up and start <= claim.span[0] < end]
