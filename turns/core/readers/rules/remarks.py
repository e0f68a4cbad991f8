"""What customers say in any business: greetings, corrections, "never mind", asking for a person."""

from turns.core.contracts.extraction import SignalKind
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.scan import pattern
from turns.core.values.stems import terms_of
from turns.core.values.utterances import GREETING, THANKS_OR_GOODBYE

_STAFF = (
    r"(?:human(?: being)?|person|people|agent|representative|rep|operator|manager|supervisor|someone|somebody"
    r"|staff|advisor|customer (?:service|support|care))"
)
_PERSON = pattern(
    r"\b(?:(?:speak|talk|chat)(?:ing)? (?:to|with)"
    r"|(?:connect|transfer|put|pass|hand) me(?: \w+)? (?:to|with)"
    rf"|(?:get|give) me) (?:an? |the |your |some )?(?:real |live |actual |human |support )?{_STAFF}\b"
    r"|\b(?:want|need|like|get|have|is there) (?:an?|the|your) (?:real |live |actual )?"
    r"(?:human|person|agent|representative|operator|manager|supervisor)\b"
    r"|\b(?:real|live|actual) (?:human|person|agent)\b|\bhuman (?:agent|help|support)\b|\bescalate\b"
    rf"|(?:^|(?<=[.,!] ))(?:an? )?(?!some){_STAFF}(?=(?:,? (?:please|pls|now))?[ .!?]*$)"
    r"|(?:转接?|找|要|接|换|叫)一?个?"
    r"(?:人工(?!智能)|真人|活人|你们(?:的)?(?:经理|主管|领导|负责人)|客服(?![系软机平外]))"
    r"|人工(?:客服|服务|坐席)(?![系软平外])|(?:^|(?<=[, ]))(?:人工|真人|客服)(?=[ ,.!?。吧啊呢]|$)"
    r"|[跟和与]真?人(?:工)?(?:说|聊|沟通)"
)
_ABOUT_THE_ASSISTANT = pattern(r"\b(?:are (?:you|u)|is this|am i \w+ \w+) (?:an? )?$|你是$")
_AMEND = pattern(
    r"\b(?:actually|i meant?|meant to say|make (?:it|that)|instead|correction|oops|whoops|my (?:bad|mistake)"
    r"|typo|mistyped|rather(?! not)|should (?:be|have been)|change (?:it|that|the amount) to"
    r"|on second thoughts?"
    r"|wrong (?:one|number)|let'?s (?:do|say|make it))\b"
    r"|改成|改为|换成|改到|改一下|更正|应该是|其实是|[说写打填搞弄记发]错了?|而是"
)
# These correct something only beside a new value.
_SOFT_AMEND = pattern(
    r"\b(?:sorry|wait|no|nope|not|but|change|wrong|keep)\b|不对|不是|错了|抱歉|不好意思|等等|改|换"
)
_ANOTHER = pattern(
    r"\b(?:another|a second|one more|my other|as well|too(?= ?[.,!?]| please|$)|also)\b|另一|另外"
    r"|再[来加登]|再提(?!交(?!一))|还有一|还[想要]"
)
_NEVER_MIND = pattern(
    r"\b(?:never ?mind|nvm|nevermind|forget (?:about )?(?:it|that|this)(?! \w+ (?:number|one))|scratch that"
    r"|don'?t (?:bother|worry about it)|leave it(?! (?:at|with|to|in)\b)(?: as it is| alone)?"
    r"|disregard(?: that)?|abort"
    r"|(?:i'?ll|i will|i want to|i'?d like to|i'?d rather|let me|just|decided to)"
    r" keep (?:it|them|(?:the|my) \w+)"
    r"(?! at))\b"
    r"|(?:^|(?<=, )|(?<=yes )|(?<=no ))keep (?:it|them)(?! at)\b"
    r"|算了|不[办弄搞]了|当我没说|(?:先|暂时)?不(?:需要|想要|买|咨询)了|撤[回销]"
)
_TOPIC = pattern(r" (?:about )?(?:the|my) ([a-z]+(?: [a-z]+)?)")
_CHANGED_MIND = pattern(r"\bchanged? (?:of |my )(?:mind|heart)\b|改主意")
_PROGRESS = pattern(
    r"\b(?:any (?:news|updates?|progress|word|luck)|still (?:waiting|there|pending)"
    r"|what'?s (?:happening|going on)"
    r"|what is (?:happening|going on)"
    r"|(?:is|was|has) (?:it|that|this) (?:been )?(?:done|approved|ready|finished)"
    r"|(?:did|has) (?:it|that) (?:go|gone) through|did (?:it|that) work|how much longer|are you there"
    r"|how long(?: (?:will|does|would) (?:it|that|this) (?:usually )?(?:take|be))?(?=[ ?.!]*$)"
    r"|i(?:'?ll| will| can) wait|no (?:rush|hurry)|take your time|keep me (?:posted|updated))\b"
    r"|有(?:消息|进展|结果)[了吗没]|(?:进度|进展)(?:如何|怎么?样|呢|(?![\u4e00-\u9fff]))|怎么样了"
    r"|(?:好|完|成功|提交|登记)了[吗没]|还要等?多久"
)


