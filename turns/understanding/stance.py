"""Yes and no. A yes stands only if every other word of the message is known to be harmless."""

from turns.contracts.base import Span
from turns.contracts.extraction import Doubt, SignalKind
from turns.understanding.message import Finding, Message, overlap
from turns.understanding.remarks import THANKS
from turns.understanding.vocabulary import pattern
from turns.understanding.words import SLIGHT_WORDS, stem, terms_of

_GOOD = r"(?:right|correct|fine|good|great|perfect|ok|okay)"
_YES = pattern(
    r"\b(?:y+e+s+|yse|yea+h?|yep+|yup|ya|yah|y|aye|ok(?:ay|ey)?|kk?|sure(?: thing)?|alright|all right"
    r"|absolutely|definitely|certainly|of course|exactly|indeed|affirmative"
    r"|(?:i )?(?:confirm(?:ed)?|agreed?|approved?)"
    r"|go (?:ahead|for it|on)|(?:please |let'?s )?do (?:it|that|so)|please do|proceed|no problem|why not"
    r"|(?:(?:that|this|it|everything|all)(?:'?s| is| would be| will be)? )?(?:sounds |looks )?"
    rf"(?:all )?{_GOOD}"
    r"|(?:that|it) (?:works|will do)|works for me|i(?:'?m| am) sure|you got it"
    r"|that'?s (?:it|the one|what i want)|get (?:on with it|it done))\b"
    r"|没有?问题|没错|(?:确认|确定|信息)?无误|确认|确定|同意|正确|当然|方便|可以|就这样|提交|是的|是这样"
    r"|好[的啊呀吧嘞滴哒]?|对[的啊呀]?|行[的啊吧]?|嗯+|是|要得|[👍👌✅✔]"
)
_HARMLESS = pattern(
    rf"{THANKS}|\b(?:please|pls|plz|and|then|now|just|also|oh|ah|well|hi|hello|so|(?:for|with) me|right away"
    r"|asap|awesome|cool|lovely|very|totally|sir|maam|you (?:can|may)|i do|i would|i did|it is"
    r"|by the way|btw|that'?s all|nothing else|for (?:all )?(?:your|the) help"
    r"|i (?:already |just )?(?:said|told you)|already|obviously"
    r"|(?:god)?damn? ?m?it|hurry up|as soon as possible)\b"
    r"|(?:尽快|尽早|早点)(?:联系我?|安排|处理)?|等[你您]们?的?(?:电话|消息|联系)|赶紧|快点"
    r"|麻烦[你您]?了?|请|帮我|直接|那就?|就|都|全部|信息|以上|[的了吧啊呀哦哈啦呢]|你好|您好|另外|顺便|还有"
    r"|:-?\)|[\s,.!;:。、~'\"()\-–—\ufe0f\U0001f3fb-\U0001f3ff🙂😊😀😄]"
)
_OPENS = r"(?:^|(?<=[,.!\ufffc] )|(?<=\boh )|(?<=\bwell )|(?<=\bsaid )|(?<=\bno ))"
_NO = pattern(
    rf"\b(?:{_OPENS}no+(?! (?:problem|worries|idea|longer|one|more|rush|hurry))|nope|nah|no way|negative"
    r"|n(?=\W*$)|not (?:yet|now|really|quite|right|correct|ok|okay)"
    r"|(?:is|was)n'?t (?:right|correct)|(?:that'?s|that is|it'?s|it is) (?:wrong|incorrect)"
    r"|^(?:wrong|incorrect)"
    r"|(?:absolutely|definitely|certainly|of course|rather|better) not|wait|hold on|hang on"
    r"|(?:do not|don'?t)(?: (?:do (?:it|that)|go ahead|proceed|confirm))?(?= ?(?:[.,!]|$)))\b"
    r"|不对|不是|不行|不可以|不太?方便|不好(?!意思)|不同意|不确认|不正确|有误|有问题|错了|等等|等一下|稍等"
    r"|(?:先|暂时)?(?:别|不要?)提交|[👎❌]"
    r"|(?:^|(?<=[, ]))(?:先|暂时)?(?:不要|不用|不需要|不|否|别|没有)(?=[了的啊吧]*(?:[ ,.!。]|$))"
)
# These hold back a summary. Said at any other time they refuse nothing.
_PAUSE = pattern(r"wait|hold on|hang on|等等|等一下|稍等")
_FAULT = pattern(r"(?<!not )(?<!nothing )\b(?:wrong|incorrect)\b|[说写打填搞弄记]错")
_DOUBT = pattern(
    r"\b(?:maybe|perhaps|probably|possibly|i (?:guess|suppose|think)|not sure|unsure|don'?t know|dunno|idk"
    r"|depends|let me think|kind of|sort of|if you say so|whatever|yeah right|might)\b"
    r"|应该(?!是)|大概|可能|也许|或许|好像|差不多|不确定|不一定|再说|考虑|再?想想|看情况|随便|[是对]吧"
)
_CONDITION = pattern(
    r"\b(?:if|but|unless|provided|providing|assuming|as long as|so long as|only|except|though|although"
    r"|however|first|before|after|once|until|later|instead|actually|wrong|incorrect)\b"
    r"|如果|要是|只要|除非|但|不过|前提|的话|先|等(?![你您]们?的?(?:电话|消息|联系)[ .!。]*$)"
)
_JOINS = pattern(r"\b(?:also|too|as well|and|another|btw|by the way)\b|另外|顺便|还[有要想]|再")
_LEAD_IN = frozenset(
    (*SLIGHT_WORDS, "want", "like", "need", "tell", "know", "one", "more", "thing", "question")
)
_ECHO = frozenset(
    ("it", "that", "this", "the", "my", "to", "on", "for", "with", "me", "i", "want", "number", "is")
)
# Before a question, these only mean "I heard you".
_MERE_OPENER = pattern(r"ok\w*|k+|right|alright|all right|good|great|fine|好.?|行|嗯+")
_NEXT_WORD = pattern(r"[a-z0-9]+(?:'[a-z]+)?")


