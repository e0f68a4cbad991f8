"""OAuth2 client credentials: one token per connection, fetched when needed."""

import threading
from dataclasses import dataclass
from time import time
from urllib.parse import urlencode

import httpx2
from pydantic import BaseModel, Field

from turns.adapters.tools.connections import Connection, OAuthClient
from turns.adapters.tools.errors import NoAnswerError, NotSentError, UnavailableError
from turns.adapters.tools.transport import Deadline, Transport
from turns.core.reasons.tools import ToolReason

_MARGIN = 60  # seconds, so that a token does not expire on the way


class _Grant(BaseModel):
    access_token: str = Field(pattern=r"^[!-~]+$")
    expires_in: float | None = Field(default=None, allow_inf_nan=False)


class TokenCache:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._lock = threading.Lock()
        self._token = ""
        self._good_until = 0.0

    def token(self, connection: Connection, client: OAuthClient, deadline: Deadline) -> str:
        if not self._lock.acquire(timeout=deadline.left()):
            raise UnavailableError(ToolReason.TOKEN_TIMEOUT(limit=deadline.setting))
        try:
            now = time()  # the wall clock, which runs on while a machine sleeps
            if now >= self._good_until:
                grant = self._fetch(connection, client, deadline)
                life = 5 * _MARGIN if grant.expires_in is None else grant.expires_in
                self._token, self._good_until = grant.access_token, now + life - min(_MARGIN, life / 2)
            return self._token
        finally:
            self._lock.release()

    def forget(self, token: str) -> None:
        if token == self._token:
            self._good_until = 0

    def _fetch(self, connection: Connection, client: OAuthClient, deadline: Deadline) -> _Grant:
        # Imported here: it takes 0.1 s, and most connections do not use OAuth2.
        from authlib.common.errors import AuthlibBaseError
        from authlib.integrations.httpx_client import OAuth2Client

        session = OAuth2Client(
            client.client_id,
            client.secret,
            client.auth_method,
            transport=_TokenEndpoint(self._transport, connection, deadline),
            trust_env=False,
        )
        try:
            with session:
                token = session.fetch_token(
                    str(client.url), urlencode(client.parameters), grant_type="client_credentials"
                )
            return _Grant.model_validate(dict(token))
        except (AuthlibBaseError, TypeError, ValueError):
            endpoint = connection.setting("OAUTH_ENDPOINT")
            raise NotSentError(ToolReason.TOKEN_NOT_IN_ANSWER(setting=endpoint)) from None


@dataclass
class _TokenEndpoint(httpx2.BaseTransport):
    """Sends Authlib's request within the call's deadline. Any status but 200 ends here, a redirect too."""

    transport: Transport
    connection: Connection
    deadline: Deadline

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        setting = self.connection.setting("OAUTH_ENDPOINT")
        try:
            reply = self.transport.send(request, self.deadline, repeatable=True, setting=setting)
        except (NotSentError, NoAnswerError) as error:
            raise UnavailableError(ToolReason.NO_TOKEN(why=error)) from None
        if reply.status == 200:
            return httpx2.Response(200, content=reply.content or b"")
        if reply.status in (400, 401, 403):
            setting = self.connection.setting("CLIENT_SECRET")
        why = ToolReason.NO_TOKEN(why=ToolReason.CHECK_SETTING(why=f"HTTP {reply.status}", setting=setting))
        if reply.status in (408, 429) or reply.status >= 500:
            raise UnavailableError(why, reply.retry_after or 0)
        raise NotSentError(why)
