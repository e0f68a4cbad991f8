"""The report of one turn.

The page, the JSON export and the API all use these objects, so their field names are public.
"""

from datetime import datetime
from typing import Any, Literal

from turns.core.contracts.base import Record, Value
from turns.core.contracts.evidence import Observation
from turns.core.contracts.inputs import Payload
from turns.core.contracts.trace import Stages

StageName = Literal[
    "understand", "evidence", "search", "intake", "decide", "generate", "word", "start", "commit"
]
StageStatus = Literal["ran", "blocked", "vetoed", "conflict", "crashed", "skipped"]


class Stage(Record):
    name: StageName
    title: str
    status: StageStatus
    says: str = ""
    microseconds: int | None = None
    anchor: str = ""
    detail: dict[str, Any] = {}


class Run(Record):
    """One try at processing an input, or the commit that started or stopped a write."""

    result: str
    at: datetime
    base_version: int
    version: int | None
    warrant: str
    playbook: str
    stages: tuple[Stage, ...]
    stored: Stages


class InputReport(Record):
    """An input with each try at it. Starting or stopping a write has no input."""

    says: str
    at: datetime
    number: int | None = None
    payload: Payload | None = None
    waiting: bool = False
    runs: tuple[Run, ...] = ()


class WriteStep(Record):
    at: datetime
    says: str
    turn: str
    observation: Observation | None = None


class WriteReport(Record):
    """One intended write and its history, in this turn or another."""

    key: str
    tool: str
    what: str
    arguments: dict[str, Value]
    status: str
    moments: tuple[WriteStep, ...]


class AnswerLine(Record):
    says: str
    anchor: str | None = None  # of the stage or the call that shows it


class TurnAnswer(Record):
    question: str
    happened: bool
    lines: tuple[AnswerLine, ...]


class TurnMessage(Record):
    id: str
    role: str
    text: str


class TurnReport(Record):
    id: str
    conversation: str
    started_at: datetime
    previous: str | None
    next: str | None
    action: TurnAnswer
    reply: TurnAnswer
    messages: tuple[TurnMessage, ...]
    first_block: str | None  # the anchor of the first stage that blocked
    trace: tuple[InputReport, ...]
    calls: tuple[WriteReport, ...]
    prompts: dict[str, str]
