"""Evaluate a tool's conditions, `keep`, `find` and `error` on an answer."""

import re
from collections.abc import Mapping

from turns.adapters.tools.body_signals import is_blank
from turns.adapters.tools.status_words import is_error_field
from turns.core.playbook.expressions import ExpressionError, compile_expression
from turns.core.playbook.http import Exchange
from turns.core.reasons.general import GeneralReason
from turns.core.reasons.stops import StopReason
from turns.core.reasons.tools import ToolReason

Variables = Mapping[str, object]

_ERROR_FIELDS = ("error", "message", "detail", "title", "msg", "errmsg", "failure_reason", "refusalReason")
_HAS = re.compile(r"\bhas\s*\([^()]*\.\s*(\w+)\s*\)")


def without_blanks(condition: str, variables: Variables) -> Variables:
    """In CEL, `has(answer.error)` is true of `"error": null`. In a condition, that counts as no error."""
    tested = set(_HAS.findall(condition))

    def pruned(value: object) -> object:
        if isinstance(value, list):
            return [pruned(entry) for entry in value]
        if not isinstance(value, dict):
            return value
        return {
            field: pruned(part)
            for field, part in value.items()
            if field not in tested or not (part is None or (is_error_field(field) and is_blank(part)))
        }

    return {**variables, "answer": pruned(variables["answer"])} if tested else variables


def evaluate(field: str, source: str, variables: Variables) -> object:
    try:
        return compile_expression(source).evaluate(variables)
    except ExpressionError as error:
        raise ExpressionError(ToolReason.BAD_EXPRESSION(field=field, why=error)) from None


def holds(field: str, source: str, variables: Variables) -> bool:
    verdict = evaluate(field, source, without_blanks(source, variables))
    if not isinstance(verdict, bool):
        raise ExpressionError(StopReason.CONDITION_NOT_BOOLEAN(name=field))
    return verdict


def evaluate_or_none(source: str, variables: Variables) -> object:
    try:
        return compile_expression(source).evaluate(variables)
    except ExpressionError:
        return None


def error_text(exchange: Exchange, variables: Variables) -> str | None:
    text = evaluate_or_none(exchange.error, variables) if exchange.error else variables["answer"]
    while isinstance(text, dict):
        text = next((text[field] for field in _ERROR_FIELDS if text.get(field)), None)
    return None if text is None else str(text)


def with_error_text(error: str, exchange: Exchange, variables: Variables) -> str:
    text = error_text(exchange, variables)
    return GeneralReason.ABOUT(subject=error, why=text) if text else error
