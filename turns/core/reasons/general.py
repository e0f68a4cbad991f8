"""Forms that join other reasons."""

from enum import nonmember

from turns.core.reasons.reason import Catalogue, gettext_noop


class GeneralReason(Catalogue):
    area = nonmember("general")

    ABOUT = gettext_noop("%(subject)s: %(why)s")
    BOTH = gettext_noop("%(first)s; %(rest)s")


def clauses(first: str, *rest: str) -> str:
    """Joins reasons with semicolons, keeping their codes."""
    return GeneralReason.BOTH(first=first, rest=clauses(*rest)) if rest else first
