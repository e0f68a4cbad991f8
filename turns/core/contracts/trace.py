"""What each stage recorded while one input was processed. This is not a public format."""

from datetime import datetime
from enum import StrEnum
from typing import Literal

from turns.core.contracts.actions import Action, GateVerdict, Reply, Violation
from turns.core.contracts.articles import ArticleSearch
from turns.core.contracts.base import Record, Span
from turns.core.contracts.events import Event
from turns.core.contracts.evidence import Evidence
from turns.core.contracts.extraction import Extraction, Understanding
from turns.core.contracts.generation import Judged
from turns.core.contracts.identity import IdentityCheck
from turns.core.contracts.inputs import Refusal
from turns.core.contracts.messages import MessageReference
from turns.core.contracts.replies import Draft, Part
from turns.core.contracts.validation import Validation
from turns.core.reasons.field import ReasonText


class Result(StrEnum):
    COMMITTED = "committed"
    CONFLICT = "conflict"  # the state changed, or another worker consumed the input
    CRASHED = "crashed"  # it will be tried again
    PARKED = "parked"  # given up: the input is consumed and the conversation handed over
    WRITE_STARTED = "write_started"  # no input: the commit that started a write


# An input has exactly one trace with one of these once it has been processed.
FINAL_RESULTS = (Result.COMMITTED, Result.PARKED)


class ReplyStatus(StrEnum):
    """Whether the reply was sent."""

    SENT = "sent"
    DROPPED = "dropped"  # a newer input was waiting; the parts stay queued
    WITHHELD = "withheld"  # every render attempt was vetoed


class Pass(Record):
    events: Span  # a slice of the commit's events: those that the engine added in this pass
    verdicts: tuple[GateVerdict, ...] = ()
    faults: tuple[Refusal, ...] = ()
    violations: tuple[Violation, ...] = ()
    action: Action | None = None
    observed: str | None = None  # the evidence id of a read or a generated step
    judged: Judged | None = None
    microseconds: int = 0


class RenderAttempt(Record):
    """One attempt to render and validate a reply."""

    rung: Literal["first", "again", "template"]  # which attempt this is
    of_pass: int
    draft: Draft | None = None
    validations: tuple[Validation, ...] = ()  # one for each passage
    error: str | None = None  # the renderer or the validator threw, which counts as a veto
    judged: tuple[Judged, ...] = ()  # passages that a model wrote and the validator passed
    render_microseconds: int = 0
    validate_microseconds: int = 0

    @property
    def passed(self) -> bool:
        blocked = any(each.blocked for each in self.judged)
        return (
            self.draft is not None
            and self.error is None
            and not blocked
            and all(v.passed for v in self.validations)
        )


class Sentence(Record):
    span: Span  # in the message's text
    part: int
    offset: int  # where its part's passage starts in the message


class Stages(Record):
    warrant: str
    playbook: str
    newer_playbook: str | None = None  # the active version, if its gates were needed too
    planned_at: datetime | None = None  # the clock as the engine saw it
    identity_check: IdentityCheck = "trust"
    recent_messages: tuple[MessageReference, ...] = ()  # the earlier messages that the reader saw
    extraction: Extraction | None = None
    understanding: Understanding | None = None
    search: ArticleSearch | None = None  # of the help articles
    understand_microseconds: int = 0
    refusal: Refusal | None = None
    intake_events: int = 0  # how many of the commit's events came straight from the input
    passes: tuple[Pass, ...] = ()
    tries: tuple[RenderAttempt, ...] = ()
    fate: ReplyStatus | None = None
    error: ReasonText | None = None
    # Only when nothing was committed: otherwise the version and the evidence table hold these.
    lost_events: tuple[Event, ...] = ()
    lost_evidence: tuple[Evidence, ...] = ()

    @property
    def judged(self) -> tuple[Judged, ...]:
        steps = (each.judged for each in self.passes if each.judged)
        return (*steps, *(each for attempt in self.tries for each in attempt.judged))

    @property
    def last_action(self) -> Action | None:
        return self.passes[-1].action if self.passes else None

    @property
    def planned_parts(self) -> tuple[Part, ...]:
        """The parts of the last planned reply, even if it was not sent."""
        return self.last_action.parts if isinstance(self.last_action, Reply) else ()

    @property
    def spoken(self) -> tuple[Reply, RenderAttempt] | None:
        """The reply that was sent, and the attempt that rendered it."""
        if not self.tries or not self.tries[-1].passed or self.fate is ReplyStatus.DROPPED:
            return None
        reply = self.passes[self.tries[-1].of_pass].action
        return (reply, self.tries[-1]) if isinstance(reply, Reply) else None
