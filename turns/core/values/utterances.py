"""Recognise kinds of utterance that are the same in any business: yes, no, greetings and questions.

Every pattern and function here expects folded text.
"""

from turns.core.values.scan import pattern
from turns.core.values.text import HAN

GREETING = pattern(
    r"^\W{0,9}(?:(?:hi+|hello+|hey+|hiya|howdy|yo|greetings"
    r"|good (?:morning|afternoon|evening|day))\b(?![@._-]\w)"
    r"(?: there\b)?|(?:你们?|您|早上|上午|下午|晚上)好[啊呀]?|哈[喽啰罗]|嗨|在吗|在不在|有人[吗在]吗?"
    rf"|(?<![{HAN}])喂+(?=[你您我在有请]|[^{HAN}]|$))"
)
THANKS = (
    r"\b(?:(?:many )?thanks?(?: you| u)?(?: (?:so|very) much| a lot)?|thx|ty|cheers"
    r"|(?:much )?appreciated?(?: it)?)\b"
    r"|谢谢[你您]?|多谢|感谢[你您]?|谢啦|谢了|辛苦了?|🙏"
)
THANKS_OR_GOODBYE = pattern(
    rf"{THANKS}|\b(?:(?:good ?)?bye|that'?s (?:all|everything)|that (?:is|will be|would be) all|nothing else"
    r"|see you|have a (?:good|nice|great) \w+)\b|再见|拜拜|没(?:有)?(?:别的|其他)(?:事|问题)?了|没事了"
)
_GOOD = (
    r"(?:right|correct|fine|good|great|perfect(?:ly)?|ok|okay|wonderful|excellent|fantastic|brilliant|terrific"
    r"|splendid|superb?|ideal|accurate|acceptable|spot on|in order|true|lovely|awesome|amazing|satisfactory"
    r"|agreeable|suitable|convenient)"
)
YES = pattern(
    r"\b(?:y+e+s+|yse|yea+h?|yep+|yup|ya|yah|y|aye|ok(?:ay|ey)?|kk?|sure(?: thing)?|alright|all right"
    r"|absolutely|definitely|certainly|of course|exactly|precisely|indeed|by all means|you bet|affirmative"
    r"|(?:i )?(?:confirm(?:ed)?|agreed?|approved?)|i (?:accept|consent|authori[sz]e)|bingo|roger|uh huh"
    r"|(?:it'?s a )?deal(?! with)|sounds like a plan|checks out|i(?:'d| would) (?:like|love) that"
    r"|go (?:ahead|for it|on)|carry on|(?:please |let'?s )?do (?:it|that|so)|please do|proceed"
    r"|no problem|why not"
    r"|(?:(?:that|this|it|everything|all)(?:'?s| is| would be| will be)? )?(?:sounds |looks )?"
    rf"(?:all )?{_GOOD}"
    r"|(?:that|this|it)(?: works|(?:'?ll| will| would| should) (?:do|work)| suits me)|works for me"
    r"|i(?:'?m| am) sure|you(?:'ve| have)? (?:got|nailed) it"
    r"|that(?:'?s| is) (?:it|the one|(?:just )?what i (?:want|need|asked for)(?:ed)?(?! to))"
    r"|get (?:on with it|it done))\b"
    r"|没有?问题|没错|(?:确认|确定|信息)?无误|确认|确定|同意|正确|当然|方便|可以|就这样|提交|是的|是这样"
    r"|好[的啊呀吧嘞滴哒]?|对[的啊呀]?|行[的啊吧]?|嗯+|是|要得|[👍👌✅✔]"
)
FILLER = pattern(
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
NO = pattern(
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
HEDGE = pattern(
    r"\b(?:maybe|perhaps|probably|possibly|i (?:guess|suppose|think)|not sure|unsure|don'?t know|dunno|idk"
    r"|depends|let me think|(?<!what )(?:kind|sort) of|if you say so|whatever|yeah right|might)\b"
    r"|应该(?!是)|大概|可能|也许|或许|好像|差不多|不确定|不一定|再说|考虑|再?想想|看情况|随便|[是对]吧"
)
# Any of these makes a yes less than plain.
CONDITION_OR_DELAY = pattern(
    r"\b(?:(?<!me )(?<!know )(?<!wondering )(?<!check )if|but|unless|assuming|[as][so] long as|only|except"
    r"|provid(?:ed|ing) (?:that|the|there|it|i|you|they)"
    r"|though|although|however|first|before|after|once|until|later|instead|actually|wrong|incorrect|wait|hold"
    r"|make sure|as (?:it )?is|(?:i'?m|i am|we'?re|we are) (?:good|fine|ok\w*|alright)(?! with)"
    r"|(?:'ll|will|to) (?:confirm|approve|be sure)|kidding|joking|serious)\b"
    r"|如果|要是|只要|除非|但|不过|前提|的话|先|[以之]后|后再|等(?![你您]们?的?(?:电话|消息|联系)[ .!。]*$)"
)
_OPENERS = r"(?:(?:and|but|so|also|ok|okay|hi|hey|hello|yes|no|well|btw|oh|wait|then|first|by the way) ){0,4}"
_QUESTION = pattern(
    rf"^{_OPENERS}(?:(?:what|when|where|why|how|who|which)(?:'?s)?\b"
    r"|(?:is|are|was|were|does|did|has|will|can|could|would|should|may) (?:i|you|u|we|it|my|the|there|that"
    r"|this)\b"
    r"|(?:do|have) (?:i|you|u|we)\b)"
    rf"|\?|[吗呢][^{HAN}]*$|什么(?![的都也])|怎[么样]|多少|多久|哪[里个些儿家]|为啥|是否"
    rf"|([{HAN}])[不没]\1"
    r"|如何|多长时间|^(?!(?:我们?)?(?:想|要|需要|打算|准备)).{0,40}"
    r"(?<![过好十这那前后近等头没有了])几(?:[天点年号折]|个(?:月|小时|工作日))(?![前后])"
    rf"|(?<=[{HAN}]{{3}})(?<![就也先还是才绝])不$"
)
_EMPTY = pattern(
    rf"(?:[^a-z\u00c0-\u024f{HAN}]|我们?|你们?|[的了啊呀哦呢吧哈呵嘿额呃嗯哎唉个]|一?下|需求|咨询"
    r"|了解|问|随便|看看|东西|事情?|问题|帮助|帮忙|想|要|点|有|些"
    r"|\b(?:um+|uh+|hm+|lol|(?:ha)+|help|something|stuff|test)\b)*+"
)
_GIBBERISH = pattern(
    r"(.{1,2})\1{2,}|[^aeiouy\W\d]{5,}|.*(?:asdf|sdfg|qwer|zxcv|hjkl|[b-df-hj-np-tv-xz]{6}).*"
)


def is_yes_or_no(folded: str) -> bool:
    bare = FILLER.sub("", NO.sub("", YES.sub("", HEDGE.sub("", folded))))
    return not bare


def is_set_phrase(folded: str) -> bool:
    """Whether the words are only a greeting, thanks, a goodbye, a yes or a no."""
    return bool(GREETING.fullmatch(folded) or THANKS_OR_GOODBYE.fullmatch(folded)) or is_yes_or_no(folded)


def is_question(folded: str) -> bool:
    return bool(_QUESTION.search(folded))


def is_substantial(folded: str) -> bool:
    """Whether words can be a free-text value: no greeting, yes or no, question or gibberish."""
    return not (
        len(folded) < 2
        or _EMPTY.fullmatch(folded)
        or _GIBBERISH.fullmatch(folded)
        or is_set_phrase(folded)
        or is_question(folded)
    )
