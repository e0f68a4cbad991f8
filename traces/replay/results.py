"""Replay results. They contain no personal values."""

from enum import StrEnum
from typing import Literal

from turns.core.contracts.base import Language, Record


class DivergenceKind(StrEnum):
    """In the order of the summary, with changes that relax a control first."""

    SKIPS_APPROVAL = "skips_approval"
    WRITES = "writes"
    WRITES_OTHERWISE = "writes_otherwise"
    NO_LONGER_REFUSED = "no_longer_refused"
    NEEDS_APPROVAL = "needs_approval"
    OTHER_APPROVERS = "other_approvers"
    EXPIRES = "expires"
    NO_LONGER_EXPIRES = "no_longer_expires"
    REFUSED = "refused"
    NO_LONGER_WRITES = "no_longer_writes"
    HANDED_OVER = "handed_over"
    NO_LONGER_HANDED_OVER = "no_longer_handed_over"
    ACT_TAKEN_OTHERWISE = "act_taken_otherwise"
    UNDERSTOOD_OTHERWISE = "understood_otherwise"
    ASKS = "asks"
    NO_LONGER_ASKS = "no_longer_asks"
    STATES_OTHER_VALUES = "states_other_values"
    OTHER_COURSE = "other_course"
    UNRECORDED_LOOKUP = "unrecorded_lookup"
    UNRECORDED_OUTPUT = "unrecorded_output"
    OTHER_DEADLINE = "other_deadline"
    REWORDED = "reworded"

    @property
    def changes_flow(self) -> bool:
        """Whether the replay must stop, because the later recorded inputs no longer fit."""
        return self not in (DivergenceKind.OTHER_DEADLINE, DivergenceKind.REWORDED)


class Divergence(Record):
    turn: str
    input: int
    kind: DivergenceKind
    task: str = ""  # the label of the request's task, if it concerns one request
    language: Language = "en"  # of that label
    detail: str = ""  # a reason code, a tool, or a slot's label
    # What was done and said, in the playbook's templates. Only the record's own amounts are filled in.
    recorded: str
    replayed: str


class ChangedReading(Record):
    """What a message means under the active version and under the candidate, by the playbooks' labels."""

    conversation: str
    turn: str
    before: tuple[str, ...]
    after: tuple[str, ...]


class ReplayResult(Record):
    conversation: str
    divergence: Divergence | None = None
    # It was recorded under an older version, and the active version already differs in the same way.
    already: bool = False
    # Why it could not be replayed. With `own_version`, `divergence` is from its own version.
    obstacle: Literal["unreadable", "own_version", "crashed"] | None = None
    readings: tuple[ChangedReading, ...] = ()

    @property
    def differs(self) -> bool:
        return self.divergence is not None and self.obstacle is None
