"""Format 1 stored reasons as English. The JSON file beside this one has the released wording by code."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Annotated

from turns.core.reasons.field import TEMPLATES, ReasonText, reason_to_json
from turns.core.reasons.general import GeneralReason, clauses

# Audit details are matched apart from other reasons: they are so short that they would fit a tool's error.
AuditDetail = Annotated[ReasonText, "audit"]

RELEASED_WORDING: dict[str, str] = json.loads(Path(__file__).with_suffix(".json").read_text("utf-8"))

_PARAMETER = re.compile(r"%\((\w+)\)s")
_NESTED = ("why", "kind")  # parameters that hold another reason; all others hold data
_LONGEST = 400  # anything longer is another system's error


def upgrade_reason(stored: object) -> object:
    return reason_to_json(_recognise(stored, audit=False)) if isinstance(stored, str) else stored


def upgrade_audit_detail(stored: str) -> object:
    return reason_to_json(clauses(*(_recognise(clause, audit=True) for clause in stored.split("; "))))


def _recognise(stored: str, *, audit: bool) -> str:
    """The reason that 0.1.0 worded like this, or else the text itself."""
    if len(stored) > _LONGEST:
        return stored
    for code, pattern in _patterns(audit):
        if found := pattern.fullmatch(stored):
            params = found.groupdict()
            params |= {name: _recognise(params[name], audit=audit) for name in _NESTED if name in params}
            return TEMPLATES[code](**params)
    # A reason may follow its subject, as in "amount: The value is empty."
    subject, colon, rest = stored.partition(": ")
    if colon and (why := _recognise(rest, audit=audit)) is not rest:
        return GeneralReason.ABOUT(subject=subject, why=why)
    return stored


@cache
def _patterns(audit: bool) -> list[tuple[str, re.Pattern[str]]]:
    # The most specific first, since "That is not exact." also fits "That is not %(kind)s."
    wordings = sorted(RELEASED_WORDING.items(), key=lambda item: -len(_PARAMETER.sub("", item[1])))
    return [(code, _pattern(wording)) for code, wording in wordings if code.startswith("audit.") == audit]


def _pattern(wording: str) -> re.Pattern[str]:
    pieces = _PARAMETER.split(wording)
    pieces[::2] = map(re.escape, pieces[::2])
    # A leading parameter is a single name. Otherwise the pattern would fit many sentences of other systems.
    pieces[1::2] = (
        f"(?P<{name}>.+?)" if index or pieces[0] else rf"(?P<{name}>\S+)"
        for index, name in enumerate(pieces[1::2])
    )
    return re.compile("".join(pieces))
