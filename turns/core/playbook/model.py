"""The schema of a playbook. `turns.core.lint` checks the references between its parts."""

from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, model_validator

from turns.core.contracts.base import Language
from turns.core.contracts.replies import Purpose, WordingMode
from turns.core.contracts.validation import Topic
from turns.core.playbook.fields import (
    Currency,
    Duration,
    Name,
    Phrases,
    Region,
    Section,
    Text,
    Timezone,
    Wording,
)
from turns.core.playbook.hours import WorkingHours
from turns.core.playbook.record_ids import with_default_shorthand
from turns.core.playbook.slots import Permission, Slot
from turns.core.playbook.standard_phrases import standard_phrases
from turns.core.playbook.steps import Call, Collect, Generate, Include, Step, TaskEntry
from turns.core.playbook.tools import Tool
from turns.core.reasons.playbook_format import FormatReason
from turns.core.values.display import MAX_SHOWN


class NamedFact(Section):
    """A value that conditions and wording can use: worked out from others, or a constant text."""

    value: Text | None = None
    text: Text | None = None
    type: Literal["text", "money", "number", "date", "time"] = "text"
    show: Text | None = None  # for a list: a template for each line, in which `this` is one entry
    limit: Annotated[int, Field(ge=1, le=500)] = MAX_SHOWN  # for a list: a reply counts the other entries
    unit: Annotated[Phrases, Field(max_length=2)] = ()  # for a number: the singular, then the plural

    @model_validator(mode="after")
    def _check_unit(self) -> Self:
        if self.unit and self.type != "number":
            raise ValueError(FormatReason.UNIT_WITHOUT_NUMBER())
        return self


class Task(Section):
    label: Text  # a noun, as in "the cancellation"
    examples: Phrases = ()
    compensates: Name | None = None  # a write tool. Only a supervisor starts such a task.
    serves: Name | None = None  # a tool. An outside agent's call of it runs this task.
    goes_last: bool = False  # among requests made together, because it rules others out
    prefer: dict[Name, Text] = {}  # by pick: a condition on `this`, for the options worth listing
    steps: Annotated[tuple[TaskEntry, ...], Field(min_length=1)]

    @model_validator(mode="after")
    def _check_how_it_starts(self) -> Self:
        if ("examples" in self.model_fields_set or bool(self.serves)) == bool(self.compensates):
            raise ValueError(FormatReason.EXAMPLES_OR_COMPENSATES())
        return self

    @property
    def is_for_agents_only(self) -> bool:
        return bool(self.serves) and not self.examples


class Answer(Section):
    examples: Phrases
    say: Wording
    label: Text | None = None  # what a choice calls it; otherwise its first example
    hand_over: bool = False  # only a person can help with this


class Style(Section):
    mode: WordingMode = WordingMode.FIXED
    # Summaries and outcomes stay fixed unless they are named here.
    modes: dict[Purpose, WordingMode] = {}
    tone: str = ""
    courtesies: Phrases = ()


class Judging(Section):
    # The share of the deployment's own labels that a judging model must match before it may block.
    bar: Annotated[Decimal, Field(ge=Decimal("0.5"), le=1)] = Decimal("0.9")
    replies: bool = True  # whether it reads `free` replies too


class EmailOutcomes(Section):
    """An outcome that the customer has not come back for goes to them by e-mail."""

    to: Name
    subject: Annotated[Text, Field(max_length=120, pattern=r"^[^\r\n]+$")]
    permission: Name  # required, since it is the only way for a customer to refuse
    after: Duration = timedelta(minutes=2)


class Playbook(Section):
    format: Literal[1]
    name: Name
    language: Language
    currency: Currency = "USD"
    timezone: Timezone = "UTC"
    region: Region | None = None  # where phone numbers without a country code are from
    working_hours: WorkingHours | None = None  # without them, every hour counts
    identity: tuple[Name, ...] = ()
    slots: Annotated[dict[Name, Slot], AfterValidator(with_default_shorthand)] = {}
    permissions: dict[Name, Permission] = {}
    facts: dict[Name, NamedFact] = {}
    tools: dict[Name, Tool] = {}
    routines: dict[Name, tuple[Step, ...]] = {}
    tasks: Annotated[dict[Name, Task], Field(min_length=1)]
    default_task: Name | None = None
    answers: dict[Name, Answer] = {}
    # The business's rules in prose. An outside agent's replies may state the values in it.
    policy: Annotated[str, Field(max_length=20_000)] = ""
    phrases: dict[Name, Wording] = {}
    wording: Style = Style()
    judge: Judging = Judging()
    email_outcomes: EmailOutcomes | None = None

    @cached_property
    def plans(self) -> dict[str, tuple[Step, ...]]:
        """Each task's steps, with its routines spliced in."""
        return {
            name: tuple(
                step
                for entry in task.steps
                for step in (self.routines[entry.do] if isinstance(entry, Include) else (entry,))
            )
            for name, task in self.tasks.items()
        }

    @cached_property
    def task_slots(self) -> dict[str, tuple[str, ...]]:
        """The slots that each task collects, in order."""
        return {
            task: tuple(
                dict.fromkeys(
                    name
                    for step in steps
                    if isinstance(step, Collect)
                    for name in step.names
                    if name in self.slots
                )
            )
            for task, steps in self.plans.items()
        }

    @cached_property
    def offered_tasks(self) -> dict[str, Task]:
        """Those that a customer can ask for."""
        return {
            name: task
            for name, task in self.tasks.items()
            if not (task.compensates or task.is_for_agents_only)
        }

    @cached_property
    def task_phrases(self) -> dict[str, tuple[str, ...]]:
        """For each slot, the label and examples of each task that collects it."""
        found = dict.fromkeys(self.slots, tuple[str, ...]())
        for name, task in self.tasks.items():
            for slot in self.task_slots[name]:
                found[slot] += (" ".join((task.label, *task.examples)),)
        return found

    @cached_property
    def topics(self) -> tuple[Topic, ...]:
        """What a reply can ask about: each slot and permission, with the words for it."""
        entries: list[tuple[str, Slot | Permission]] = [*self.slots.items(), *self.permissions.items()]
        return tuple(Topic(name=name, words=(entry.label, *entry.words)) for name, entry in entries)

    def defines(self, name: str) -> bool:
        """Whether the playbook has its own value of this name, which then hides a built-in one."""
        return name in self._own_names

    @cached_property
    def _own_names(self) -> frozenset[str | None]:
        written = (*self.routines.values(), *(task.steps for task in self.tasks.values()))
        results = (step.result for steps in written for step in steps if isinstance(step, Call | Generate))
        return frozenset((*self.slots, *self.permissions, *self.facts, *results))

    def label_of(self, name: str) -> str:
        """A slot's or a permission's label. Any other name, such as an argument's, is its own label."""
        entry = self.slots.get(name) or self.permissions.get(name)
        return entry.label if entry else name.replace("_", " ")

    def date_at(self, moment: datetime) -> date:
        """The date in the business's time zone."""
        return moment.astimezone(ZoneInfo(self.timezone)).date()

    def compensation_of(self, tool: str) -> str | None:
        return next((name for name, task in self.tasks.items() if task.compensates == tool), None)

    def phrase(self, name: str) -> tuple[str, ...]:
        return self.phrases.get(name) or standard_phrases(self.language)[name]