def read_remarks(message: MessageScan) -> None:
    for match in _PERSON.finditer(message.rest):
        if message.negates(match.span(), by_no=True) or _ABOUT_THE_ASSISTANT.search(
            message.before(match.start())
        ):
            message.take(match.span())
        else:
            message.claim(SignalKind.PERSON, match.span())
    if greeting := GREETING.match(message.rest):
        message.claim(SignalKind.GREET, greeting.span())
    for kind, phrases in ((SignalKind.AMEND, _AMEND), (SignalKind.PROGRESS, _PROGRESS)):
        for match in phrases.finditer(message.rest):
            message.claim(kind, match.span())
    for match in _NEVER_MIND.finditer(message.rest):
        if not message.negates(match.span()) and not _is_about_something_else(message, match.end()):
            message.claim(SignalKind.WITHDRAW, match.span())


def _is_about_something_else(message: MessageScan, end: int) -> bool:
    """Neither "never mind the wait" nor "I changed my mind about the colour" takes a request back."""
    topic, vocabulary = _TOPIC.match(message.after(end)), message.vocabulary
    if not topic or not message.current_request:
        return False
    label = message.playbook.tasks[message.current_request.task].label
    own = {*terms_of(f"{label} request thing"), *vocabulary.id_nouns}.union(*vocabulary.task_terms.values())
    return own.isdisjoint(terms_of(topic[1]))


def read_change_of_mind(message: MessageScan) -> None:
    """A change of mind withdraws the current request, unless it is the reason that was asked for."""
    match = _CHANGED_MIND.search(message.folded)
    if not match or not message.current_request or message.negates(match.span()):
        return
    if _is_about_something_else(message, match.end()):
        return
    values = message.found(SignalKind.INFORM)
    reasons = [each for each in values if each.span[0] < match.end() and match.start() < each.span[1]]
    if message.found(SignalKind.START) or any(each.subject == message.asked_slot for each in reasons):
        return
    message.drop(reasons)
    message.claim(SignalKind.AMEND if len(values) > len(reasons) else SignalKind.WITHDRAW, match.span())


def read_qualifiers(message: MessageScan) -> None:
    """The words that say whether a value replaces an earlier one or comes on top of it."""
    values = message.found(SignalKind.INFORM, SignalKind.SHORTHAND)
    replacing = any(message.known(each.subject or "") not in (None, each.value) for each in values)
    if values and not message.found(SignalKind.AMEND):
        soft = _SOFT_AMEND.search(message.rest)
        if soft and (replacing or soft[0] in ("not", "不是", "不对")):
            message.add(SignalKind.AMEND, soft.span())
    started = {finding.subject for finding in message.found(SignalKind.START)}
    again = any(request.task in started for request in message.state.requests)
    more = _ANOTHER.search(message.rest)
    # "Also" beside a task that is not open yet only joins two sentences.
    if more and (again or (replacing and not started) or (started and more[0] in ("another", "另一"))):
        message.add(SignalKind.ANOTHER, more.span())


def read_thanks(message: MessageScan) -> None:
    """Thanks count only when the message asks for nothing, so they never close a conversation early."""
    passing = {SignalKind.GREET, SignalKind.WITHDRAW}
    if not message.asked("confirm"):
        passing |= {SignalKind.AFFIRM, SignalKind.DENY}
    if all(finding.kind in passing for finding in message.findings) and (
        match := THANKS_OR_GOODBYE.search(message.folded)
    ):
        message.claim(SignalKind.THANK, match.span())
