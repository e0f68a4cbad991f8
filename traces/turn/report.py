"""The story of one turn. The page, its export and the API all show these very objects."""

from datetime import datetime
from typing import Any, Literal

from turns.core.contracts.base import Record, Value
from turns.core.contracts.evidence import Observation
from turns.core.contracts.inputs import Payload
from turns.core.contracts.trace import Stages

StageName = Literal["understand", "evidence", "intake", "decide", "generate", "word", "start", "commit"]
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
    """One try at working an input, or the commit that let a write out or stopped it."""

    result: str
    at: datetime
    base_version: int
    version: int | None
    warrant: str
    playbook: str
    stages: tuple[Stage, ...]
    stored: Stages


class Entry(Record):
    """An input with each try at it. Starting or stopping a write has no input."""

    says: str
    at: datetime
    number: int | None = None
    payload: Payload | None = None
    waiting: bool = False
    runs: tuple[Run, ...] = ()


class Moment(Record):
    at: datetime
    says: str
    turn: str
    observation: Observation | None = None


class Call(Record):
    """One intent to write, and all that became of it, in this turn or another."""

    key: str
    tool: str
    what: str
    arguments: dict[str, Value]
    status: str
    moments: tuple[Moment, ...]


class Line(Record):
    says: str
    anchor: str | None = None  # of the stage or the call that shows it


class TurnAnswer(Record):
    question: str
    happened: bool
    lines: tuple[Line, ...]


class Said(Record):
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
    messages: tuple[Said, ...]
    first_block: str | None  # the anchor of the first stage that blocked
    trace: tuple[Entry, ...]
    calls: tuple[Call, ...]
    prompts: dict[str, str]
