"""What a rehearsal keeps, and what it has in place of the database and of tools that write."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Literal, NoReturn

from turns.core.contracts.base import Record, Value
from turns.core.contracts.evidence import Observation
from turns.core.contracts.identity import IdentityCheck
from turns.core.contracts.state import Request, ResourceHold, ResourceLook, State, Write
from turns.core.contracts.statuses import AttemptStatus
from turns.core.playbook.model import Playbook
from turns.core.playbook.tools import Tool
from turns.pipeline.ports import Tools


class Line(Record):
    role: Literal["customer", "assistant", "operator"]
    text: str
    input: int  # the input that it is, or that it answers


class FakeWrite(Record):
    write: Write
    status: AttemptStatus = AttemptStatus.PENDING


class Memory(Record):
    """All of a rehearsal. It holds whatever the customer typed and the lookups returned, unmasked."""

    state: State
    worked: int = 0  # the number of the last input
    handed: int = 0  # and of the last that was answered
    skipped: timedelta = timedelta()  # how far its clock is ahead
    transcript: tuple[Line, ...] = ()
    observations: dict[str, Observation] = {}  # by evidence id
    closed: tuple[Request, ...] = ()
    writes: dict[str, FakeWrite] = {}  # by key, from their start
    holds: dict[str, tuple[ResourceHold, ...]] = {}  # by resource


@dataclass(frozen=True)
class FakeConditions:
    """How things stood around one input, where that was out of the ordinary."""

    accepted_at: datetime | None = None  # if earlier than it is worked
    seen: int | None = None  # if the customer had not been handed the last reply
    ahead_of_writes: bool = False  # it arrived before a waiting write could start
    superseded: bool = False  # something newer is waiting, so its draft is dropped
    parked: str | None = None  # why it was given up
    switched_off: frozenset[str] = frozenset()
    cautious: frozenset[str] = frozenset()
    judge_blocks: bool = False
    identity_check: IdentityCheck = "trust"  # a rehearsal sends no code, so only a record has another
    # What all conversations had done to each resource. Otherwise only this one's writes count.
    looks: Mapping[str, ResourceLook] = field(default_factory=dict)
    moved: Decimal | None = None  # or only the money that they had moved, on whichever resource
    newer: tuple[str, Playbook] | None = None  # a version that has become the active one, with its id


@dataclass(frozen=True)
class FakeRepository:
    playbook: Playbook
    memory: Memory
    around: FakeConditions

    def playbook_of(self, version: str) -> Playbook:
        newer = self.around.newer
        return newer[1] if newer and newer[0] == version else self.playbook

    def active_id(self, name: str) -> str:
        return self.around.newer[0] if self.around.newer else self.memory.state.playbook

    def observations_of(self, state: State) -> dict[str, Observation]:
        return self.memory.observations

    def messages_between(self, state: State, after: int, before: int) -> list[int]:
        lines = self.memory.transcript
        return [line.input for line in lines if line.role == "customer" and after < line.input < before]

    def is_switched_off(self, name: str) -> bool:
        return name in self.around.switched_off

    def is_cautious(self, tool: str) -> bool:
        return tool in self.around.cautious

    def look_at(self, resource: str, input_number: int) -> ResourceLook:
        if known := self.around.looks.get(resource):
            return known.replace(input=input_number)
        writes = [each for each in self.memory.writes.values() if each.write.resource == resource]
        total = sum(
            Decimal(each.write.amount or 0) for each in writes if each.status is AttemptStatus.SUCCESS
        )
        total = total if self.around.moved is None else self.around.moved
        revision = sum(1 if each.status is AttemptStatus.PENDING else 2 for each in writes)
        holds = self.memory.holds.get(resource, ())
        return ResourceLook(
            resource=resource,
            revision=revision + len(holds),
            total=str(total),
            input=input_number,
            holds=holds,
        )

    def may_block(self, judge: str, playbook: str, bar: Decimal) -> bool:
        return self.around.judge_blocks

    def release(self) -> None:
        """No connection is held."""


class WriteRefusedError(RuntimeError):
    def __init__(self, tool: str) -> None:
        super().__init__(f"A rehearsal sends no write, so {tool} was not called.")


class WithoutWrites:
    """The part of `Tools` that only a write needs."""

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
