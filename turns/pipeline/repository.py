"""The database reads needed to build a commit."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Protocol

from turns.core.contracts.evidence import Observation
from turns.core.contracts.messages import RecentMessage
from turns.core.contracts.state import Request, ResourceState, State
from turns.core.playbook.model import Playbook
from turns.store import calibrations, locks, playbooks, queries, resources, switches


class Repository(Protocol):
    def playbook_of(self, version: str) -> Playbook: ...
    def active_id(self, name: str) -> str: ...
    def observations_of(self, state: State) -> dict[str, Observation]: ...
    def observations_by_id(self, conversation_id: str, ids: Iterable[str]) -> dict[str, Observation]: ...

    def customer_messages(self, state: State, before: int, limit: int) -> list[RecentMessage]: ...

    def closed_requests(self, state: State) -> list[Request]: ...
    def messages_between(self, state: State, after: int, before: int) -> list[int]: ...
    def messages_before(self, state: State, input_number: int, limit: int) -> list[RecentMessage]: ...
    def is_switched_off(self, name: str) -> bool: ...
    def is_approval_forced(self, tool: str) -> bool: ...
    def resource_state(self, resource: str, input_number: int) -> ResourceState: ...
    def may_block(self, judge: str, playbook: str, bar: Decimal) -> bool: ...
    def release(self) -> None:
        """Release the connection before a long wait for a tool or a model."""


class DatabaseRepository:
    playbook_of = staticmethod(playbooks.playbook_of)
    active_id = staticmethod(playbooks.active_id)
    observations_of = staticmethod(queries.observations_of)
    observations_by_id = staticmethod(queries.observations_by_id)
    customer_messages = staticmethod(queries.customer_messages)
    closed_requests = staticmethod(queries.closed_requests)
    messages_between = staticmethod(queries.messages_between)
    messages_before = staticmethod(queries.messages_before)
    is_switched_off = staticmethod(switches.is_switched_off)
    is_approval_forced = staticmethod(switches.is_approval_forced)
    resource_state = staticmethod(resources.resource_state)
    may_block = staticmethod(calibrations.may_block)
    release = staticmethod(locks.release_connection)
