"""What the benchmark needs from a data set. Each example has a module here with `load(folder)`."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from bench.data_files import Json
from console.demo.backends.backend import Backend

Write = tuple[str, Json]  # a tool and its arguments


@dataclass(frozen=True)
class Target:
    right: float  # the share of stories
    messages: int | None  # the median of a story's messages


@dataclass(frozen=True)
class Story:
    id: str
    customer: str
    text: str  # all that the player is told
    writes: tuple[Write, ...]  # those that end it right
    transfers: bool = False  # it should end with a person
    to_tell: tuple[str, ...] = ()  # values that the customer should be told


class DataSet(Protocol):
    @property
    def connection(self) -> str:
        """The playbook's name for the back end."""

    @property
    def now(self) -> datetime | None:
        """The time at which the stories take place, if it matters."""

    @property
    def target(self) -> Target: ...

    @property
    def backend(self) -> Backend: ...

    @property
    def stories(self) -> list[Story]: ...

    def records(self, customer: str) -> Json:
        """A copy of all that the customer's writes can change, in a form that equal endings share."""

    def restore(self, customer: str, records: Json) -> None: ...

    def comparable(self, arguments: Json) -> object:
        """A write's arguments without what makes no difference, such as the order of a list."""

    def forbidden(self, customer: str, writes: list[Write]) -> list[Write] | None:
        """Those that break the policy. With None, every unwanted write counts against the target."""
