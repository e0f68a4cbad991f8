"""Read declined values, and granted or refused permissions. A decline is never a refusal, nor the reverse."""

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.parsing.permissions import permission_findings
from turns.core.playbook.steps import Collect
from turns.core.readers.learned.ngrams import tokens
from turns.core.readers.learned.shipped import Act
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.negation import NEGATIVE, NOT
from turns.core.values.scan import pattern

_GIVE = (
    r"(?:have|know|remember|recall|find|give|share|provide|say|tell|leave|disclose|use|see|giving|sharing)"
)
_WILL_NOT = (
    rf"(?:(?:{NOT}|\brefuse)(?: (?:really|want|wanna|wish|need|like|going|gonna|to|be|able|comfortable"
    rf"|seem)){{0,4}} {_GIVE}"
    r"(?: you| out)?|\b(?:lost|forgot|forgotten|misplaced|skip|no idea(?: what| about)?"
    r"|not sure (?:of|about|what)))"
)
_WILL_NOT_HAN = (
    r"(?:不(?:太|大|是很)?(?:方便|想|愿意?|能|打算|便)(?:再|给你们?|跟你们?)?"
    r"(?:留|给|提供|说|透露|告诉[你您]们?|加|填)"
    r"|(?:不|别|不要|不用)(?:留|给|提供|透露|告诉[你您]们?|加|填)|不记得|不知道|不清楚|记不[得住清]|忘了"
    r"|忘记了?|找不到)"
)
_DECLINES_NEXT = pattern(
    rf"(?:{_WILL_NOT}(?: (?:my|the|an?|any|that|our|your))?|\b(?:have|got) no|^no) $"
    rf"|(?:{_WILL_NOT_HAN}|(?<!有)没有?|不用)(?:我的|我们的|我|联系)? ?$"
)
_DECLINES_LAST = pattern(
    rf"(?:号码?)? ?(?:我们?|就|也|先|暂时|还是|的话|是){{0,4}}"
    rf"(?:{_WILL_NOT_HAN}|不(?:太|大)?方便|没有|算了|免了|保密|不用了?(?![\u4e00-\u9fff])|不要了)[了吧]*"
    r"| (?:is|'s) (?:private|confidential|none of your)"
)
_DENIED = pattern(r"(?:不是|没说|并非)[\u4e00-\u9fff]{0,4}$")
_OFFERING = pattern(r"[留加用]个?我?$|\b(?:use|prefer|give you) (?:my )?$")
_SAME_AS = pattern(
    r" ?(?:号码?)?(?:就是|也是|同|[和跟与][^,。]{1,6}(?:一样|相同|同号))|(?: is)? (?:the )?same as"
)
_SAME_AS_ASKED = pattern(r"同号|同上|同手机|同电话|一样的?|就是[手电][机话]|\bsame as\b|\bthe one on file\b")
_LISTED = pattern(r" ?(?:和|跟|与|、|或者?|or|and)? ?")


def read_permissions(message: MessageScan) -> None:
    for name in message.playbook.permissions:
        for finding in permission_findings(message, name, message.rest):
            message.claim(finding.kind, finding.span, finding.subject)


def read_declines(message: MessageScan) -> None:
    names = sorted(
        (match.span(), slot)
        for slot, words in message.vocabulary.slots.items()
        for match in words.name.finditer(message.rest)
    )
    for at, (span, slot) in enumerate(names):
        if (
            not message.is_free(span)
            or _DENIED.search(message.before(span[0]))
            or message.has_finding_for(slot)
        ):
            continue
        # 电话和微信都不留: the words after the last name speak for both.
        following = names[at + 1][0] if at + 1 < len(names) else None
        listed = following and _LISTED.fullmatch(message.folded, span[1], following[0])
        end = following[1] if following and listed else span[1]
        end += message.folded.startswith("都", end)
        if lead := _DECLINES_NEXT.search(message.before(span[0])):
            message.claim(SignalKind.DECLINE, (span[0] - len(lead[0]), span[1]), slot)
        elif ending := _DECLINES_LAST.match(message.after(end)):
            declined = (span[0], end + len(ending[0]))
            message.drop(
                [f for f in message.found(SignalKind.WITHDRAW) if span[0] <= f.span[0] < declined[1]]
            )
            message.add(SignalKind.DECLINE, declined, slot)
            message.take(span if listed else declined)
        elif same := _SAME_AS.match(message.after(span[1])):
            message.claim(Doubt.AMBIGUOUS, (span[0], span[1] + len(same[0])), slot)
    _read_decline_of_asked(message)


def _read_decline_of_asked(message: MessageScan) -> None:
    slot = message.asked_slot
    if not slot or message.has_finding_for(slot) or message.found(SignalKind.WITHDRAW):
        return
    no = message.says(Act.NO)
    # A bare no beside other words corrects something, and declines nothing.
    if no and len(tokens(message.folded[slice(*no)])) < 3 and not message.says_only(Act.NO, Act.COURTESY):
        no = None
    if (span := message.says(Act.UNKNOWN) or no) and message.is_free(span):
        message.claim(SignalKind.DECLINE, span, slot)
    elif match := _SAME_AS_ASKED.search(message.rest):
        message.claim(Doubt.AMBIGUOUS, match.span(), slot)
    elif not message.findings and (offer := _other_offered(message, slot)):
        message.claim(SignalKind.DECLINE, offer, slot)


def _other_offered(message: MessageScan, slot: str) -> Span | None:
    """Offering an alternative slot of the same group declines this one."""
    steps = message.playbook.plans[message.current_request.task] if message.current_request else ()
    groups = [group for step in steps if isinstance(step, Collect) for group in step.groups if slot in group]
    for other in (name for group in groups for name in group[group.index(slot) + 1 :]):
        name = message.vocabulary.slots[other].name.search(message.rest)
        if name and _OFFERING.search(message.before(name.start())) and not NEGATIVE.search(message.folded):
            return message.clause(name.start())
    return None
