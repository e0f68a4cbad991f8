"""Widget sessions are signed and not stored, so a visitor who never writes creates no rows.

The conversation id is derived from the site, the browser's random `thread` and the identity. Two customers
who share a browser therefore never share a conversation. The browser stores only the thread, which cannot
open a signed-in customer's conversation without a fresh token from the site.
"""

import time
from datetime import datetime

from django.core import signing
from django.utils.crypto import salted_hmac

from console.widget.errors import RefusedError
from console.widget.models import Site
from turns.core.contracts.base import Record, Value, digest
from turns.pipeline.ports import site_ports

LIFETIME = 12 * 3600


class Session(Record):
    site: str
    thread: str
    identity: dict[str, Value]
    ends: int
    began: datetime | None = None

    @property
    def conversation_id(self) -> str:
        return f"cnv_{_derived('conversation', self.site, self.thread, self.identity)}"

    @property
    def customer(self) -> str:
        """An opaque id that the browser uses to store each customer's data separately."""
        return _derived("customer", self.site, self.identity) if self.identity else ""


def begin(site: Site, thread: str, identity: dict[str, Value]) -> Session:
    ends = int(time.time()) + LIFETIME
    return Session(site=site.id, thread=thread, identity=identity, ends=ends, began=site_ports().now())


def sign(session: Session, site: Site) -> str:
    return _signer(site).sign_object(session.model_dump(mode="json"))


def verify(token: str, site: Site) -> Session:
    try:
        session = Session.model_validate(_signer(site).unsign_object(token))
    except signing.BadSignature:
        session = None
    if session is None or session.ends < time.time():
        raise RefusedError(401, "session", "The session has ended.")
    return session


def _signer(site: Site) -> signing.Signer:
    """Revoking an old secret changes the salt, which invalidates existing sessions."""
    return signing.Signer(salt=f"widget session {site.id} {site.salt}")


def _derived(purpose: str, *parts: object) -> str:
    return salted_hmac(f"widget {purpose}", digest(*parts), algorithm="sha256").hexdigest()[:24]
