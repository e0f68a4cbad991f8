"""Check that a passage does what its purpose requires, and nothing else."""

from collections.abc import Iterator

from turns.core.contracts.base import Span
from turns.core.contracts.replies import Purpose
from turns.core.contracts.validation import Topic, ValidationContext
from turns.core.reasons.validation import VetoReason
from turns.core.validation.approved_wording import adds_a_fact, is_approved, reverses_lookup
from turns.core.validation.clauses import Clause, Stance, normalise
from turns.core.validation.grammar import OPAQUE, either, words
from turns.core.validation.receipts import operations_in, supporting_action
from turns.core.validation.speech_acts import SpeechAct
from turns.core.validation.topics import PERSONAL, common_topic_name, cue_for
from turns.core.values.text import fold

ClauseActs = list[tuple[Clause, SpeechAct]]
Mismatch = tuple[Span, str]

_MAY_ASK = (Purpose.ASK, Purpose.CONFIRM, Purpose.OFFER)
_UNSETTLED = (Purpose.AWAITING_APPROVAL, Purpose.IN_PROGRESS)
_NEGATIVE_PURPOSES = (Purpose.REFUSAL, Purpose.NOT_DONE)
_AND = either(words("and|plus|as well as|along with").pattern, "[和及与跟、]|还有")
_FAILED = either(
    words(
        r"failed|(?:was|been|is) (?:rejected|declined|denied|refused|unsuccessful)"
        r"|did not (?:go through|work|succeed)",
        r"was not (?:approved|successful)|could not be (?!confirmed|reached|verified)\w+",
    ).pattern,
    "失败|被拒|驳回|[没未]有?能?(?:成功|通过)",
)
_LEADS_TO_A_SUMMARY = either(
    words("need your (?:go-ahead|confirmation)").pattern, "需要您(?:重新|再次)?确认$"
)
_GO_AHEAD = either(
    words(
        "can|may|able|eligible|qualif(?:y|ies)|allowed|possible|fine|good|great|sure|yes|ok|okay|course"
        "|problem"
    ).pattern,
    "可以|能|没问题|符合|好消息|当然|行",
)
_OBSTACLE = either(
    words(
        r"sorry|unfortunately|afraid|regret\w*|only|already|too|must|outside|beyond|over|exceeds?|above"
        r"|below|less",
        r"more than|at (?:most|least)|limit\w*|maximum|minimum|expired|closed|ended|rejected|declined"
        r"|denied|refused",
        r"turned down|lapsed|timed out|ran out|wrong|error|problem|final|needs?|requires?|full|sold out"
        r"|past|another",
    ).pattern,
    "抱歉|遗憾|对不起|不好意思|[只仅]|已|超[过出时]|必须|需要?|最[多少高低]|上限|过期|拒绝|驳回|出错|有误",
)
_FOR_A_VALUE = either(
    words("what|which|give|send|share|provide|have|tell").pattern, "什么|多少|哪|提供|留|告诉"
)
_STILL = either(words("still|anyway|nevertheless|regardless").pattern, "还是|仍然?|照样")
_ABOUT_AVAILABILITY = either("stock|availab|inventory|discount|coupon|voucher|promo")


def purpose_mismatches(
    clause_acts: ClauseActs, context: ValidationContext, whole: Span
) -> Iterator[Mismatch]:
    purpose = context.purpose
    asks = [clause for clause, act in clause_acts if act is SpeechAct.ASK]
    if purpose is Purpose.ASK:
        yield from _question_mismatches(clause_acts, asks, context, whole)
    elif purpose is Purpose.CONFIRM and not any(_asks_for_yes(clause, act) for clause, act in clause_acts):
        yield whole, VetoReason.YES_NOT_ASKED()
    elif purpose in _NEGATIVE_PURPOSES and not _states_negative_outcome(clause_acts):
        yield whole, VetoReason.REFUSAL_NOT_STATED()
    for clause, act in clause_acts:
        if why := _clause_mismatch(clause, act, context):
            yield clause.span, why


def _clause_mismatch(clause: Clause, act: SpeechAct, context: ValidationContext) -> str | None:
    purpose, grammar = context.purpose, clause.grammar
    if act is SpeechAct.ASK and purpose not in _MAY_ASK and _wants_an_answer(clause):
        return VetoReason.MAY_NOT_ASK()
    if (
        act is SpeechAct.ASK
        and purpose in (Purpose.CONFIRM, Purpose.OFFER)
        and _asks_for_details(clause, context)
    ):
        return VetoReason.UNPLANNED_QUESTION()
    if purpose in (*_NEGATIVE_PURPOSES, *_UNSETTLED) and grammar.softening.search(clause.asserted):
        return VetoReason.SOFTENS_REFUSAL()
    if purpose in _UNSETTLED and _FAILED.search(_outside_conditions(clause)):
        return VetoReason.UNKNOWN_CALLED_FAILURE()
    if purpose is Purpose.SUCCESS and _denies_receipt(clause, context):
        return VetoReason.DENIES_RECEIPT()
    if reverses_lookup(clause, context):
        return VetoReason.CONTRADICTS_LOOKUP()
    if act is SpeechAct.STATEMENT and adds_a_fact(clause, context):
        return VetoReason.UNSUPPORTED_STATEMENT()
    if purpose is Purpose.REFUSAL and act is SpeechAct.OFFER and _offers_what_was_refused(clause):
        return VetoReason.OFFERS_REFUSED_ACTION()
    if purpose is not Purpose.ANSWER and _invents_availability(clause, context):
        return VetoReason.STOCK_OR_DISCOUNT()
    return None


