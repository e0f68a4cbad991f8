"""Everything outside that a turn touches, in one value. Tests, simulations and drills swap it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Protocol

from django.conf import settings
from django.utils import timezone
from django.utils.module_loading import import_string

from turns.contracts.base import Value
from turns.contracts.evidence import Observation
from turns.contracts.extraction import Extraction
from turns.contracts.generation import Assignment, Generation, Judgement, Specimen
from turns.contracts.identity import IdentityCheck
from turns.contracts.inputs import Payload
from turns.contracts.speech import Draft, Part, Passage, Voice
from turns.contracts.state import State
from turns.contracts.validation import Allowance, Validation
from turns.engine.decide import Ruling, decide
from turns.engine.intake import take_in
from turns.engine.moves import Intake
from turns.engine.situation import Situation
from turns.playbook.grammar import Playbook
from turns.playbook.tools import Tool
from turns.runner.books import Books, StoredBooks
from turns.store.identity_codes import identity_check
from turns.understanding import rules
from turns.validation import validate
from turns.wording import templates


class Tools(Protocol):
    def call(
        self, name: str, tool: Tool, arguments: dict[str, Value], key: str | None = None
    ) -> Observation: ...
    def resend(self, name: str, tool: Tool, arguments: dict[str, Value], key: str) -> Observation: ...
    def look_up(self, name: str, tool: Tool, arguments: dict[str, Value], key: str) -> Observation: ...
    def poll(
        self, name: str, tool: Tool, arguments: dict[str, Value], key: str, location: str
    ) -> Observation: ...


def extract_by_rules(text: str, state: State, playbook: Playbook, today: date, seconds: float) -> Extraction:
    return rules.extract(text, state, playbook, today)


@dataclass(frozen=True)
class Ports:
    tools: Tools
    wake: Callable[[str], None]  # tells a worker that the job with this key is due; it may be lost
    now: Callable[[], datetime] = timezone.now
    # The last argument of these four is what remains of `model_seconds` for this input.
    extract: Callable[[str, State, Playbook, date, float], Extraction] = extract_by_rules
    render: Callable[[tuple[Part, ...], Voice, float], Draft] = templates.render
    generate: Callable[[Assignment, float], Generation] | None = None
    judge: Callable[[Specimen, float], Judgement] | None = None
    model_seconds: float = 0
    take_in: Callable[[Situation, Payload], Intake] = take_in  # any input but a customer's message
    decide: Callable[[Situation], Ruling] = decide
    validate: Callable[[Passage, Allowance], Validation] = validate
    identity_check: Callable[[], IdentityCheck] = identity_check
    books: Books = field(default_factory=StoredBooks)


def site_ports() -> Ports:
    """The ports that the site has wired up, for views and commands."""
    ports: Ports = import_string(settings.TURNS_PORTS)()
    return ports
