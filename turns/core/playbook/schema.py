"""The playbook format as JSON Schema, for editors."""

from datetime import timedelta
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from turns.core.playbook.model import Playbook


class _InputSchemaGenerator(GenerateJsonSchema):
    """Describes what an author may type, which is more than what the loaded playbook holds."""

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        inner = super().function_before_schema(schema)
        return {"anyOf": [inner["items"], inner]} if inner.get("type") == "array" else inner

    def timedelta_schema(self, schema: core_schema.TimedeltaSchema) -> JsonSchemaValue:
        return {"type": "string", "pattern": "^[0-9]{1,6} ?[smhd]$"}

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        text = super().str_schema(schema)
        # An editor takes an unquoted 12 or true for a number or a flag; Warrant reads it as text.
        return text if "pattern" in text else {**text, "type": ["string", "number", "boolean"]}

    def dict_schema(self, schema: core_schema.DictSchema) -> JsonSchemaValue:
        mapping = super().dict_schema(schema)
        return {**mapping, "additionalProperties": False} if "patternProperties" in mapping else mapping

    def encode_default(self, dft: Any) -> Any:
        if not isinstance(dft, timedelta):
            return super().encode_default(dft)
        hours, rest = divmod(dft, timedelta(hours=1))
        return f"{int(dft.total_seconds())}s" if rest else f"{hours}h"

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def playbook_schema() -> dict[str, Any]:
    return {
        "$schema": _InputSchemaGenerator.schema_dialect,
        **Playbook.model_json_schema(schema_generator=_InputSchemaGenerator),
        "title": "Warrant playbook",
        "description": "Slots, tools, tasks and wording. `warrant playbook check` also checks their meaning.",
    }
