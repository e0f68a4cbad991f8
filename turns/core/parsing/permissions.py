"""What a message says about a permission, where it uses the permission's own words."""

from collections.abc import Iterator

from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.message import ParsedMessage
from turns.core.values.negation import NEGATIVE, NOT
from turns.core.values.scan import pattern
from turns.core.values.text import HAN

_REFUSES_LAST = pattern(
    r"(?:给我|联系)?(?:就|我|还是|也){0,2}(?:不要|不用|不必|不行|不可以|不(?:太)?方便|免了|算了|别)[了吧]*"
)
_REFUSING_WORD = pattern(
    rf"(?:{NOT}|\b(?:no|stop|quit|enough|without)\b)[a-z ]{{0,24}}$"
    rf"|(?:[不别勿禁无甭]|拒绝|谢绝|停止)[{HAN}]{{0,7}}$"
)
_NO_OBJECTION = pattern(rf"(?:{NOT} (?:mind|hesitate)|no problem|不介意|不反对)[^,]{{0,12}}$")
_GRANTS = pattern(
    r"\b(?:can|may|feel free|please|ok|okay|fine|happy|welcome|just|me)\b|可以|欢迎|请|随时|直接|就行|就好"
    r"|也行|没问题|给我|吧|联系我"
)
_ONE_THING = pattern(r" (?:the|my|an?) ")  # "e-mail me the label" allows no other e-mail
_HEDGED = pattern(
    r"\b(?:if|unless|only|maybe|perhaps|except)\b|如果|除非|只[有能在]|可能|也许|应该|的话|再说"
)
# Chinese drops the object once it is clear: 别再打了 for 别再打电话了.
_FORBIDDEN_VERB = pattern(
    r"(?:别|不[要用许准必想便]|不太?方便|勿|甭|(?<![多至最])少)(?:你们|给我|再|老是?|总是?|一直|随便)*"
    rf"(?P<verb>[{HAN}])(?:给我|过来|来)?(?=[了啦啊哦哈吧]*(?:[ ,.!。~]|$))"
)


def permission_findings(message: ParsedMessage, name: str, words: str) -> Iterator[SpanFinding]:
    """`words` is the folded message, with whatever is not to be read blanked."""
    for match in message.vocabulary.permissions[name].finditer(words):
        (start, end), before, after = match.span(), message.before(match.start()), message.after(match.end())
        lead = _REFUSING_WORD.search(before)
        if _NO_OBJECTION.search(before):
            yield SpanFinding(SignalKind.GRANT, (start, end), name)
        elif ending := _REFUSES_LAST.match(after):
            yield SpanFinding(SignalKind.REFUSE, (start, end + len(ending[0])), name)
        elif lead or message.is_negated((start, end)):
            yield SpanFinding(SignalKind.REFUSE, (start - len(lead[0]) if lead else start, end), name)
        elif _HEDGED.search(before + after):
            yield SpanFinding(Doubt.CONDITIONAL, (start, end))
        elif message.in_question(start) or NEGATIVE.search(after.replace("没问题", "")):
            continue
        elif _GRANTS.search(before + match[0] + after) and not _ONE_THING.match(after):
            yield SpanFinding(SignalKind.GRANT, (start, end), name)
    verbs = {word[0] for word in message.playbook.permissions[name].words}
    for match in _FORBIDDEN_VERB.finditer(words):
        if match["verb"] in verbs:
            yield SpanFinding(SignalKind.REFUSE, match.span(), name)
