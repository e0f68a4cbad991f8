"""OAuth2 client credentials: one token per connection, fetched when needed."""

import threading
from time import time

import httpx2
from pydantic import BaseModel, Field, ValidationError

from turns.tools.connections import Connection, OAuthClient
from turns.tools.problems import NoAnswerError, NotSentError
from turns.tools.transport import Deadline, Transport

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
            raise NotSentError(f"no OAuth2 token within {deadline.setting}")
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
        endpoint = connection.setting("OAUTH_ENDPOINT")
        request = httpx2.Request("POST", client.url, headers=client.headers, data=client.form)
        try:
            reply = self._transport.send(request, deadline, repeatable=True, setting=endpoint)
        except (NotSentError, NoAnswerError) as error:
            raise NotSentError(f"no OAuth2 token: {error}") from None
        if reply.status != 200:
            setting = connection.setting("CLIENT_SECRET") if reply.status in (400, 401, 403) else endpoint
            raise NotSentError(f"no OAuth2 token: HTTP {reply.status}; check {setting}")
        try:
            return _Grant.model_validate_json(reply.content or b"")
        except ValidationError:
            raise NotSentError(f"no OAuth2 token: the answer holds none; check {endpoint}") from None
