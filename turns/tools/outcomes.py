"""What an answer proves. Whatever is not definite is UNKNOWN."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from turns.contracts.vocabulary import AttemptStatus
from turns.playbook.expressions import ExpressionError, compile_expression
from turns.playbook.http import TURNED_AWAY, Exchange, Http, OutcomeLookup
from turns.tools.answers import UnreadableError, parse
from turns.tools.connections import Connection
from turns.tools.transport import Reply

Kind = Literal["read", "write", "resend", "lookup"]
Variables = Mapping[str, object]

_ERROR_FIELDS = ("error", "message", "detail", "title")


@dataclass(frozen=True)
class Outcome:
    status: AttemptStatus
    result: object = None
    error: str | None = None


def unknown(error: str) -> Outcome:
    return Outcome(AttemptStatus.UNKNOWN, error=error)


def refused(error: str) -> Outcome:
    return Outcome(AttemptStatus.FAILURE, error=error)


def turned_away(kind: Kind, error: str) -> Outcome:
    """This request did nothing. That settles a first send, and says nothing of an earlier one or a record."""
    return refused(error) if kind == "write" else unknown(error)


_NOT_FOUND = unknown("the lookup found nothing; the write may still arrive")


def judge(kind: Kind, http: Http, reply: Reply, known: Variables, connection: Connection) -> Outcome:
    status = reply.status
    if status in TURNED_AWAY:
        secret = connection.setting(connection.credential_suffix())
        cause = "too many requests" if status == 429 else f"access was refused; check {secret}"
        return turned_away(kind, f"HTTP {status}: {cause}")
    if 300 <= status < 400:
        return unknown(f"HTTP {status}: redirects are not followed; check {connection.setting('URL')}")
    if kind == "lookup" and status == 404:
        return _NOT_FOUND
    try:
        variables = {**known, "status": status, "answer": parse(reply.content)}
    except UnreadableError as problem:
        # An error page is more likely a gateway's than the API's own word.
        error = f"HTTP {status}: {problem}" + (f"; check {connection.setting('URL')}" if status < 500 else "")
        return turned_away(kind, error) if status in http.failure.status else unknown(error)
    try:
        if kind == "lookup" and http.lookup:
            return _judge_search(http.lookup, http, status, variables)
        return _judge_answer(kind, http, status, variables)
    except ExpressionError as problem:
        return unknown(f"HTTP {status}: {problem}")


def _judge_answer(kind: Kind, http: Http, status: int, variables: Variables) -> Outcome:
    empty = variables["answer"] is None
    if status in http.failure.status:
        error = _error_text(http, variables) or f"HTTP {status}"
        # Only the first answer, given again, can show that the first send was refused.
        # A 409 to a repeated key means that the first send is still running.
        doubtful = kind in ("resend", "lookup") and (empty or status == 409)
        return unknown(error) if doubtful else refused(error)
    if not 200 <= status < 300:
        return unknown(_with_text(f"HTTP {status}", http, variables))
    if empty and status != 204 and (kind == "read" or not http.path):
        return unknown(f"HTTP {status}: the answer is empty")
    return _judge_conditions(kind, http, http.keep, status, variables)


def _judge_search(lookup: OutcomeLookup, http: Http, status: int, variables: Variables) -> Outcome:
    if status not in lookup.success.status:
        return unknown(_with_text(f"HTTP {status}", lookup, variables))
    found = _evaluate("find", lookup.find, variables) if lookup.find else variables["answer"]
    if lookup.find and isinstance(found, list):
        if len(found) > 1:
            return unknown(f"the lookup found {len(found)} records where it should find one")
        found = found[0] if found else None
    if not found:
        return _NOT_FOUND
    return _judge_conditions(
        "lookup", lookup, lookup.keep or http.keep, status, {**variables, "answer": found}
    )


def _judge_conditions(
    kind: Kind, exchange: Exchange, keep: Mapping[str, str] | None, status: int, variables: Variables
) -> Outcome:
    success, failure = exchange.success, exchange.failure
    if failure.when and _holds("failure.when", failure.when, variables):
        if success.when and _optional(success.when, variables) is True:
            return unknown(f"HTTP {status}: both success.when and failure.when hold")
        return refused(_error_text(exchange, variables) or "failure.when holds")
    if status not in success.status:
        return unknown(f"HTTP {status} is not listed under success.status")
    if success.when and not _holds("success.when", success.when, variables):
        return unknown(_with_text(f"HTTP {status}: success.when does not hold", exchange, variables))
    if keep is None:
        return Outcome(AttemptStatus.SUCCESS, variables["answer"])
    # A write that happened stays a success when a field is missing. A read is only its fields.
    kept = {
        name: _evaluate(f"keep.{name}", source, variables) if kind == "read" else _optional(source, variables)
        for name, source in keep.items()
    }
    return Outcome(AttemptStatus.SUCCESS, kept)


def _evaluate(field: str, source: str, variables: Variables) -> object:
    try:
        return compile_expression(source).evaluate(variables)
    except ExpressionError as error:
        raise ExpressionError(f"{field} cannot be evaluated: {error}") from None


def _holds(field: str, source: str, variables: Variables) -> bool:
    verdict = _evaluate(field, source, variables)
    if not isinstance(verdict, bool):
        raise ExpressionError(f"{field} is neither true nor false")
    return verdict


def _optional(source: str, variables: Variables) -> object:
    try:
        return compile_expression(source).evaluate(variables)
    except ExpressionError:
        return None


def _error_text(exchange: Exchange, variables: Variables) -> str | None:
    text = _optional(exchange.error, variables) if exchange.error else variables["answer"]
    while isinstance(text, dict):
        text = next((text[field] for field in _ERROR_FIELDS if text.get(field)), None)
    return None if text is None else str(text)


def _with_text(error: str, exchange: Exchange, variables: Variables) -> str:
    text = _error_text(exchange, variables)
    return f"{error}: {text}" if text else error
