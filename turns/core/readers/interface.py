"""The interface of every reader, and the context that it is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Protocol

from turns.core.contracts.encoder import Encoder
from turns.core.contracts.extraction import Extraction
from turns.core.contracts.messages import MessageReference, RecentMessage
from turns.core.contracts.state import Question, State
from turns.core.parsing.message import ParsedMessage
from turns.core.playbook.model import Playbook
from turns.core.readers.rules.pipeline import run_rules
from turns.core.readers.rules.scan import MessageScan

RECENT_MESSAGES = 6


@dataclass(frozen=True)
class ReaderContext:
    """All that a reader may know. The message is parsed once, however many readers and checks use it."""

    text: str
    state: State  # as the message found it; each open request holds its values and the options on offer
    playbook: Playbook
    today: date
    load_recent: Callable[[], Sequence[RecentMessage]] = tuple
    encoder: Encoder | None = None

    @cached_property
    def recent(self) -> tuple[RecentMessage, ...]:
        """The last messages before this one, oldest first. They are loaded only if a reader asks."""
        return tuple(self.load_recent())

    @property
    def recent_references(self) -> tuple[MessageReference, ...]:
        """The messages that a reader has asked for, for the trace. This loads nothing."""
        loaded = self.recent if "recent" in vars(self) else ()
        return tuple(MessageReference(role=message.role, input=message.input) for message in loaded)

    @property
    def question(self) -> Question | None:
        """What the assistant last asked."""
        return self.state.asked

    @property
    def open_tasks(self) -> list[str]:
        return [request.task for request in self.state.requests]

    @cached_property
    def scan(self) -> MessageScan:
        """The message with what the rules find in it."""
        return run_rules(self._unread)

    @property
    def message(self) -> ParsedMessage:
        return self._unread

    @cached_property
    def _unread(self) -> MessageScan:
        return MessageScan(self.text, self.state, self.playbook, self.today, self.encoder)


class Reader(Protocol):
    def __call__(self, context: ReaderContext, seconds: float, /) -> Extraction:
        """Propose quotes and events within `seconds`. The result's `method` names the reader in the trace."""
