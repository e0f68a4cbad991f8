"""The response to one HTTP request, and the errors when there is none."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from openai.types.chat import ChatCompletion


@dataclass(frozen=True)
class Response:
    status: int
    body: str
    retry_after: str = ""
    completion: "ChatCompletion | None" = None  # when the body is one, with a message in its first choice


class NoResponseError(Exception):
    """The server could not be reached, or its response did not arrive whole."""


class DeadlineError(NoResponseError):
    pass
