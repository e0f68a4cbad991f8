"""Build a Chat Completions request in the form that the server accepts."""

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, Self

from turns.adapters.llm.prompt import Prompt
from turns.adapters.llm.settings import Settings

if TYPE_CHECKING:
    from openai.types.chat import ChatCompletionMessageParam
    from openai.types.chat.completion_create_params import CompletionCreateParamsBase

_ABOUT_THE_FORMAT = re.compile(r"response[ _]format|schema|json_object|grammar")
_UNSUPPORTED = re.compile("unsupported|not supported")


@dataclass(frozen=True)
class Dialect:
    """What a server accepts, learnt from the parameters that its refusals name."""

    response_format: Literal["json_schema", "json_object"] | None = "json_schema"
    token_limit: Literal["max_tokens", "max_completion_tokens"] | None = "max_tokens"
    takes_temperature: bool = True

    def request(self, settings: Settings, prompt: Prompt[Any], question: str) -> "CompletionCreateParamsBase":
        messages: list[ChatCompletionMessageParam] = [*prompt.messages, {"role": "user", "content": question}]
        request: CompletionCreateParamsBase = {"model": settings.model, "messages": messages}
        if self.response_format == "json_schema":
            request["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": prompt.name, "strict": True, "schema": prompt.schema},
            }
        elif self.response_format == "json_object":
            request["response_format"] = {"type": "json_object"}
        if self.token_limit:
            request[self.token_limit] = settings.tokens
        if self.takes_temperature:
            request["temperature"] = prompt.temperature
        return request

    def after_refusal(self, body: str) -> Self | None:
        """The dialect without the parameter that a refusal names, or None if it names none."""
        body = body.lower()
        if self.takes_temperature and "temperature" in body:
            return replace(self, takes_temperature=False)
        if self.token_limit == "max_tokens" and "max_tokens" in body and _UNSUPPORTED.search(body):
            # Only OpenAI's reasoning models say this, and they refuse a temperature as well.
            return replace(self, token_limit="max_completion_tokens", takes_temperature=False)
        if self.token_limit and (self.token_limit in body or "in the completion" in body):
            return replace(self, token_limit=None)  # more than the model allows, so its own limit applies
        if self.response_format and _ABOUT_THE_FORMAT.search(body):
            return replace(self, response_format="json_object" if self.has_schema else None)
        return None

    @property
    def has_schema(self) -> bool:
        return self.response_format == "json_schema"

    def without_schema(self) -> Self | None:
        """A guess, for a refusal that names nothing."""
        return replace(self, response_format="json_object") if self.has_schema else None
