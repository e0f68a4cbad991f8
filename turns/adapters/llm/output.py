"""Parse and validate a model's JSON output."""

import json
import re

from pydantic import ValidationError

from turns.adapters.llm.prompt import Answer
from turns.core.reasons.models import ModelReason
from turns.core.values.storable import storable_text

MAX_RAW_LENGTH = 8000

_THOUGHTS_END = re.compile(r"</(?:think|thinking|thought)>")
_THOUGHTS_START = re.compile(r"\s*<(?:think|thinking|thought)>")


class UnusableOutputError(Exception):
    """Its message repeats nothing of the output, which can hold a customer's details."""


def truncate_for_trace(raw: str) -> str:
    """Long output keeps both ends, because a reasoning model's answer comes last."""
    if len(raw) > MAX_RAW_LENGTH:
        half = MAX_RAW_LENGTH // 2
        raw = f"{raw[:half]}\n[{len(raw) - MAX_RAW_LENGTH:,} characters left out]\n{raw[-half:]}"
    return storable_text(raw)


def read_answer(content: str, shape: type[Answer]) -> Answer:
    """Take the one JSON object out of a fence or a preamble. Nothing is repaired or guessed."""
    if not content.strip():
        raise UnusableOutputError(ModelReason.EMPTY())
    if not content.lstrip().startswith("{"):
        content = _THOUGHTS_END.split(content)[-1]
    if _THOUGHTS_START.match(content):
        raise UnusableOutputError(ModelReason.ONLY_REASONING())
    try:
        found = json.loads(content[content.index("{") : content.rindex("}") + 1])
        return shape.model_validate(_storable_values(found), extra="ignore")
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise UnusableOutputError(ModelReason.SCHEMA_MISMATCH(place=place, error=first["type"])) from None
    except (ValueError, RecursionError):
        raise UnusableOutputError(ModelReason.NOT_JSON()) from None


def _storable_values(value: object) -> object:
    match value:
        case str():
            return storable_text(value)
        case list():
            return [_storable_values(item) for item in value]
        case dict():
            return {key: _storable_values(item) for key, item in value.items()}
    return value
