"""Words that are enough to doubt a confirmation, in a message that no reader understood."""

from turns.core.values.scan import pattern
from turns.core.values.text import fold

# "Wait" and "don't" count as commands only, so "I'll wait" and "I don't mind" do not.
_COMMAND = (
    r"(?:^|[,.!?;] ?)(?:(?:oh|no|ok|but|please|sorry|actually|just|can you|could you) )*"
    r"(?:wait|h[ao](?:ld|ng) (?:on|off|up|it)|pause|stop|cancel|undo|do(?:n'?t| not)(?! (?:worry|forget)))\b"
)
_STOPS = pattern(rf"{_COMMAND}|等[等一下]|稍等|且慢|慢着|暂停|取消|先[别不]")
_DOUBTS = pattern(
    r"\b(?:wrong|a mistake|second thoughts?|not (?:yet|now|sure|that|this|right))\b|(?<![不没])错|不对|不要"
)
_CALLS_OFF = r"(?<!n't )(?<!not )\b(?:never ?mind|(?<!\bi )(?<!\bwe )forget|scratch|scrap|disregard)\b"
_CALLS_OFF_IN_CHINESE = "(?:算了|不用管?了)"
_CALLS_OFF_ANYTHING = pattern(f"{_CALLS_OFF}|{_CALLS_OFF_IN_CHINESE}")
# These end where a value begins, or begin where it ends.
CALLS_OFF_BEFORE = pattern(
    rf"{_CALLS_OFF}(?: about)?(?: (?:the|my|that|this))?(?: (?!keep|make|just|use|it)[a-z]+)? #?$"
)
CALLS_OFF_AFTER = pattern(rf" ?(?:[那这][个单笔])?就?{_CALLS_OFF_IN_CHINESE}")


def calls_off(text: str) -> bool:
    return bool(_CALLS_OFF_ANYTHING.search(fold(text)))


def says_to_wait(text: str) -> bool:
    return bool(_STOPS.search(fold(text)))


def is_hesitant(text: str) -> bool:
    return says_to_wait(text) or bool(_DOUBTS.search(fold(text)))
