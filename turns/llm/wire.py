"""The bodies of Chat Completions, as far as Warrant reads and writes them."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, ValidationError, WrapValidator
from pydantic_core.core_schema import ValidatorFunctionWrapHandler

from turns.llm.prompt import Prompt

OUTPUT_TOKENS = 1500
# A reasoning model's hidden thoughts count against its limit.
REASONING_TOKENS = 8000


@dataclass(frozen=True)
class Response:
    status: int
    body: str
    retry_after: str = ""


class NoResponseError(Exception):
    """The server could not be reached, or its response did not arrive whole."""


class OutOfTimeError(NoResponseError):
    pass


@dataclass(frozen=True)
class Dialect:
    """What a server accepts, learnt from what it refuses."""

    takes_schema: bool = True
    reasons: bool = False  # such models refuse `temperature` and `max_tokens`

    def request(self, prompt: Prompt[Any], question: str) -> dict[str, Any]:
        schema = {"name": prompt.name, "strict": True, "schema": prompt.schema}
        return {
            "messages": [*prompt.messages, {"role": "user", "content": question}],
            "response_format": (
                {"type": "json_schema", "json_schema": schema}
                if self.takes_schema
                else {"type": "json_object"}
            ),
            **(
                {"max_completion_tokens": REASONING_TOKENS}
                if self.reasons
                else {"max_tokens": OUTPUT_TOKENS, "temperature": prompt.temperature}
            ),
        }

    def after(self, refusal: Response) -> Self | None:
        """What to try once a request was refused as malformed, or None when nothing is left to give up."""
        complaint = refusal.body.lower()
        unsupported = "unsupported" in complaint or "not supported" in complaint
        if not self.reasons and unsupported and ("max_tokens" in complaint or "temperature" in complaint):
            return replace(self, reasons=True)
        return replace(self, takes_schema=False) if self.takes_schema else None


def _or_none(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    try:
        return validate(value)
    except ValidationError:
        return None


Tokens = Annotated[int | None, Field(ge=0, lt=2**31)]


class Usage(BaseModel):
    prompt_tokens: Tokens = None
    completion_tokens: Tokens = None


class Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class Choice(BaseModel):
    message: Message
    finish_reason: str | None = None


class Completion(BaseModel):
    """The SDK builds its own types without validation, so a malformed 200 would fail later and obscurely."""

    choices: Annotated[list[Choice], Field(min_length=1)]
    # An odd count of tokens is no reason to lose a good answer.
    usage: Annotated[Usage | None, WrapValidator(_or_none)] = None
