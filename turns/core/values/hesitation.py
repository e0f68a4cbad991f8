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


def says_to_wait(text: str) -> bool:
    return bool(_STOPS.search(fold(text)))


def is_hesitant(text: str) -> bool:
    return says_to_wait(text) or bool(_DOUBTS.search(fold(text)))
