import logging
import time
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from turns.adapters.tools.connections import DEFAULT_TIMEOUT, Connection, OAuthClient
from turns.adapters.tools.errors import NoAnswerError, NotSentError, UnaddressableError, UnavailableError
from turns.adapters.tools.oauth import TokenCache
from turns.adapters.tools.outcomes import CallOutcome, Kind, judge, not_processed, refused, unknown
from turns.adapters.tools.pagination import read_all
from turns.adapters.tools.requests import (
    RelativeRequest,
    draft_call,
    draft_lookup,
    draft_poll,
    same_connection,
    typed,
)
from turns.adapters.tools.response_body import HIDDEN, clean, redaction_pattern, storable
from turns.adapters.tools.transport import Deadline, Reply, Transport
from turns.adapters.tools.write_context import WriteContext
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Observation
from turns.core.contracts.statuses import AttemptStatus
from turns.core.playbook.http import KEY
from turns.core.playbook.tools import Tool
from turns.core.reasons.tools import ToolReason

MAX_ERROR_LENGTH = 500

logger = logging.getLogger(__name__)


class HttpTools:
    """Safe to share between threads. No call raises: what went wrong is in its observation."""

    def __init__(self, environment: Mapping[str, str], transport: Transport | None = None) -> None:
        self._environment = environment
        self._transport = transport or Transport()
        self._tokens: dict[str, TokenCache] = {}

    def call(self, name: str, tool: Tool, arguments: dict[str, Value], key: str | None = None) -> Observation:
        """Run a read, or send a write for the first time."""
        return self._observe(tool.effect, name, tool, arguments, key)

    def resend(self, name: str, tool: Tool, arguments: dict[str, Value], key: str) -> Observation:
        """Send again a write that may have arrived. Only a tool that deduplicates is sent anything."""
        return self._observe("resend", name, tool, arguments, key)

    def look_up(self, name: str, tool: Tool, arguments: dict[str, Value], key: str) -> Observation:
        return self._observe("lookup", name, tool, arguments, key)

    def poll(
        self, name: str, tool: Tool, arguments: dict[str, Value], key: str, location: str
    ) -> Observation:
        """Ask how unfinished work stands, at the `location` of an earlier observation."""
        return self._observe("poll", name, tool, arguments, key, location)

    def timeout(self, tool: Tool) -> float:
        """The most seconds that one call can take."""
        try:
            return self._connection(tool).timeout()
        except NotSentError:
            return DEFAULT_TIMEOUT

    def preview(self, name: str, tool: Tool, arguments: dict[str, Value], key: str) -> str:
        """A write and its lookup as they would be sent, credentials hidden. Raises NotSentError."""
        connection = self._connection(tool)
        credentials = connection.credentials()
        hidden = dict.fromkeys(
            ["Authorization"] if isinstance(credentials, OAuthClient) else credentials, HIDDEN
        )
        drafts = {"The write, not sent:": draft_call(name, tool, arguments, key)}
        if tool.can_be_looked_up:
            drafts["Its lookup, not sent:"] = draft_lookup(tool, arguments, key)
        blocks = []
        for title, draft in drafts.items():
            request = draft.addressed(connection.url(), hidden)
            headers = [f"{header.decode()}: {value.decode()}" for header, value in request.headers.raw]
            blocks += [title, "\n".join([f"{request.method} {request.url}", *headers]), draft.body.decode()]
        return "\n\n".join(filter(None, blocks))

    def close(self) -> None:
        self._transport.close()

    def _connection(self, tool: Tool) -> Connection:
        return Connection(tool.connection, self._environment)

    def _observe(
        self,
        kind: Kind,
        name: str,
        tool: Tool,
        arguments: dict[str, Value],
        key: str | None,
        location: str | None = None,
    ) -> Observation:
        started = time.monotonic()
        draft = reply = None
        try:
            draft = (
                draft_poll(tool, arguments, location)
                if location
                else self._draft(kind, name, tool, arguments, key)
            )
            connection = self._connection(tool)
            deadline = Deadline(started + connection.timeout(), connection.setting("TIMEOUT"))
            reply, secrets = self._send(kind, draft, connection, deadline)
            paged = {"read": tool.http, "lookup": tool.http.lookup}.get(kind)
            if paged and paged.pages == "all" and 200 <= reply.status < 300:
                reply = read_all(
                    reply,
                    draft,
                    paged,
                    connection.url(),
                    lambda page: self._send(kind, page, connection, deadline)[0],
                )
            write = WriteContext(name, tool, arguments)
            outcome = judge(kind, tool.http, reply, _variables(tool, arguments, key), write, connection)
            if outcome.status is AttemptStatus.UNKNOWN:
                outcome = replace(outcome, retry_after=reply.retry_after)
                if kind in ("write", "resend"):
                    location = _location(reply, draft, connection)
            outcome = _redacted(outcome, connection, secrets)
        except UnavailableError as error:
            outcome = not_processed(kind, ToolReason.NOT_SENT(why=error), error.retry_after)
        except NotSentError as error:
            no_such_record = kind == "read" and isinstance(error, UnaddressableError)
            outcome = (
                refused(ToolReason.NOT_SENT(why=error))
                if no_such_record
                else not_processed(kind, ToolReason.NOT_SENT(why=error))
            )
        except NoAnswerError as error:
            outcome = unknown(str(error))
        except Exception as error:
            # Only the type: the message could hold a host, a credential or a customer's words.
            logger.error("Calling %s raised %s", name, type(error).__name__)
            outcome = unknown(ToolReason.CALL_RAISED(error=type(error).__name__))
        return Observation(
            tool=name,
            arguments=arguments,
            status=outcome.status,
            result=outcome.result,
            error=outcome.error,
            key=key,
            via="resend" if kind == "resend" else "lookup" if kind in ("lookup", "poll") else "call",
            request=f"{draft.method} {draft.path}" if draft else None,
            http_status=reply.status if reply else None,
            milliseconds=round((time.monotonic() - started) * 1000),
            retry_after=outcome.retry_after,
            location=location,
        )

    def _draft(
        self, kind: Kind, name: str, tool: Tool, arguments: dict[str, Value], key: str | None
    ) -> RelativeRequest:
        if kind == "resend" and not tool.deduplicates:
            raise NotSentError(ToolReason.NO_DEDUPLICATION())
        if kind != "lookup":
            return draft_call(name, tool, arguments, key)
        if not key or not tool.can_be_looked_up:
            raise NotSentError(ToolReason.NO_LOOKUP())
        return draft_lookup(tool, arguments, key)

    def _send(
        self, kind: Kind, draft: RelativeRequest, connection: Connection, deadline: Deadline
    ) -> tuple[Reply, set[str]]:
        """The reply, and the credentials that went out for it."""
        base, credentials = connection.url(), connection.credentials()
        repeatable = kind in ("read", "lookup", "poll")

        def send(headers: dict[str, str]) -> Reply:
            request = draft.addressed(base, headers)
            return self._transport.send(
                request, deadline, repeatable=repeatable, setting=connection.setting("URL")
            )

        if not isinstance(credentials, OAuthClient):
            return send(credentials), {value.split()[-1] for value in credentials.values()}
        cache = self._tokens.setdefault(connection.name, TokenCache(self._transport))
        for _ in range(2 if repeatable else 1):
            token = cache.token(connection, credentials, deadline)
            reply = send({"Authorization": f"Bearer {token}"})
            if reply.status != 401:
                break
            cache.forget(token)
        return reply, {token}


def _location(reply: Reply, draft: RelativeRequest, connection: Connection) -> str | None:
    link = reply.headers.get("operation-location") or reply.headers.get("location")
    target = link and 200 <= reply.status < 300 and same_connection(link, draft, connection.url())
    # It is stored, so it must hold no credential.
    return target if target and not any(secret in target for secret in connection.secrets()) else None


def _variables(tool: Tool, arguments: dict[str, Value], key: str | None) -> dict[str, object]:
    """What expressions can read besides the answer. CEL compares numbers as doubles."""
    values = typed(tool, arguments)
    numbers = {name: float(value) for name, value in values.items() if isinstance(value, Decimal)}
    return {"arguments": dict.fromkeys(tool.arguments) | values | numbers, KEY: key}


def _redacted(outcome: CallOutcome, connection: Connection, secrets: set[str]) -> CallOutcome:
    url = connection.url()
    hidden = redaction_pattern(secrets | connection.secrets(), url.host, url.port)
    error = outcome.error and clean(outcome.error, hidden)[:MAX_ERROR_LENGTH]
    # A reason keeps its code only if its text needed no change, because its parameters are stored too.
    error = outcome.error if error == outcome.error else error
    return replace(outcome, result=storable(outcome.result, hidden), error=error)
