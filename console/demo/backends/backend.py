"""Base class of the example back ends. Tools are methods, validated against their signatures."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from functools import cache
from typing import Annotated, Any

from pydantic import ConfigDict, StringConstraints, TypeAdapter, ValidationError

from console.demo.backends.wire import Record

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Tool = Callable[..., Any]  # gives a record, or for a search a list

_ERROR_TEXTS = {"missing_argument": "is missing", "unexpected_keyword_argument": "is not an argument"}
_MISTAKES_SHOWN = 5


class RefusalError(Exception):
    """A definite failure. A tool raises it before it has changed anything."""

    def __init__(self, cause: str, status: int = 422) -> None:
        super().__init__(cause)
        self.status = status


class DataError(ValueError):
    """A data folder or a journal cannot be used."""


class Backend:
    def __init__(self, *, reads: Iterable[Tool] = (), writes: Iterable[Tool] = ()) -> None:
        self._reads = {tool.__name__: tool for tool in reads}
        self._writes = {tool.__name__: tool for tool in writes}
        self._checked = cache(_checked)  # on first use, since most runs call few of the tools

    def is_write(self, tool: str) -> bool:
        return tool in self._writes

    def call(self, tool: str, arguments: Record) -> Any:
        """Run a tool, or raise RefusalError. Returns a copy, so later writes do not change the result."""
        tools = self._reads | self._writes
        if tool not in tools:
            raise RefusalError(f"There is no tool {tool!r}. The tools are: {', '.join(tools)}.", 404)
        try:
            return deepcopy(self._checked(tools[tool]).validate_python(arguments))
        except ValidationError as error:
            raise RefusalError(f"Bad arguments for {tool}: {describe(error)}.", 400) from None


def _checked(tool: Any) -> TypeAdapter[Any]:
    # Validating a dict against a function checks it against the signature, then makes the call.
    return TypeAdapter(tool, config=ConfigDict(strict=True))


def describe(error: ValidationError) -> str:
    return "; ".join(
        f"{'.'.join(map(str, mistake['loc'])) or 'the top level'}: "
        + _ERROR_TEXTS.get(mistake["type"], mistake["msg"].removeprefix("Value error, "))
        for mistake in error.errors()[:_MISTAKES_SHOWN]
    )


def find(records: dict[str, Record], kind: str, record_id: str) -> Record:
    if record_id not in records:
        raise RefusalError(f"There is no {kind} {record_id}.", 404)
    return records[record_id]
