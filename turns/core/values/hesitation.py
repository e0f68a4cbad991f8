"""Words that are enough to doubt a confirmation, in a message that no reader understood."""

from turns.core.values.negation import NEGATIVE
from turns.core.values.scan import pattern
from turns.core.values.text import fold

_HESITANT = pattern(
    r"\b(?:wait|h[ao](?:ld|ng) (?:on|off|up|it)|wrong|mistake|pause|cancel|undo|second thoughts?)\b"
    r"|等[等一下]|稍等|且慢|慢着|错|暂停|取消"
)


def is_hesitant(text: str) -> bool:
    folded = fold(text)
    return bool(NEGATIVE.search(folded) or _HESITANT.search(folded))
