"""A reason as a field of a record: English when it is shown, a code and parameters when it is stored."""

from typing import Annotated, Final

from pydantic import JsonValue, PlainSerializer, PlainValidator, SerializationInfo, WithJsonSchema

from turns.core.reasons.agents import AgentReason
from turns.core.reasons.approvals import ApprovalReason
from turns.core.reasons.articles import ArticleReason
from turns.core.reasons.audit import AuditReason
from turns.core.reasons.deliveries import DeliveryReason
from turns.core.reasons.expressions import ExpressionReason
from turns.core.reasons.general import GeneralReason
from turns.core.reasons.grounding import GroundingReason
from turns.core.reasons.inputs import InputReason
from turns.core.reasons.lint import LintFix, LintReason
from turns.core.reasons.lint_tasks import TaskFix, TaskReason
from turns.core.reasons.models import ModelReason
from turns.core.reasons.playbook_format import FormatFix, FormatReason
from turns.core.reasons.reason import Catalogue, Reason
from turns.core.reasons.stops import StopReason
from turns.core.reasons.tool_description import HttpReason
from turns.core.reasons.tools import ToolReason
from turns.core.reasons.validation import UncheckedReason, VetoReason
from turns.core.reasons.values import ValueReason

CATALOGUES: Final[tuple[type[Catalogue], ...]] = (
    AgentReason,
    ApprovalReason,
    ArticleReason,
    AuditReason,
    DeliveryReason,
    ExpressionReason,
    FormatFix,
    FormatReason,
    GeneralReason,
    GroundingReason,
    HttpReason,
    InputReason,
    LintFix,
    LintReason,
    ModelReason,
    StopReason,
    TaskFix,
    TaskReason,
    ToolReason,
    UncheckedReason,
    ValueReason,
    VetoReason,
)
TEMPLATES: Final = {template.code: template for catalogue in CATALOGUES for template in catalogue}

# The serialization context for a record that will be read again: `record.model_dump(context=WITH_CODES)`.
WITH_CODES: Final = {"reasons": "codes"}


def reason_to_json(text: str) -> JsonValue:
    if not isinstance(text, Reason):
        return text
    return {"code": text.code, "params": {name: reason_to_json(value) for name, value in text.params.items()}}


def reason_from_json(data: object) -> str:
    match data:
        case str():
            return data
        case {"code": str(code), "params": dict(params)} if code in TEMPLATES:
            try:
                return Reason(
                    TEMPLATES[code], {name: reason_from_json(each) for name, each in params.items()}
                )
            except KeyError as missing:
                raise ValueError(f"the reason {code} lacks the parameter {missing}") from None
        case {"code": str(code)} if code not in TEMPLATES:
            raise ValueError(f"no reason has the code {code}")
    raise ValueError("a reason is a text, or a code with parameters")


def _serialize(text: str, info: SerializationInfo) -> object:
    return reason_to_json(text) if info.context == WITH_CODES else str.__str__(text)


# A `Reason`, or text that is not Warrant's own: a tool's error, a playbook's words, a traceback.
ReasonText = Annotated[
    str, PlainValidator(reason_from_json), PlainSerializer(_serialize), WithJsonSchema({"type": "string"})
]