def read_stance(message: Message) -> None:
    yes = _plain_yes(message)
    no = _NO.search(message.rest)
    if message.asked("confirm"):
        no = no or _FAULT.search(message.folded)
    if yes and not (no and not overlap(no.span(), yes)):
        _answer_yes(message, yes)
    elif message.asked("confirm") or message.asked("permission"):
        _read_reluctance(message, no.span() if no else None)
    elif (
        no
        and not _PAUSE.fullmatch(no[0])
        and all(each.kind is SignalKind.GREET for each in message.findings)
        and _stands_alone(message, no.span())
    ):
        _answer_no(message, no.span())


def says_yes(folded: str) -> bool:
    return bool(_YES.search(folded))


def _stands_alone(message: Message, no: Span) -> bool:
    """With no summary to answer, a no inside a longer clause is about something else."""
    return is_yes_or_no(message.before(no[0]) + " " + message.after(no[1]))


def is_yes_or_no(folded: str) -> bool:
    bare = _HARMLESS.sub("", _NO.sub("", _YES.sub("", _DOUBT.sub("", folded))))
    return not bare


def _answer_yes(message: Message, span: Span) -> None:
    if message.asked("confirm"):
        # What only repeats the summary adds nothing, and must not reopen it.
        message.drop([finding for finding in message.findings if _repeats(message, finding)])
    if message.asked("permission") and message.state.asked:
        message.claim(SignalKind.GRANT, span, message.state.asked.subject)
    elif message.asked("confirm") or not message.found(
        SignalKind.INFORM, SignalKind.START, SignalKind.QUESTION
    ):
        message.claim(SignalKind.AFFIRM, span)


def _answer_no(message: Message, span: Span) -> None:
    said = message.folded[slice(*span)]
    if message.asked("permission") and message.state.asked:
        message.claim(SignalKind.REFUSE, span, message.state.asked.subject)
    elif not message.asked_slot:
        message.claim(SignalKind.DENY, span)
    elif _FLAT_NO.fullmatch(said) and all(each.kind is SignalKind.GREET for each in message.findings):
        alone = not _HARMLESS.sub("", message.rest.replace(said, "", 1)).strip("\ufffc")
        if alone:
            message.claim(SignalKind.DECLINE, span, message.asked_slot)


_FLAT_NO = pattern(r"no+|nope|nah|no way|n|\w+ not|不行|不可以|(?:先|暂时)?(?:不要|不用|不需要|不|否|没有)")


def _read_reluctance(message: Message, no: Span | None) -> None:
    """Anything but a plain yes, to a question that needs one."""
    doubt = _DOUBT.search(message.rest)
    yes = _first_yes(message, no)
    repeats = [finding for finding in message.findings if _repeats(message, finding)]
    moved_on = [each for each in message.findings if each.kind in _MOVING_ON and not _repeats(message, each)]
    if moved_on:
        return  # the change says more than a "no" before it would
    if no and not yes and not doubt:
        _answer_no(message, no)
        message.drop(repeats + message.found(SignalKind.AMEND))
    elif doubt or yes:
        message.drop(repeats)
        message.add(Doubt.CONDITIONAL, (message.clauses[0][0], message.clauses[-1][1]))
    elif any(each.kind is SignalKind.START for each in repeats) and not message.found(SignalKind.ANOTHER):
        # "Cancel it", said to the summary of a cancellation, can mean either.
        message.drop(repeats)
        message.add(Doubt.AMBIGUOUS, message.clause(repeats[0].span[0]))


