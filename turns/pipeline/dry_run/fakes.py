"""A dry run's stored state, and its fakes for the database and for write tools."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Literal, NoReturn

from turns.core.contracts.base import Record, Value
from turns.core.contracts.choices import Button
from turns.core.contracts.evidence import Observation
from turns.core.contracts.identity import IdentityCheck
from turns.core.contracts.messages import RecentMessage
from turns.core.contracts.state import EarlierWrite, Request, ResourceHold, ResourceState, State, Write
from turns.core.contracts.statuses import AttemptStatus
from turns.core.playbook.model import Playbook
from turns.core.playbook.tools import Tool
from turns.pipeline.ports import Tools


class TranscriptLine(Record):
    role: Literal["customer", "assistant", "operator"]
    text: str
    input: int  # the input that it is, or that it answers
    choices: tuple[Button, ...] = ()


class FakeWrite(Record):
    write: Write
    status: AttemptStatus = AttemptStatus.PENDING


class Memory(Record):
    """A dry run's whole state. It holds the customer's messages and the lookup results, unmasked."""

    state: State
    worked: int = 0  # the number of the last input
    handed: int = 0  # the number of the last input that got a reply
    skipped: timedelta = timedelta()  # how far its clock is ahead
    transcript: tuple[TranscriptLine, ...] = ()
    observations: dict[str, Observation] = {}  # by evidence id
    closed: tuple[Request, ...] = ()
    writes: dict[str, FakeWrite] = {}  # by key, from their start
    holds: dict[str, tuple[ResourceHold, ...]] = {}  # by resource


@dataclass(frozen=True)
class FakeConditions:
    """Unusual conditions to simulate for one input."""

    accepted_at: datetime | None = None  # if earlier than it is processed
    seen: int | None = None  # if the last reply had not reached the customer
    ahead_of_writes: bool = False  # it arrived before a waiting write could start
    superseded: bool = False  # something newer is waiting, so its draft is dropped
    parked: str | None = None  # why it was given up
    switched_off: frozenset[str] = frozenset()
    cautious: frozenset[str] = frozenset()
    judge_blocks: bool = False
    identity_check: IdentityCheck = "trust"  # a dry run sends no code, so only a replay sets this
    # Each resource's state across all conversations. By default only this conversation's writes count.
    looks: Mapping[str, ResourceState] = field(default_factory=dict)
    moved: Decimal | None = None  # or only their total amount, for any resource
    earlier_writes: tuple[EarlierWrite, ...] = ()  # and only those that succeeded
    newer: tuple[str, Playbook] | None = None  # a version that has become the active one, with its id


@dataclass(frozen=True)
class FakeRepository:
    playbook: Playbook
    memory: Memory
    conditions: FakeConditions

    def playbook_of(self, version: str) -> Playbook:
        newer = self.conditions.newer
        return newer[1] if newer and newer[0] == version else self.playbook

    def active_id(self, name: str) -> str:
        return self.conditions.newer[0] if self.conditions.newer else self.memory.state.playbook

    def observations_of(self, state: State) -> dict[str, Observation]:
        return self.memory.observations

    def observations_by_id(self, conversation_id: str, ids: Iterable[str]) -> dict[str, Observation]:
        return self.memory.observations

    def customer_messages(self, state: State, before: int, limit: int) -> list[RecentMessage]:
        earlier = self.messages_before(state, before, len(self.memory.transcript))
        return [message for message in earlier if message.role == "customer"][-limit:]

    def closed_requests(self, state: State) -> list[Request]:
        return [state.with_corrections(request) for request in self.memory.closed]

    def messages_between(self, state: State, after: int, before: int) -> list[int]:
        lines = self.memory.transcript
        return [line.input for line in lines if line.role == "customer" and after < line.input < before]

    def messages_before(self, state: State, input_number: int, limit: int) -> list[RecentMessage]:
        earlier = [line for line in self.memory.transcript if line.input < input_number]
        return [RecentMessage.model_validate(line, from_attributes=True) for line in earlier[-limit:]]

    def is_switched_off(self, name: str) -> bool:
        return name in self.conditions.switched_off

    def is_approval_forced(self, tool: str) -> bool:
        return tool in self.conditions.cautious

    def resource_state(self, resource: str, input_number: int) -> ResourceState:
        if known := self.conditions.looks.get(resource):
            return known.replace(input=input_number)
        writes = [each for each in self.memory.writes.values() if each.write.resource == resource]
        done = tuple(
            EarlierWrite(tool=each.write.tool, amount=each.write.amount or "0")
            for each in writes
            if each.status is AttemptStatus.SUCCESS
        )
        total = sum(Decimal(each.amount) for each in done)
        total = total if self.conditions.moved is None else self.conditions.moved
        revision = sum(1 if each.status is AttemptStatus.PENDING else 2 for each in writes)
        holds = self.memory.holds.get(resource, ())
        return ResourceState(
            resource=resource,
            revision=revision + len(holds),
            total=str(total),
            input=input_number,
            holds=holds,
            writes=self.conditions.earlier_writes or done,
        )

    def may_block(self, judge: str, playbook: str, bar: Decimal) -> bool:
        return self.conditions.judge_blocks

    def release(self) -> None:
        """No connection is held."""


class WriteRefusedError(RuntimeError):
    def __init__(self, tool: str) -> None:
        super().__init__(f"A dry run sends no write, so {tool} was not called.")


class WithoutWrites:
    """The write methods of `Tools`, each of which refuses."""

    def resend(self, name: str, tool: Tool, arguments: dict[str, Value], key: str) -> NoReturn:
        raise WriteRefusedError(name)

    look_up = resend

    def poll(self, name: str, tool: Tool, arguments: dict[str, Value], key: str, location: str) -> NoReturn:
        raise WriteRefusedError(name)


@dataclass(frozen=True)
class ReadsOnly(WithoutWrites):
    tools: Tools

    def call(self, name: str, tool: Tool, arguments: dict[str, Value], key: str | None = None) -> Observation:
        if tool.effect != "read":
            raise WriteRefusedError(name)
        return self.tools.call(name, tool, arguments)
