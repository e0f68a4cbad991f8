"""A dry run, arranged for display like the chat page."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from approvals.badges import Badge
from approvals.display import shown
from console.conversations import badges
from console.conversations.labels import task_label
from console.conversations.panel import StepRow, ValueRow
from console.playbooks.dry_run.actions import DryRunState, Note, Say
from console.playbooks.dry_run.sample_results import suggested_result
from traces.descriptions import describe_reason, describe_step
from turns.core.contracts.base import Value
from turns.core.contracts.state import UNKNOWN_SLOT, Request, SlotState
from turns.core.engine.state_machine import current_step
from turns.pipeline.dry_run.conversation import DryRun
from turns.pipeline.dry_run.fakes import TranscriptLine


@dataclass(frozen=True)
class Entry:
    said: str
    notes: list[Note]
    replies: list[TranscriptLine]


@dataclass(frozen=True)
class Question:
    """A call whose outcome the tester must choose."""

    key: str
    tool: str
    arguments: str
    result: str  # a suggestion
    what: str = ""  # of a write


@dataclass(frozen=True)
class Card:
    scope: str
    label: str
    badge: Badge
    stop: str
    slots: list[ValueRow]
    steps: list[StepRow]
    step: int


class DryRunDisplay:
    def __init__(self, dry_run: DryRunState, runner: DryRun, source: str) -> None:
        self._dry_run, self._source = dry_run, source
        self.runner, self.playbook, self.state = runner, runner.playbook, runner.state

    @property
    def entries(self) -> list[Entry]:
        memory, blocked = self.runner.memory, self._dry_run.blocked
        entries = []
        for number in range(1, memory.worked + 1):
            lines = [line for line in memory.transcript if line.input == number]
            said = "".join(line.text for line in lines if line.role == "customer")
            notes = [note for note in self._dry_run.notes if note.input == number]
            entries.append(Entry(said, notes, [line for line in lines if line.role != "customer"]))
        return (
            [*entries, Entry(blocked.action.text, [], [])]
            if blocked and isinstance(blocked.action, Say)
            else entries
        )

    @property
    def lookup(self) -> Question | None:
        blocked = self._dry_run.blocked
        return (
            self._question(blocked.lookup.key, blocked.lookup.tool, blocked.lookup.arguments)
            if blocked
            else None
        )

    @property
    def writes(self) -> list[Question]:
        return [
            self._question(each.key, each.write.tool, each.write.values, each.write.what)
            for each in self.runner.attempts
        ]

    @property
    def will_retry(self) -> bool:
        return any(request.retry_at and not request.attempt for request in self.state.requests)

    @property
    def control_reason(self) -> str:
        return describe_reason(self.state.control_reason or "")

    @property
    def identity(self) -> list[tuple[str, str]]:
        slots = ((name, self.playbook.slots[name]) for name in self.playbook.identity)
        return [(name, slot.label) for name, slot in slots if slot.scope == "conversation"]

    @property
    def values(self) -> list[ValueRow]:
        lasting = [name for name, slot in self.playbook.slots.items() if slot.scope == "conversation"]
        rows = self._rows(lasting, self.state.slots) + self._rows(self.state.held, self.state.held)
        for name, permission in self.playbook.permissions.items():
            given = self.state.permissions.get(name)
            rows.append(ValueRow(permission.label, badges.PERMISSION[given.granted if given else None]))
        return rows

    @property
    def cards(self) -> list[Card]:
        return [self._card(request) for request in reversed(self.runner.requests)]

    def _card(self, request: Request) -> Card:
        playbook = self.playbook
        own = (name for name in playbook.task_slots[request.task] if playbook.slots[name].scope == "request")
        plan = zip(playbook.plans[request.task], request.steps, strict=True)
        return Card(
            request.scope,
            task_label(playbook, request.task),
            badges.request_badge(request),
            describe_reason(request.stop.reason) if request.stop else "",
            self._rows(own, request.slots),
            [
                StepRow(describe_step(step), badges.STEP[status], bool(step.when), request.outputs.get(n))
                for n, (step, status) in enumerate(plan)
            ],
            (request.stop.step if request.stop else current_step(request)) + 1,
        )

    def _rows(self, names: Iterable[str], slots: Mapping[str, SlotState]) -> list[ValueRow]:
        found = ((name, slots.get(name, UNKNOWN_SLOT)) for name in names)
        return [
            ValueRow(
                self.playbook.slots[name].label,
                badges.SLOT[slot.status],
                shown(self.playbook, name, slot.value),
            )
            for name, slot in found
        ]

    def _question(self, key: str, tool: str, arguments: dict[str, Value], what: str = "") -> Question:
        result = self._dry_run.last_results.get(tool) or suggested_result(
            tool, arguments, self.playbook, self._source
        )
        as_sent, suggested = (
            json.dumps(arguments, ensure_ascii=False),
            json.dumps(result, ensure_ascii=False, indent=2),
        )
        return Question(key, tool, as_sent, suggested, what)
