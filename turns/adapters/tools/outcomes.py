"""What an answer proves. Whatever is not definite is UNKNOWN."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from turns.adapters.tools.answer_expressions import (
    Variables,
    error_text,
    evaluate,
    evaluate_or_none,
    holds,
    with_error_text,
    without_blanks,
)
from turns.adapters.tools.body_signals import (
    Signal,
    is_error_only,
    lacks_known_cause,
    may_have_applied,
    mentions,
    signals_of,
)
from turns.adapters.tools.connections import Connection
from turns.adapters.tools.read_errors import is_failed_read
from turns.adapters.tools.response_body import UnreadableError, parse
from turns.adapters.tools.sensitive_fields import without_sensitive
from turns.adapters.tools.status_words import is_error_field
from turns.adapters.tools.transport import Reply
from turns.adapters.tools.unexplained import has_new_record, unexplained_signals
from turns.adapters.tools.write_context import WriteContext
from turns.core.contracts.statuses import AttemptStatus
from turns.core.playbook.expressions import ExpressionError
from turns.core.playbook.http import KEY, TURNED_AWAY, Exchange, Http, OutcomeLookup, Success
from turns.core.reasons.general import GeneralReason
from turns.core.reasons.tools import ToolReason

# A poll asks the `Location` that an unfinished write gave.
Kind = Literal["read", "write", "resend", "lookup", "poll"]


# Some gateways report their own time-out as a 4xx.
_TIMED_OUT = re.compile(
    r"(?i)\b(gateway|upstream|request|read|socket)\W+time(d.?|.?)out|(网关|请求|系统)超时"
)


@dataclass(frozen=True)
class CallOutcome:
    status: AttemptStatus
    result: object = None
    error: str | None = None
    retry_after: float | None = None


def unknown(error: str) -> CallOutcome:
    return CallOutcome(AttemptStatus.UNKNOWN, error=error)


def refused(error: str) -> CallOutcome:
    return CallOutcome(AttemptStatus.FAILURE, error=error)


def not_processed(kind: Kind, error: str, retry_after: float | None = None) -> CallOutcome:
    """This request did nothing. That settles a first send, and says nothing of an earlier one or a record."""
    return replace(refused(error) if kind == "write" else unknown(error), retry_after=retry_after)


_NOT_FOUND = unknown(ToolReason.LOOKUP_EMPTY())


def judge(
    kind: Kind, http: Http, reply: Reply, known: Variables, write: WriteContext, connection: Connection
) -> CallOutcome:
    status = reply.status
    if status in TURNED_AWAY:
        secret = connection.setting(connection.credential_suffix())
        cause = ToolReason.RATE_LIMITED() if status == 429 else ToolReason.ACCESS_REFUSED(setting=secret)
        return not_processed(
            kind,
            GeneralReason.ABOUT(subject=f"HTTP {status}", why=cause),
            None if status == 403 else reply.retry_after or 0,
        )
    if 300 <= status < 400:
        return unknown(ToolReason.REDIRECT(status=status, setting=connection.setting("URL")))
    try:
        variables = {**known, "status": status, "headers": reply.headers, "answer": parse(reply.content)}
    except UnreadableError as problem:
        if kind == "lookup" and status == 404:
            return _NOT_FOUND
        # An error page is more likely from a gateway, which may have passed the request on.
        why = (
            ToolReason.CHECK_SETTING(why=problem, setting=connection.setting("URL"))
            if status < 500
            else problem
        )
        return unknown(GeneralReason.ABOUT(subject=f"HTTP {status}", why=why))
    answer = _Answer(kind, http, status, variables, write)
    try:
        if kind == "poll":
            return answer.judge_poll()
        if kind == "lookup" and status == 404 and not answer.is_replayed():
            return _NOT_FOUND
        return answer.judge_search(http.lookup) if kind == "lookup" and http.lookup else answer.judge()
    except ExpressionError as problem:
        return unknown(GeneralReason.ABOUT(subject=f"HTTP {status}", why=problem))


@dataclass(frozen=True)
class _Answer:
    kind: Kind
    http: Http
    status: int
    variables: Variables
    write: WriteContext

    @property
    def body(self) -> object:
        return self.variables["answer"]

    def is_replayed(self) -> bool:
        condition = self.http.replay_condition
        try:
            return condition is not None and holds("replayed", condition, self.variables)
        except ExpressionError:
            return False

    def judge(self) -> CallOutcome:
        http, status = self.http, self.status
        if status in http.failure.status:
            error = error_text(http, self.variables) or f"HTTP {status}"
            outcome = (
                unknown(error) if _TIMED_OUT.search(error) and not self.is_replayed() else refused(error)
            )
        elif not 200 <= status < 300:
            outcome = unknown(with_error_text(f"HTTP {status}", http, self.variables))
        elif self._lacks_expected_body():
            outcome = unknown(ToolReason.EMPTY_ANSWER(status=status))
        else:
            outcome = self._judge_body(http)
        return self._if_proven(outcome, self.kind in ("read", "write"))

    def judge_search(self, lookup: OutcomeLookup) -> CallOutcome:
        if self.status in self.http.failure.status and self.is_replayed():
            return self.judge()
        if self.status not in lookup.success.status:
            return unknown(with_error_text(f"HTTP {self.status}", lookup, self.variables))
        found = evaluate("find", lookup.find, self.variables) if lookup.find else self.body
        if lookup.find and isinstance(found, list):
            if len(found) > 1:
                return unknown(ToolReason.LOOKUP_AMBIGUOUS(count=len(found)))
            found = found[0] if found else None
        if not found:
            return _NOT_FOUND
        record = replace(self, variables={**self.variables, "answer": found})
        return record._if_proven(record._judge_body(lookup), record._is_record())

    def judge_poll(self) -> CallOutcome:
        """A status page answers 200 whatever the work has come to, so only its body can settle anything."""
        if self.status not in (200, 201):
            return unknown(with_error_text(f"HTTP {self.status}", self.http, self.variables))
        http = self.http
        try:
            outcome = self._judge_body(http.model_copy(update={"success": Success(when=http.success.when)}))
        except ExpressionError:
            # The write's conditions are for its own answer, which a status page need not resemble.
            http = Http(keep=http.keep)
            outcome = self._judge_body(http)
        signals = [signal for signal in signals_of(self.body, self.write) if not signal.of_resource]
        meanings = {signal.meaning for signal in signals}
        if outcome.status is AttemptStatus.SUCCESS and not (http.success.when or "done" in meanings):
            return unknown(ToolReason.END_NOT_SHOWN(status=self.status))
        return self._if_proven(outcome, "failed" in meanings or bool(http.failure.when and self._is_record()))

    def _lacks_expected_body(self) -> bool:
        if self.body is None and self.status != 204 and (self.kind == "read" or not self.http.path):
            return True
        # Some APIs answer every write with nothing, but then its tool names no field of the answer.
        is_empty = self.kind != "read" and self.status == 200 and self.body in (None, {})
        return is_empty and self.write.expects_fields and not self.http.success.when

    def _is_record(self) -> bool:
        """As opposed to an error that only says that this request found or did nothing."""
        meanings = {signal.meaning for signal in signals_of(self.body, self.write)}
        is_error = "rejected" in meanings or is_error_only(self.body)
        has_key = (
            isinstance(self.body, dict)
            and not is_error_only(self.body)
            and mentions(self.body, self.variables[KEY])
        )
        return not is_error or "failed" in meanings or has_key

    def _if_proven(self, outcome: CallOutcome, is_about_first_send: bool) -> CallOutcome:
        """An error to a later request may mean "still running", "done already" or "no such route"."""
        if outcome.status is not AttemptStatus.FAILURE or is_about_first_send:
            return outcome
        if self.is_replayed():
            return outcome
        return unknown(ToolReason.ERROR_OF_RESEND(error=outcome.error))

    def _judge_body(self, exchange: Exchange) -> CallOutcome:
        success, failure, status, variables = exchange.success, exchange.failure, self.status, self.variables
        signals = [] if self.kind == "read" else signals_of(self.body, self.write)
        if failure.when and holds("failure.when", failure.when, variables):
            if (
                success.when
                and evaluate_or_none(success.when, without_blanks(success.when, variables)) is True
            ):
                return unknown(ToolReason.BOTH_CONDITIONS_HOLD(status=status))
            unfinished = [s for s in signals if s.meaning == "unfinished" and not s.is_named_by(failure.when)]
            if unfinished:
                return self._against(unfinished[0])
            return refused(error_text(exchange, variables) or ToolReason.FAILURE_MET())
        if status not in success.status:
            return unknown(ToolReason.STATUS_NOT_LISTED(status=status))
        if success.when and not holds("success.when", success.when, variables):
            return unknown(with_error_text(ToolReason.SUCCESS_NOT_MET(status=status), exchange, variables))
        if self.kind == "read" and not success.when and is_failed_read(self.body):
            return unknown(with_error_text(f"HTTP {status}", exchange, variables))
        return self._judge_signals(exchange, signals) or self._success(exchange.keep or self.http.keep)

    def _judge_signals(self, exchange: Exchange, signals: list[Signal]) -> CallOutcome | None:
        condition = exchange.success.when
        harmless = ("acknowledged", "done", *(("unrecognised",) if condition else ()))
        against = [s for s in signals if s.meaning not in harmless and not s.is_named_by(condition)]
        if not (against or condition or self.kind == "read"):
            against = unexplained_signals(self.body, signals, self.write, self.status)
        if not against:
            return None
        meanings = {signal.meaning for signal in signals}
        refusals = [signal for signal in against if signal.meaning in ("rejected", "failed")]
        definite = (
            refusals
            and not (condition or exchange.failure.when)
            and meanings.isdisjoint(("acknowledged", "done", "unfinished"))
            # An error beside a new record may be about a detail, such as an e-mail that was not sent.
            and (is_error_only(self.body) or any(not is_error_field(signal.field) for signal in refusals))
            and not may_have_applied(self.body)
            and (
                "failed" in meanings
                or not (lacks_known_cause(self.body) or has_new_record(self.body, self.write))
            )
        )
        if definite:
            return refused(error_text(exchange, self.variables) or str(refusals[0]))
        return self._against(min(against, key=lambda signal: signal.meaning != "unfinished"), exchange)

    def _against(self, signal: Signal, exchange: Exchange | None = None) -> CallOutcome:
        if signal.meaning == "unfinished":
            return unknown(ToolReason.UNFINISHED(status=self.status, detail=signal))
        # An error's text is taken as the playbook says, so that no more of the answer is stored.
        said = (
            exchange
            and is_error_field(signal.field)
            and (error_text(exchange, self.variables) or signal.field)
        )
        return unknown(ToolReason.SUCCESS_NOT_SHOWN(status=self.status, detail=said or signal))

    def _success(self, keep: Mapping[str, str] | None) -> CallOutcome:
        if keep is None:
            return CallOutcome(AttemptStatus.SUCCESS, without_sensitive(self.body, self.write.arguments))
        # A write that happened stays a success when a field is missing. A read is only its fields.
        kept = {
            name: evaluate(f"keep.{name}", source, self.variables)
            if self.kind == "read"
            else evaluate_or_none(source, self.variables)
            for name, source in keep.items()
        }
        return CallOutcome(AttemptStatus.SUCCESS, without_sensitive(kept, {*keep, *self.write.arguments}))
