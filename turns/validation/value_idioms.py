"""Words that look like a value and state none, as in "How can I help you today?"."""

import re

from turns.language.mentions import Mention

_TODAY = re.compile("today|tonight|this (?:morning|afternoon|evening)|今[天日晚]")
_COURTESY_BEFORE = re.compile(
    r"(?:\b(?:help|assist|serve)(?:ing)?(?: you)?(?: out)?(?: with)?(?: anything| something)?(?: else| further)?"
    r"|\b(?:do|be all|that all|be it|be everything) for(?: you)?|\b(?:be|that) (?:all|it|everything)"
    r"|\b(?:anything|something|what) (?:else|more|further)(?: (?:that )?(?:you|i|do you) (?:need|want|can do))?"
    r"|\b(?:assistance|service|help)(?: to you)?|\bhow are you(?: doing)?|\bbrings you (?:here|in)"
    r"|\bthank(?:s| you) for (?:[a-z]+ing(?: with| to| out to| in touch)?(?: us| me)?|your [a-z]+)"
    r"|\b(?:talking|speaking|chatting) (?:to|with) you|\b(?:do|did) you need"
    r"|(?:感谢|谢谢)您?你?|祝[您你]) ?$"
)
_COURTESY_AFTER = re.compile(
    "[,我您你还]{0,4}(?:有什么|有其[他它]|有别的|需要(?:我?帮|什么|其[他它]|别的)|(?:能|可以)(?:为[您你]做|帮[您你]?(?:什么|做|的|些|忙))"
    "|很高兴|过得|愉快|就这些)"
)
_WISH = re.compile("(?:愉快|美好|开心)的?$")


def is_figure_of_speech(folded: str, mention: Mention) -> bool:
    start, end = mention.span
    before = folded[max(0, start - 60) : start]
    if _TODAY.fullmatch(folded, start, end):
        return bool(_COURTESY_BEFORE.search(before) or _COURTESY_AFTER.match(folded, end))
    return mention.kind == "number" and folded.startswith("一天", start) and bool(_WISH.search(before))
