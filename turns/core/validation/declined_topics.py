"""A declined topic may be acknowledged. Any other mention of it reopens it."""

from collections.abc import Iterator

from turns.core.contracts.replies import Purpose
from turns.core.contracts.validation import Topic, ValidationContext
from turns.core.validation.claims import in_playbook
from turns.core.validation.clauses import NEARBY, Clause, Stance
from turns.core.validation.grammar import OPAQUE, either, words
from turns.core.validation.speech_acts import SpeechAct
from turns.core.validation.topics import cue_for, names_a_topic

_ACCEPTS_REFUSAL = either(
    words(
        r"not|no|never|without|optional|skip\w*|declin\w+|private|instead of|rather than|other than|fine"
        r"|aside",
        r"(?:leave|leaving|left|keep|keeping) (?:\S+ ){1,4}(?:out|off|blank|to yourself)|forget|drop\w*"
        r"|respect",
        r"sorry|apolog\w+|hear you|noted|off the table|understood|understand|up to you"
        r"|your (?:choice|call)|nobody|no one|apart from|besides",
    ).pattern,
    "[不没无未免]|跳过|略过|算了|选填|可选|尊重|拒绝|保密|除了|以外|之外|理解|留空|[先就以]空着|放一边"
    "|作罢|抱歉",
)
_INSISTS = either(
    words(
        r"(?:un|not (?:be |been )?)(?:verified|confirmed|validated)"
        r"|(?:not|unable to|failed to) (?:verify|validate)",
        r"not (?:\w+ ){1,5}yet|(?:work|other|another|spare|different) \w+ (?:is fine|would|will)|invalid"
        r"|missing|incomplete|not (?:valid|look right)|still (?:need|have|waiting|do not|require)\w*",
        r"(?:can not|unable to|not be able to|hard(?:er)? to) (?:\w+ ){1,6}without|reconsider"
        r"|change your mind",
        r"without (?:\S+ ){1,4}(?:i|we) (?:can not|will not be able)|if only|are you sure|i know you|why not",
        r"(?:i|we) (?:really |do |will )?need|is (?:required|mandatory|needed)"
        r"|(?:would|could) (?:really )?help",
        r"never (?:share|sell)|safe to (?:leave|give|share)|not (?:spam|sell)"
        r"|would be (?:\w+ )?(?:handy|helpful|easier|great)",
        r"(?:one|yours|it) (?:anyway|after all)|(?:give|leave|share|spare) (?:me |us )?(?:one|yours)",
    ).pattern,
    "[未没法能].{0,3}(?:验证|核实|核验)|验证(?:失败|不)|无效|有误|不正确|还[缺差]|缺少|还是[得要请需]|必须"
    "|再考虑|改变?主意",
    "(?:没有?|不留|不给|不提供).{0,8}(?:无法|没法|不能|办不了|联系不[上到]|很难)|不考虑|不如|不妨|真的不"
    "|还没[有给留提收]",
    "联系不[上到]|不会(?:外泄|泄露|骚扰)|放心[填留给]|还是[留给加填]|最好|不太?好办"
    "|(?:工作|公司|家人|别|其[他它]|备用)的?也(?:行|可以)",
)
_NEEDS_SOMETHING = either(words(r"need (?:an?|your|some|to know) \w+").pattern, "(?:需要|还[缺差]).{2}")
_CHANGE_OF_SUBJECT = either(
    words("instead of|rather than|other than|apart from|besides|without").pattern, "除了|以外|之外"
)


def reopenings(
    clause_acts: list[tuple[Clause, SpeechAct]], context: ValidationContext
) -> Iterator[tuple[Clause, Topic]]:
    # A fixed answer, such as why we ask for a phone number, was asked for by the customer.
    if context.purpose is Purpose.ANSWER:
        clause_acts = [
            (clause, act)
            for clause, act in clause_acts
            if act is SpeechAct.ASK or not in_playbook(clause, context)
        ]
    for topic in context.declined:
        cue = cue_for(topic)
        for clause, act in clause_acts:
            if cue.search(clause.text) and (_reopens(clause, act) or _insists_afterwards(clause)):
                yield clause, topic


def _reopens(clause: Clause, act: SpeechAct) -> bool:
    if _INSISTS.search(clause.text):
        return True
    if act is SpeechAct.ASK or clause.stance is Stance.QUESTIONED:
        return not _CHANGE_OF_SUBJECT.search(clause.text)
    if act in (SpeechAct.PROMISE, SpeechAct.OFFER, SpeechAct.INVITATION):
        return not _ACCEPTS_REFUSAL.search(clause.text)
    if OPAQUE in clause.text:
        return False  # repeats a value from the facts snapshot
    return not _ACCEPTS_REFUSAL.search(clause.text) and not _next_clause_accepts(clause)


def _insists_afterwards(clause: Clause) -> bool:
    """Accepting a refusal does not count if more follows: "It's optional, but it would really help"."""
    after = clause.sentence.partition(clause.text)[2][:NEARBY]
    return bool(_INSISTS.search(after)) and not names_a_topic(after) and not _NEEDS_SOMETHING.search(after)


def _next_clause_accepts(clause: Clause) -> bool:
    """A clause that only names the topic depends on the next one: "As for your phone, no problem"."""
    after = clause.sentence.partition(clause.text)[2].removeprefix(", ").partition(", ")[0]
    bare = len(clause.text.split() if clause.language == "en" else clause.text) <= 5
    return bare and bool(_ACCEPTS_REFUSAL.search(after))
