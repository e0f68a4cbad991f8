"""Tags record what happened in a turn. Search filters by them, and the overview counts them."""

from collections import Counter
from enum import StrEnum
from urllib.parse import quote, unquote

MAX_VALUE = 128


class TagKind(StrEnum):
    """Each is also a parameter of the Turns page."""

    INPUT = "input"
    OUTCOME = "outcome"
    REASON = "reason"
    CHECK = "check"  # that vetoed a draft
    TOOL = "tool"
    PLAYBOOK = "playbook"
    MODEL = "model"
    GATE = "gate"  # the reason for which one blocked
    REJECTION = "rejection"
    WAIT = "wait"
    STAGE = "stage"
    SLOW = "slow"


# These are only totalled: no entry lists them among its terms.
HOUR = "hour"
TOKENS_IN = "tokens_in"
TOKENS_OUT = "tokens_out"
MODEL_CALLS = "model_calls"
MODEL_ERRORS = "model_errors"
WRITES = "writes"  # by outcome
WAIT_SECONDS = "wait_seconds"  # how many approvals waited about so long
CONVERSATIONS = "conversations"  # by outcome, on the day that they began; counted in place of turns


def tag(kind: str, value: str) -> str:
    """Words have no colon and quoting removes spaces, so a tag is one term that no text can produce."""
    return f"{kind}:{quote(value[:MAX_VALUE], safe='/', errors='replace')}"


def split(term: str) -> tuple[str, str]:
    kind, _, value = term.partition(":")
    return kind, unquote(value)


def tags_in(terms: str) -> set[str]:
    return {term for term in terms.split() if ":" in term}


def amounts_in(pairs: str) -> Counter[str]:
    """Sums an entry's "tag=number" pairs by tag."""
    amounts = Counter[str]()
    for name, _, number in (pair.partition("=") for pair in pairs.split()):
        amounts[name] += int(number)
    return amounts
