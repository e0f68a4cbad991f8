"""Texts that the record holds in English, retold in the reader's language.

A record is sealed, and the core that writes it knows no reader. So each text is listed here as it is
written there, and is recognised when a page shows it. One that is not listed is shown as it is stored.
"""

import re
from functools import cache

from django.utils.translation import gettext

from turns.core.reasons.reason import Reason
from turns.stored_texts import audit, calls, checks, refusals
from turns.translation import translate_reason

TEXTS = (
    *refusals.REFUSALS,
    *refusals.VALUES,
    *refusals.APPROVALS,
    *refusals.FAULTS,
    *checks.EVIDENCE,
    *checks.VETOES,
    *checks.UNCHECKED,
    *calls.TOOLS,
    *calls.MODELS,
)
BLANK = re.compile(r"%\((\w+)\)s")
LONGEST = 400  # another system's error can be any length, and is none of ours

_OWN_WORDS = ("why", "kind")  # blanks that hold another listed text; all others hold data


def retell(stored: str) -> str:
    return translate_reason(stored) if isinstance(stored, Reason) else _retell(stored, TEXTS)


def retell_audit_detail(stored: str) -> str:
    """These have a list of their own, being so short that they would fit other people's words elsewhere."""
    if isinstance(stored, Reason):
        return translate_reason(stored)
    return "; ".join(_retell(clause, audit.DETAILS) for clause in stored.split("; "))


def _retell(stored: str, texts: tuple[str, ...]) -> str:
    if len(stored) > LONGEST:
        return stored
    for text in texts:
        if found := _shape(text).fullmatch(stored):
            blanks = found.groupdict()
            blanks |= {name: _retell(blanks[name], texts) for name in _OWN_WORDS if name in blanks}
            return gettext(text) % blanks
    # What a text is about may stand before it, as in "amount: The value is empty."
    subject, colon, rest = stored.partition(": ")
    return subject + colon + _retell(rest, texts) if colon else stored


@cache
def _shape(text: str) -> re.Pattern[str]:
    pieces = BLANK.split(text)
    pieces[::2] = map(re.escape, pieces[::2])
    # A text that begins with a blank begins with one name, or it would fit many a sentence of others.
    pieces[1::2] = (
        f"(?P<{name}>.+?)" if index or pieces[0] else rf"(?P<{name}>\S+)"
        for index, name in enumerate(pieces[1::2])
    )
    return re.compile("".join(pieces))
