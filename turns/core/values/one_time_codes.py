"""Finds six-digit codes in a message, and requests for another one."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from turns.core.contracts.base import Span
from turns.core.values.text import fold

HIDDEN = "••••••"

_WHOLE = "[0-9]{6}"
# Beside more digits, groups are part of a phone or card number.
_GROUPED = (
    r"(?<!\b[0-9] )(?<!\b[0-9]{2} )(?<!\b[0-9]{3} )(?<!\b[0-9]{4} )"
    r"(?:[0-9]{3} ?[ \-–] ?[0-9]{3}|[0-9]{2} [0-9]{2} [0-9]{2}|(?:[0-9][ -]){5}[0-9])(?! [0-9])"
)
_CODE = re.compile(
    r"(?:(?<=code)|(?<=code-)|(?<![a-z0-9#$€£¥+@])(?<![a-z0-9][-_/])(?<![0-9][.,]))"
    rf"(?:{_WHOLE}|{_GROUPED})(?![a-z0-9@%元块]|[-.,/][0-9])"
)
_LINK = r"(?: (?:number|no|id|code))?\.?(?: is|号|是|为|号是)?[ :#]*"
_RESEND = re.compile(
    r"\bre-?send\b|\bsend (?:me )?(?:it |one |that |the code |the e-?mail )?(?:again|another|a new)\b"
    r"|\b(?:new|another|fresh|no) (?:code|e-?mail came|e-?mail arrived)\b|\bnothing (?:came|arrived|yet)\b"
    r"|(?:n't|n’t|\bnot|\bnever|\bdidnt) (?:get|got|receive|received|see)"
    r"(?: it| one| anything| (?:a |an |any |the |your )?(?:code|e-?mail|mail))\b"
    r"|\b(?:code|e-?mail) (?:has |did |is )?(?:expired|never came|(?:n't|not|hasn't|didn't) (?:come|arrive))"
    r"|重发|重新发|再发|没有?收到(?:验证码|邮件|[啊呀]?\W*$)|收不到|验证码.{0,2}过期"
)


@dataclass(frozen=True)
class TypedCode:
    digits: str
    span: Span


def find_codes(text: str, labels: Collection[str] = ()) -> list[TypedCode]:
    """Six digits that stand alone. After one of `labels`, as in "order 123456", they are something else."""
    folded = fold(text)
    labelled = re.compile(rf"(?:{'|'.join(re.escape(fold(label)) for label in labels)}){_LINK}$")
    return [
        TypedCode(re.sub("[^0-9]", "", match[0]), match.span())
        for match in _CODE.finditer(folded)
        if not (labels and labelled.search(folded[: match.start()]))
    ]


def hide_codes(text: str, codes: Iterable[TypedCode]) -> str:
    for start, end in sorted((code.span for code in codes), reverse=True):
        text = text[:start] + HIDDEN + text[end:]
    return text


def asks_for_new_code(text: str) -> bool:
    return _RESEND.search(fold(text)) is not None
