import json
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict

from turns.core.contracts.base import digest

if TYPE_CHECKING:
    from openai.types.chat import ChatCompletionMessageParam

LANGUAGES = {"en": "English", "zh": "Simplified Chinese"}


class Shape(BaseModel):
    """The base of every answer's schema. OpenAI's strict mode wants closed objects with no optional field."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


Answer = TypeVar("Answer", bound=Shape)


@dataclass(frozen=True)
class Prompt(Generic[Answer]):
    """The part of a call that is the same on every turn, so that servers can cache it."""

    name: str
    instructions: str
    shape: type[Answer]
    examples: tuple[tuple[str, str], ...] = ()  # a question and its answer
    temperature: float = 0

    @cached_property
    def schema(self) -> dict[str, Any]:
        return self.shape.model_json_schema()

    @cached_property
    def messages(self) -> tuple["ChatCompletionMessageParam", ...]:
        messages: list[ChatCompletionMessageParam] = [{"role": "system", "content": self.instructions}]
        for question, answer in self.examples:
            messages.append({"role": "user", "content": question})
            messages.append({"role": "assistant", "content": answer})
        return tuple(messages)

    @cached_property
    def text(self) -> str:
        sections = [f"[{message['role']}]\n{message['content']}" for message in self.messages]
        return "\n\n".join([*sections, f"[schema]\n{as_json(self.schema)}"])

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.text)


def as_json(value: object) -> str:
    """Quote text so that it cannot pass for the lines around it. Chinese stays readable."""
    return json.dumps(value, ensure_ascii=False)
