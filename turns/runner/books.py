"""All that preparing a commit reads of Warrant's own records."""

from decimal import Decimal
from typing import Protocol

from turns.contracts.evidence import Observation
from turns.contracts.state import ResourceLook, State
from turns.playbook.grammar import Playbook
from turns.store import calibrations, locking, playbooks, reading, resources, switches


class Books(Protocol):
    def playbook_of(self, version: str) -> Playbook: ...
    def active_id(self, name: str) -> str: ...
    def observations_of(self, state: State) -> dict[str, Observation]: ...
    def messages_between(self, state: State, after: int, before: int) -> list[int]: ...
    def is_switched_off(self, name: str) -> bool: ...
    def is_cautious(self, tool: str) -> bool: ...
    def look_at(self, resource: str, input_number: int) -> ResourceLook: ...
    def may_block(self, judge: str, playbook: str, bar: Decimal) -> bool: ...
    def release(self) -> None:
        """A long wait follows, for a tool or a model."""


class StoredBooks:
    playbook_of = staticmethod(playbooks.playbook_of)
    active_id = staticmethod(playbooks.active_id)
    observations_of = staticmethod(reading.observations_of)
    messages_between = staticmethod(reading.messages_between)
    is_switched_off = staticmethod(switches.is_switched_off)
    is_cautious = staticmethod(switches.is_cautious)
    look_at = staticmethod(resources.look_at)
    may_block = staticmethod(calibrations.may_block)
    release = staticmethod(locking.release_connection)
