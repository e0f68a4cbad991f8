"""What a replay finds. None of it holds a personal value."""

from enum import StrEnum
from typing import Literal

from turns.core.contracts.base import Language, Record


class Kind(StrEnum):
    """In the order in which a summary lists them: what lets more through comes first."""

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
    def changes_course(self) -> bool:
        """After any other kind, the recorded inputs still fit, so the replay goes on."""
        return self not in (Kind.OTHER_DEADLINE, Kind.REWORDED)


class Divergence(Record):
    turn: str
    input: int
    kind: Kind
    task: str = ""  # the label of the request's task, if it concerns one request
    language: Language = "en"  # of that label
    detail: str = ""  # a reason code, a tool, or a slot's label
    # What was done and said, in the playbook's templates. Only the record's own amounts are filled in.
    recorded: str
    replayed: str


class Replayed(Record):
    conversation: str
    divergence: Divergence | None = None
    # It was recorded under an older version, and the active one departs from it in the same way.
    already: bool = False
    # Why nothing can be said of it. With `own_version`, the divergence is that under its own version.
    obstacle: Literal["unreadable", "own_version", "crashed"] | None = None

    @property
    def differs(self) -> bool:
        return self.divergence is not None and self.obstacle is None