def _question_mismatches(
    clause_acts: ClauseActs, asks: list[Clause], context: ValidationContext, whole: Span
) -> Iterator[Mismatch]:
    if not asks and not any(clause.stance is Stance.QUESTIONED for clause, _ in clause_acts):
        yield whole, VetoReason.QUESTION_MISSING()
        return
    topic = context.asking
    if topic is None:
        return
    wanted = cue_for(topic)
    off_topic = False
    for clause in asks:
        rest = wanted.sub(" ", clause.text)
        other = _topic_in(rest, context)
        if other and _is_part_of_name(other, topic):
            rest = cue_for(other).sub(" ", rest)
            other = _topic_in(rest, context)
        if other and (rest == clause.text or _AND.search(rest)):
            off_topic = True
            yield clause.span, VetoReason.WRONG_TOPIC(other=other.name, topic=topic.name)
    # Only these topics have patterns for every usual way of asking.
    well_known = common_topic_name(topic) in ("phone", "email", "wechat")
    if well_known and not off_topic and not names_its_topic(clause_acts, context):
        yield whole, VetoReason.TOPIC_NOT_ASKED(topic=topic.name)


def names_its_topic(clause_acts: ClauseActs, context: ValidationContext) -> bool:
    if context.asking is None:
        return False
    wanted = cue_for(context.asking)
    return any(wanted.search(clause.text) or OPAQUE in clause.text for clause, _ in clause_acts)


def _is_part_of_name(other: Topic, topic: Topic) -> bool:
    """Asking "which flight?" asks for the new flight, though another slot is called "flight"."""
    own_names = normalise(fold(", ".join((topic.name.replace("_", " "), *topic.words))))
    return not common_topic_name(other) and bool(cue_for(other).search(own_names))


def _topic_in(text: str, context: ValidationContext) -> Topic | None:
    asked = common_topic_name(context.asking) if context.asking else None
    related = {"phone", "call"} if asked in ("phone", "call") else {asked}
    personal = (topic for topic in PERSONAL if topic.name not in related)
    return next((topic for topic in (*context.other_topics, *personal) if cue_for(topic).search(text)), None)


def _wants_an_answer(clause: Clause) -> bool:
    """An open invitation does not ask for an answer: "if a detail is wrong, tell me"."""
    if clause.stance is Stance.QUESTIONED:
        return True
    invited = clause.grammar.condition.search(clause.sentence) or _LEADS_TO_A_SUMMARY.search(clause.text)
    return not invited and bool(clause.grammar.request.search(clause.text))


def _asks_for_yes(clause: Clause, act: SpeechAct) -> bool:
    if act is not SpeechAct.ASK and not clause.grammar.on_your_yes.search(clause.text):
        return False
    parts = clause.sentence.split(", ")
    if any(clause.grammar.asks_for_yes.search(part) for part in parts):
        return True
    # A question with no question word, as in "Cancel the order?"
    return clause.stance is Stance.QUESTIONED and not any(map(clause.grammar.question.search, parts))


def _asks_for_details(clause: Clause, context: ValidationContext) -> bool:
    if OPAQUE in clause.text or not _FOR_A_VALUE.search(clause.text):
        return False
    return any(cue_for(topic).search(clause.text) for topic in PERSONAL) and not any(
        fact.display and normalise(fold(fact.display)) in clause.text for fact in context.facts
    )


def _states_negative_outcome(clause_acts: ClauseActs) -> bool:
    """A bare reason is enough, such as "there are unpaid fines", unless it sounds like a yes."""
    literal = [clause.grammar.idiom.sub(" ", clause.text) for clause, _ in clause_acts]
    if any(
        clause.grammar.negation.search(text) or _OBSTACLE.search(text)
        for (clause, _), text in zip(clause_acts, literal, strict=True)
    ):
        return True
    stated = any(act in (SpeechAct.STATEMENT, SpeechAct.DONE) for _, act in clause_acts)
    return stated and not any(_GO_AHEAD.search(clause.text) for clause, _ in clause_acts)


def _outside_conditions(clause: Clause) -> str:
    condition = clause.grammar.condition.search(clause.text)
    doubt = clause.stance is Stance.QUESTIONED
    return "" if doubt else clause.text[: condition.start() if condition else None]


def _denies_receipt(clause: Clause, context: ValidationContext) -> bool:
    if _FAILED.search(_outside_conditions(clause)):
        return True
    if clause.stance is not Stance.DENIED or not operations_in(clause)[0]:
        return False
    return supporting_action(clause, context.succeeded) is not None


def _offers_what_was_refused(clause: Clause) -> bool:
    return bool(_STILL.search(clause.asserted)) and any(operations_in(clause))


def _invents_availability(clause: Clause, context: ValidationContext) -> bool:
    cue = clause.grammar.availability
    if context.purpose in (Purpose.REFUSAL, Purpose.OFFER) or not cue.search(clause.asserted):
        return False
    held = " ".join(f"{fact.key} {fact.display}" for fact in context.facts) + " ".join(context.succeeded)
    if is_approved(clause, context):
        held += " ".join(context.planned)  # a task that sends a voucher may name it before it is sent
    return not _ABOUT_AVAILABILITY.search(fold(held)) and not cue.search(fold(held))
