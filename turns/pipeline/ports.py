"""Everything outside that a turn touches, in one value. Tests, simulations and drills swap it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from django.utils import timezone

from turns.core.contracts.base import Value
from turns.core.contracts.encoder import Encoder
from turns.core.contracts.evidence import Observation
from turns.core.contracts.generation import Generation, GenerationRequest, Judgement, JudgeRequest
from turns.core.contracts.identity import IdentityCheck
from turns.core.contracts.inputs import Payload
from turns.core.contracts.replies import Draft, Part, Passage, Voice
from turns.core.contracts.validation import Validation, ValidationContext
from turns.core.engine.context import TurnContext
from turns.core.engine.decide import PassResult, decide
from turns.core.engine.input_events import events_for_input
from turns.core.engine.moves import InputEvents
from turns.core.playbook.tools import Tool
from turns.core.readers.default_reader import read_without_model
from turns.core.readers.interface import Reader
from turns.core.replies import templates
from turns.core.validation import validate
from turns.pipeline.article_search import Articles
from turns.pipeline.repository import DatabaseRepository, Repository
from turns.pipeline.tracer import Tracer
from turns.store.identity_codes import identity_check
from turns.wired import Wired


class Tools(Protocol):
    def call(
        self, name: str, tool: Tool, arguments: dict[str, Value], key: str | None = None
    ) -> Observation: ...
    def resend(self, name: str, tool: Tool, arguments: dict[str, Value], key: str) -> Observation: ...
    def look_up(self, name: str, tool: Tool, arguments: dict[str, Value], key: str) -> Observation: ...
    def poll(
        self, name: str, tool: Tool, arguments: dict[str, Value], key: str, location: str
    ) -> Observation: ...


@dataclass(frozen=True)
class Ports:
    tools: Tools
    wake: Callable[[str], None]  # tells a worker that the job with this key is due; it may be lost
    now: Callable[[], datetime] = timezone.now
    encoder: Encoder | None = None
    articles: Articles | None = None
    # The last argument of these four is what remains of `model_seconds` for this input.
    read: Reader = read_without_model
    render: Callable[[tuple[Part, ...], Voice, float], Draft] = templates.render
    generate: Callable[[GenerationRequest, float], Generation] | None = None
    judge: Callable[[JudgeRequest, float], Judgement] | None = None
    model_seconds: float = 0
    events_for_input: Callable[[TurnContext, Payload], InputEvents] = (
        events_for_input  # any input but a customer's message
    )
    decide: Callable[[TurnContext], PassResult] = decide
    validate: Callable[[Passage, ValidationContext], Validation] = validate
    identity_check: Callable[[], IdentityCheck] = identity_check
    repository: Repository = field(default_factory=DatabaseRepository)
    tracer: Tracer = field(default_factory=Tracer)


# The ports of this deployment, for views and commands.
site_ports: Wired[Ports] = Wired("site_ports")
