"""What the validator is given, and its verdict."""

from datetime import date
from enum import StrEnum

from turns.core.contracts.base import Language, Record, Span
from turns.core.contracts.replies import Fact, Purpose
from turns.core.reasons.field import ReasonText


class Check(StrEnum):
    ACTION = "action"
    VALUE = "value"
    COMPLETION = "completion"
    PROMISE = "promise"
    REOPENED = "reopened"
    INTERNAL = "internal"


class Topic(Record):
    """A slot or permission, with the words by which people refer to it."""

    name: str
    words: tuple[str, ...] = ()


class ValidationContext(Record):
    """All that the validator knows about one part: what its action and facts allow it to say."""

    language: Language
    today: date | None = None
    purpose: Purpose | None = None  # None leaves the match between words and action unchecked
    facts: tuple[Fact, ...] = ()
    succeeded: tuple[str, ...] = ()  # actions with a receipt, such as "cancel_order"
    planned: tuple[str, ...] = ()  # the actions that the part's request is for, whether or not they happened
    asking: Topic | None = None
    declined: tuple[Topic, ...] = ()  # declined slots and refused permissions
    other_topics: tuple[Topic, ...] = ()  # what the playbook can ask for, but this part does not
    internals: tuple[str, ...] = ()  # reason codes, and names of slots, tasks and tools
    phrasings: tuple[str, ...] = ()  # the part's approved templates, in which a gate gives its reason
    generated: tuple[str, ...] = ()  # output of generated steps: on topic, but supports no claim


class ValidationFinding(Record):
    check: Check
    quote: str
    span: Span
    why: ReasonText  # one plain sentence for an engineer


class Claim(Record):
    """A checkable statement that a fact or a receipt supports."""

    check: Check
    span: Span
    fact: str | None = None  # the key of the fact that supports it
    action: str | None = None  # or the action whose receipt does


class Unchecked(Record):
    what: ReasonText  # one plain phrase, such as "names and places"
    span: Span | None = None


class Validation(Record):
    """The verdict on one passage. Spans index its text."""

    findings: tuple[ValidationFinding, ...] = ()
    claims: tuple[Claim, ...] = ()
    checked: tuple[Check, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.findings
