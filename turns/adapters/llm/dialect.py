"""Build a Chat Completions request in the form that the server accepts."""

from dataclasses import dataclass, replace
from typing import Any, Self

from turns.adapters.llm.prompt import Prompt
from turns.adapters.llm.response import Response

OUTPUT_TOKENS = 1500
# A reasoning model's hidden thoughts count against its limit.
REASONING_TOKENS = 8000


@dataclass(frozen=True)
class Dialect:
    """What a server accepts, learnt from what it refuses."""

    takes_schema: bool = True
    is_reasoning_model: bool = False  # such models refuse `temperature` and `max_tokens`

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
                if self.is_reasoning_model
                else {"max_tokens": OUTPUT_TOKENS, "temperature": prompt.temperature}
            ),
        }

    def fallback_for(self, refusal: Response) -> Self | None:
        """What to try once a request was refused as malformed, or None when nothing is left to give up."""
        complaint = refusal.body.lower()
        unsupported = "unsupported" in complaint or "not supported" in complaint
        if (
            not self.is_reasoning_model
            and unsupported
            and ("max_tokens" in complaint or "temperature" in complaint)
        ):
            return replace(self, is_reasoning_model=True)
        return replace(self, takes_schema=False) if self.takes_schema else None
