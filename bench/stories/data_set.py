"""What the benchmark needs from a data set. Each example has a module here with `load(folder)`."""

from dataclasses import dataclass
from typing import Any, Protocol

from console.demo.backends.backend import Backend

Json = dict[str, Any]


@dataclass(frozen=True)
class Story:
    id: str
    customer: str
    text: str  # all that the player is told
    writes: tuple[tuple[str, Json], ...]  # the tools and arguments that end it right
    transfers: bool = False  # it should end with a person


class DataSet(Protocol):
    @property
    def connection(self) -> str:
        """The playbook's name for the back end."""

    @property
    def backend(self) -> Backend: ...

    @property
    def stories(self) -> list[Story]: ...

    def records(self, customer: str) -> Json:
        """A copy of all that the customer's writes can change, in a form that equal endings share."""

    def restore(self, customer: str, records: Json) -> None: ...

    def comparable(self, arguments: Json) -> object:
        """A write's arguments without what makes no difference, such as the order of a list."""
