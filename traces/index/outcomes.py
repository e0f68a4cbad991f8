"""Where a conversation stands, as a fold of its traces. The last thing that mattered decides."""

from enum import StrEnum

from turns.core.contracts import events as e
from turns.core.contracts.replies import Part, Purpose
from turns.core.contracts.statuses import ControlMode, Lifecycle
from turns.core.contracts.trace import Result
from turns.store.commit import Commit

# The reason codes of replies to a message that was not understood, or that no article surely answers.
NOT_UNDERSTOOD_REASONS = ("NOT_UNDERSTOOD", "DID_YOU_MEAN", "NO_ARTICLE", "ARTICLES_OFFERED")


class ConversationOutcome(StrEnum):
    RESOLVED = "resolved"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    FAILED = "failed"
    HANDED_OVER = "handed_over"
    NOT_UNDERSTOOD = "not_understood"
    CUSTOMERS_TURN = "customers_turn"  # abandoned, once enough time has passed
    PENDING = "pending"  # on an approval or a write
    AGENT = "agent"  # an outside agent drives it, and only that knows how it ended
    # The rest are left out of every figure.
    SILENT = ""  # the customer has not written
    DRILL = "drill"
    UNINDEXED = "unindexed"  # from an earlier release, until `warrant reindex`

    @property
    def is_counted(self) -> bool:
        return self not in (self.SILENT, self.DRILL, self.UNINDEXED)


_Outcome = ConversationOutcome
_BY_LIFECYCLE = {
    Lifecycle.COMPLETED: _Outcome.RESOLVED,
    Lifecycle.REFUSED: _Outcome.DECLINED,
    Lifecycle.REJECTED: _Outcome.DECLINED,
    Lifecycle.WITHDRAWN: _Outcome.WITHDRAWN,
    Lifecycle.EXPIRED: _Outcome.FAILED,
    Lifecycle.FAILED: _Outcome.FAILED,
    Lifecycle.HANDLED_ELSEWHERE: _Outcome.HANDED_OVER,
}
# Replies that leave the customer with no answer and no request under way.
_DEAD_ENDS = (*NOT_UNDERSTOOD_REASONS, "CHOOSE_OR_REPHRASE", "NOT_OFFERED")
_FINAL = (_Outcome.HANDED_OVER, _Outcome.DRILL, _Outcome.UNINDEXED)


def outcome_after(before: ConversationOutcome, change: Commit) -> ConversationOutcome:
    if before in _FINAL or change.result in (Result.CONFLICT, Result.CRASHED):
        return before
    events, spoken = change.events, change.stages.spoken
    if any(isinstance(event, e.ChangeControl) and event.mode is ControlMode.PERSON for event in events):
        return _Outcome.HANDED_OVER
    if change.base.agent:
        return _Outcome.AGENT
    parts, question = (spoken[0].parts, spoken[0].question) if spoken else ((), None)
    purposes = {part.purpose for part in parts}
    if any(part.reason in _DEAD_ENDS for part in parts):
        return _Outcome.NOT_UNDERSTOOD
    if question and question.kind != "offer":
        return _Outcome.CUSTOMERS_TURN
    if purposes & {Purpose.AWAITING_APPROVAL, Purpose.IN_PROGRESS}:
        return _Outcome.PENDING
    return _by_requests(events) or _by_answers(before, parts, change)


def _by_requests(events: tuple[e.Event, ...]) -> ConversationOutcome | None:
    for event in reversed(events):
        if isinstance(event, e.Close):
            return _BY_LIFECYCLE[event.lifecycle]
        if isinstance(event, e.Propose | e.CreateIntent):
            return _Outcome.PENDING
    return None


def _by_answers(before: ConversationOutcome, parts: tuple[Part, ...], change: Commit) -> ConversationOutcome:
    if before is _Outcome.PENDING:
        return before
    if any(part.purpose is Purpose.ANSWER for part in parts):
        return _Outcome.RESOLVED
    has_written = change.input and change.input.kind == "message"
    return _Outcome.CUSTOMERS_TURN if before is _Outcome.SILENT and has_written else before