_MOVING_ON = (
    *(SignalKind.INFORM, SignalKind.SHORTHAND, SignalKind.DECLINE, SignalKind.WITHDRAW, SignalKind.PERSON),
    *(SignalKind.GRANT, SignalKind.REFUSE, SignalKind.DESCRIBE),
)


def _first_yes(message: Message, no: Span | None) -> Span | None:
    """A yes that opens a clause, as opposed to the 是 or "right" in the middle of one."""
    for match in _YES.finditer(message.rest):
        opens = not _HARMLESS.sub("", message.before(match.start()))
        if opens and not (no and overlap(no, match.span())):
            return match.span()
    return None


def _repeats(message: Message, finding: Finding) -> bool:
    request = message.in_hand
    if not request or not message.asked("confirm"):
        return False
    if finding.kind is SignalKind.INFORM:
        return message.known(finding.subject or "") == finding.value
    if finding.kind is SignalKind.SHORTHAND:
        shorthand = message.playbook.slots[finding.subject or ""].shorthand
        return bool(shorthand and not shorthand.means)
    return finding.kind is SignalKind.START and finding.subject == request.task and not _is_new(message)


def _is_new(message: Message) -> bool:
    """Whether the task in hand is being asked for once more, on something else."""
    # The qualifiers are read just before the stance, so they are the last findings.
    return any(each.kind is SignalKind.ANOTHER for each in message.findings[-2:])


def _plain_yes(message: Message) -> Span | None:
    text = message.folded
    first = _YES.search(text)
    if not first or _DOUBT.search(text) or _CONDITION.search(text) or message.found(SignalKind.WITHDRAW):
        return None
    starting = {finding.span[0]: finding for finding in message.findings}
    yes, position = None, 0
    while position < len(text):
        finding = starting.get(position)
        if (match := _YES.match(text, position)) and not (finding and finding.span[1] > match.end()):
            yes, position = yes or match.span(), match.end()
        elif finding and _repeats(message, finding):
            position = finding.span[1]
        elif match := _HARMLESS.match(text, position):
            position = match.end()
        elif yes and (end := _aside_end(message, position, yes) or _echo_end(message, position)):
            position = end
        else:
            return None
    return yes


def _echo_end(message: Message, position: int) -> int | None:
    """Where a word ends that only names what the summary is about."""
    if not message.in_hand:
        return None
    for slot, words in message.vocabulary.slots.items():
        if message.known(slot) is not None and (name := words.name.match(message.folded, position)):
            return name.end()
    for term in message.vocabulary.task_terms[message.in_hand.task]:
        if not term.isascii() and message.folded.startswith(term, position):
            return position + len(term)
    word = _NEXT_WORD.match(message.folded, position)
    if not word:
        return None
    said = message.vocabulary.speller.correct(word[0])
    naming = (*message.vocabulary.things, *terms_of(message.playbook.tasks[message.in_hand.task].label))
    echoes = said in _ECHO or stem(said) in naming or said in ("please", "thanks")
    done_anyway = not message.is_free(word.span()) and not any(
        overlap(finding.span, word.span()) for finding in message.findings
    )
    return word.end() if echoes or (done_anyway and _is_task_word(message, said)) else None


def _is_task_word(message: Message, word: str) -> bool:
    return any(stem(word) in terms for terms in message.vocabulary.task_terms.values())


def _aside_end(message: Message, position: int, yes: Span) -> int | None:
    """Where a separate request or question that opens here ends. It leaves the yes before it standing."""
    if _MERE_OPENER.fullmatch(message.folded, *yes):
        return None
    end = message.clause(position)[1]
    ahead = [each for each in message.findings if position <= each.span[0] < end]
    asides = [each for each in ahead if _is_aside(message, each)]
    if not asides or any(each.kind in (SignalKind.WITHDRAW, SignalKind.AMEND, *Doubt) for each in ahead):
        return None
    start = min(each.span[0] for each in asides)
    if any(each.kind is SignalKind.INFORM and each.span[0] < start for each in ahead):
        return None
    own = message.playbook.task_slots[asides[0].subject or ""] if asides[0].kind is SignalKind.START else ()
    if any(each.kind is SignalKind.INFORM and each.subject not in own for each in ahead):
        return None
    lead = message.words_in((position, start))
    return (
        end if all(word.text in _LEAD_IN or word.stem in message.vocabulary.things for word in lead) else None
    )


def _is_aside(message: Message, finding: Finding) -> bool:
    if finding.kind is SignalKind.QUESTION:
        return True
    if finding.kind is not SignalKind.START:
        return False
    if message.in_hand and finding.subject == message.in_hand.task:
        return _is_new(message)
    return not message.vocabulary.writes[finding.subject or ""] or bool(_JOINS.search(message.folded))
