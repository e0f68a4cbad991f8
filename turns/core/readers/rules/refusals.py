"""Read declined values, and granted or refused permissions. A decline is never a refusal, nor the reverse."""

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.playbook.steps import Collect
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
_DECLINES_ASKED = pattern(
    rf"{_WILL_NOT}(?: (?:it|that|one|this|them|(?:the|my|an?) (?:number|id|code)|which(?: one)?))?"
    r"(?: (?:handy|with me|on me|right now|anymore|out|it is|it was))?"
    r"(?= ?(?:[.,!;]|$|sorry))"
    r"|\b(?:(?:rather|prefer) not(?: to)?(?: say)?|no idea|dunno|idk|not sure|none of your business"
    r"|no reason)"
    r"(?= ?(?:[.,!;]|$))|^(?:pass|none|n/a|skip)\W*$"
    rf"|(?:{_WILL_NOT_HAN}|不(?:太|大|是很)?方便|(?<!有)没有|保密|跳过|不了|免了|不用了|也没有?)"
    r"(?=[了吧啊呢哦呀]*(?:[ ,.!。~]|$))"
)
_DENIED = pattern(r"(?:不是|没说|并非)[\u4e00-\u9fff]{0,4}$")
_OFFERING = pattern(r"[留加用]个?我?$|\b(?:use|prefer|give you) (?:my )?$")
_SAME_AS = pattern(
    r" ?(?:号码?)?(?:就是|也是|同|[和跟与][^,。]{1,6}(?:一样|相同|同号))|(?: is)? (?:the )?same as"
)
_SAME_AS_ASKED = pattern(r"同号|同上|同手机|同电话|一样的?|就是[手电][机话]|\bsame as\b|\bthe one on file\b")
_REFUSES_LAST = pattern(
    r"(?:给我|联系)?(?:就|我|还是|也){0,2}(?:不要|不用|不必|不行|不可以|不(?:太)?方便|免了|算了|别)[了吧]*"
)
_REFUSES_NEXT = pattern(
    r"(?:不(?:太)?(?:方便|希望|接受|喜欢|同意|允许|可以|能|许|准|接)|拒绝|禁止|谢绝)"
    r"(?:你们|给我|接到?|被|再|直接|随便){0,3}$"
    r"|(?:别|不要|不用|勿)(?:你们|给我|再|直接|随便|老是?|总是?){1,3}$|\bstop $"
)
_NO_OBJECTION = pattern(rf"(?:{NOT} mind|不介意|不反对)[^,]{{0,12}}$")
_GRANTS = pattern(
    r"\b(?:can|may|feel free|please|ok|okay|fine|happy|welcome|just|me)\b|可以|欢迎|请|随时|直接|就行|就好"
    r"|也行|没问题|给我|吧|联系我"
)
_HEDGED = pattern(
    r"\b(?:if|unless|only|maybe|perhaps|except)\b|如果|除非|只[有能在]|可能|也许|应该|的话|再说"
)


def read_permissions(message: MessageScan) -> None:
    for name, phrases in message.vocabulary.permissions.items():
        for match in phrases.finditer(message.rest):
            before, after = message.before(match.start()), message.after(match.end())
            later = _REFUSES_LAST.match(after)
            if _NO_OBJECTION.search(before):
                message.claim(SignalKind.GRANT, match.span(), name)
            elif later or _REFUSES_NEXT.search(before) or message.negates(match.span(), by_no=True):
                message.claim(
                    SignalKind.REFUSE, _with_its_lead(message, match.span(), later and later[0]), name
                )
            elif _HEDGED.search(before + after):
                message.claim(Doubt.CONDITIONAL, match.span())
            elif _GRANTS.search(before + match[0] + after) and not message.in_question(match.start()):
                message.claim(SignalKind.GRANT, match.span(), name)
        _read_bare_verb(message, name)


def _read_bare_verb(message: MessageScan, name: str) -> None:
    """Chinese drops the object once it is clear: 别打 for 别打电话."""
    verbs = {word[0] for word in message.playbook.permissions[name].words}
    for match in _FORBIDDEN_VERB.finditer(message.rest):
        if match["verb"] in verbs:
            message.claim(SignalKind.REFUSE, match.span(), name)


_FORBIDDEN_VERB = pattern(r"(?:别|不要|勿)(?:给我)?(?P<verb>[\u4e00-\u9fff])(?=[了啊哦哈]?(?:[ ,.!。]|$))")


def _with_its_lead(message: MessageScan, span: Span, ending: str | None) -> Span:
    """A refusal's quote shows the refusing words too."""
    if ending:
        return span[0], span[1] + len(ending)
    before = message.before(span[0])
    lead = _REFUSING_WORD.search(before)
    return (span[0] - len(before) + lead.start() if lead else span[0]), span[1]


_REFUSING_WORD = pattern(rf"(?:{NOT}|\bno\b|\bstop\b)[a-z ]{{0,24}}$|[不别勿拒禁谢无][\u4e00-\u9fff]{{0,7}}$")
_LISTED = pattern(r" ?(?:和|跟|与|、|或者?|or|and)? ?")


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
    if match := _DECLINES_ASKED.search(message.rest):
        if not _DENIED.search(message.before(match.start())):
            message.claim(SignalKind.DECLINE, match.span(), slot)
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
