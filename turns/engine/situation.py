from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime
from zoneinfo import ZoneInfo

from turns.contracts.events import Event
from turns.contracts.evidence import Observation
from turns.contracts.identity import IdentityCheck
from turns.contracts.state import State
from turns.engine.merge import fold
from turns.playbook.grammar import Playbook


@dataclass(frozen=True)
class Situation:
    """All that the engine knows. Until the commit, `state.version` is the base version."""

    state: State
    playbook: Playbook
    observations: Mapping[str, Observation]  # by evidence id, for the readings that the state names
    now: datetime
    input: int
    identity_check: IdentityCheck = "trust"
    newer_playbook: Playbook | None = None  # the one that this input's look at a resource names

    @property
    def today(self) -> date:
        return self.now.astimezone(ZoneInfo(self.playbook.timezone)).date()

    def after(self, events: Iterable[Event]) -> "Situation":
        return replace(self, state=fold(self.state, events))
