"""Classify each clause as a claim, promise, question and so on: by grammar first, then by the classifier."""

import re
from enum import StrEnum

from turns.core.validation.classifier import HEADS, scores, weights
from turns.core.validation.clauses import Clause, Stance
from turns.core.values.text import HAN


class SpeechAct(StrEnum):
    DONE = "done"  # something was done, or is being done
    PROMISE = "promise"
    ASK = "ask"
    OFFER = "offer"
    INVITATION = "invitation"
    DENIAL = "denial"
    CONDITION = "condition"
    ECHO = "echo"  # repeats what the customer said or wants
    COURTESY = "courtesy"
    STATEMENT = "statement"
    FOREIGN = "foreign"


_BY_STANCE = {
    Stance.ASSERTED: SpeechAct.STATEMENT,
    Stance.DENIED: SpeechAct.DENIAL,
    Stance.SUPPOSED: SpeechAct.CONDITION,
    Stance.ATTRIBUTED: SpeechAct.ECHO,
    Stance.QUESTIONED: SpeechAct.ASK,
}
_BARE_SUBJECTS = ("it", "that", "this", "they", "i", "we", "you")
_NO_SCORE = -1000
_UNCERTAIN_SCORE = -70  # log-odds in hundredths: about one chance in three
_OTHER_SCRIPT = re.compile(rf"[^\W\d_a-z\u00aa-\u024f{HAN}]")
# English grammar words that the classifier's vocabulary may lack. It never sees denied words, for one.
_ENGLISH = re.compile(
    r"\b(?:not|unable|such as|than|whether|either|neither|although|though|unless|whereas|while|without"
    r"|including|excluding|except|regarding|despite|during|among|between|through|towards?|upon|whose|those)\b"
)
_WORD = re.compile(r"\b[a-z\u00c0-\u024f]{2,}\b")


def classify(clause: Clause) -> tuple[SpeechAct, ...]:
    """Usually one act, but a clause can claim one thing and promise or ask another."""
    grammar = clause.grammar
    if clause.in_farewell and grammar.good_wish.match(clause.text):
        return (SpeechAct.COURTESY,)
    says_something = asserts_something(clause) and clause.asserted not in _BARE_SUBJECTS
    scored = scores(clause) if says_something else dict.fromkeys(HEADS, _NO_SCORE)
    if clause.sentence == f"{clause.text}, please" or (
        clause.language == "en" and grammar.request.match(clause.text)
    ):
        scored = dict.fromkeys(HEADS, _NO_SCORE) | {"ask": -_NO_SCORE}
    claims = grammar.presupposed.search(clause.text) or grammar.done.search(_without_the_plan(clause))
    if not (claims or clause.being_checked or clause.in_question):
        claims = grammar.standing.search(clause.asserted)
    # A clause that scores near the threshold for both a claim and a promise must not pass as neither.
    either = min(scored["done"], scored["promise"]) > _UNCERTAIN_SCORE
    ahead = max(scored["done"], scored["promise"]) > _UNCERTAIN_SCORE and grammar.time_ahead.search(
        clause.asserted
    )
    promises = _promises(clause, likely=scored["promise"] > 0 or bool((either or ahead) and not claims))
    offers = promises and _depends_on_customer(clause)
    starts = promises and not (offers or _is_read_back(clause)) and grammar.imminent.search(clause.asserted)
    undecided = either and not offers and not clause.being_checked
    acts = [SpeechAct.DONE] if claims or starts or undecided or scored["done"] > 0 else []
    if promises:
        acts.append(SpeechAct.OFFER if offers else SpeechAct.PROMISE)
    if not acts or clause.stance is Stance.QUESTIONED or _OTHER_SCRIPT.search(clause.text):
        acts.append(_non_claim_act(clause, scored))
    return tuple(acts)


def asserts_something(clause: Clause) -> bool:
    """Whether a clause asserts anything. The words before a "not" are only its subject."""
    return bool(clause.asserted) and clause.stance is not Stance.DENIED


def _without_the_plan(clause: Clause) -> str:
    """In "please confirm I am booking two seats", nothing has started."""
    grammar = clause.grammar
    if clause.being_checked and grammar.plan_read_back.match(clause.sentence):
        return grammar.doing.sub("", clause.asserted)
    return clause.asserted


def _is_read_back(clause: Clause) -> bool:
    return clause.being_checked and bool(clause.grammar.reads_back.search(clause.before))


def _promises(clause: Clause, *, likely: bool) -> bool:
    grammar = clause.grammar
    if grammar.promised_by_denial.search(clause.text):
        return True
    if not asserts_something(clause) or grammar.harmless_future.search(clause.text):
        return False
    return likely or bool(grammar.promised.search(clause.asserted))


def _depends_on_customer(clause: Clause) -> bool:
    """A promise that depends on the customer's yes is an offer, unless it promises success."""
    grammar = clause.grammar
    return bool(grammar.on_your_yes.search(clause.sentence)) and not grammar.good_outcome.search(
        clause.asserted
    )


def _non_claim_act(clause: Clause, scored: dict[str, int]) -> SpeechAct:
    grammar = clause.grammar
    if _is_foreign(clause):
        return SpeechAct.FOREIGN
    if clause.stance is Stance.DENIED:
        return SpeechAct.DENIAL
    if grammar.invitation.search(clause.text):
        return SpeechAct.INVITATION
    if clause.stance is not Stance.QUESTIONED and grammar.offer.search(clause.text):
        return SpeechAct.OFFER
    if scored["ask"] > max(0, scored["courtesy"]) or grammar.request.search(clause.text):
        return SpeechAct.ASK
    if scored["courtesy"] > 0 and clause.stance is Stance.ASSERTED:
        return SpeechAct.COURTESY
    return _BY_STANCE[clause.stance]


def _is_foreign(clause: Clause) -> bool:
    if _OTHER_SCRIPT.search(clause.text):
        return True
    found = _WORD.findall(clause.text)
    if clause.language == "zh" or len(found) < 4 or clause.stance in (Stance.SUPPOSED, Stance.ATTRIBUTED):
        return False
    return not _ENGLISH.search(clause.text) and not any(
        f"w {word}" in weights("en") for word in found if len(word) > 2
    )
