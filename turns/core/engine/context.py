from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from turns.core.contracts.articles import ArticleSearch
from turns.core.contracts.events import Event
from turns.core.contracts.evidence import Observation
from turns.core.contracts.identity import IdentityCheck
from turns.core.contracts.messages import RecentMessage
from turns.core.contracts.state import Request, State
from turns.core.engine.merge import fold
from turns.core.playbook.model import Playbook

MESSAGES_FOR_AGENTS = 20


@dataclass(frozen=True)
class TurnContext:
    """All that the engine can read. Until the commit, `state.version` is the base version."""

    state: State
    playbook: Playbook
    observations: Mapping[str, Observation]  # by evidence id, for those that the state refers to
    now: datetime
    input: int
    identity_check: IdentityCheck = "trust"
    load_newer_playbook: Callable[[], Playbook | None] = lambda: None  # the active one, if not `playbook`
    load_messages: Callable[[], Sequence[RecentMessage]] = tuple  # the customer's last, to check an agent
    load_closed: Callable[[], Sequence[Request]] = tuple  # those closed before this input, oldest first
    search: ArticleSearch | None = None  # of the help articles, for this input

    @property
    def today(self) -> date:
        return self.playbook.date_at(self.now)

    def after(self, events: Iterable[Event]) -> "TurnContext":
        return replace(self, state=fold(self.state, events))
