"""Build a Chat Completions request in the form that the server accepts."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from turns.adapters.llm.prompt import Prompt
from turns.adapters.llm.response import Response

if TYPE_CHECKING:
    from openai.types.chat import ChatCompletionMessageParam
    from openai.types.chat.completion_create_params import CompletionCreateParamsBase, ResponseFormat

OUTPUT_TOKENS = 1500
# A reasoning model's reasoning tokens count against its limit.
REASONING_TOKENS = 8000


@dataclass(frozen=True)
class Dialect:
    """What a server accepts, learnt from what it refuses."""

    takes_schema: bool = True
    is_reasoning_model: bool = False  # such models refuse `temperature` and `max_tokens`

    def request(self, model: str, prompt: Prompt[Any], question: str) -> "CompletionCreateParamsBase":
        messages: list[ChatCompletionMessageParam] = [*prompt.messages, {"role": "user", "content": question}]
        request: CompletionCreateParamsBase = {
            "model": model,
            "messages": messages,
            "response_format": self._response_format(prompt),
        }
        if self.is_reasoning_model:
            return {**request, "max_completion_tokens": REASONING_TOKENS}
        return {**request, "max_tokens": OUTPUT_TOKENS, "temperature": prompt.temperature}

    def _response_format(self, prompt: Prompt[Any]) -> "ResponseFormat":
        if not self.takes_schema:
            return {"type": "json_object"}
        return {
            "type": "json_schema",
            "json_schema": {"name": prompt.name, "strict": True, "schema": prompt.schema},
        }

    def fallback_for(self, refusal: Response) -> Self | None:
        """What to try once a request was refused as malformed, or None if there is no simpler form."""
        error_body = refusal.body.lower()
        unsupported = "unsupported" in error_body or "not supported" in error_body
        if (
            not self.is_reasoning_model
            and unsupported
            and ("max_tokens" in error_body or "temperature" in error_body)
        ):
            return replace(self, is_reasoning_model=True)
        return replace(self, takes_schema=False) if self.takes_schema else None
