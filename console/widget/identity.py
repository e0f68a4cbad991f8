"""Verifies the JWT in which a site identifies its signed-in customer."""

import time
from typing import Any

import jwt

from console.widget.errors import RefusedError
from console.widget.models import Site
from turns.core.contracts.base import Value
from turns.core.contracts.inputs import Refusal
from turns.core.engine.channel_identity import identity_values
from turns.pipeline.ports import site_ports
from turns.store.playbooks import active_id, playbook_of

MAX_LIFETIME = 3600
CLOCK_DRIFT = 60


def identity_in(token: str, site: Site) -> dict[str, Value]:
    claims = _verified_claims(token, site)
    if int(claims["exp"]) > time.time() + MAX_LIFETIME + CLOCK_DRIFT:
        raise _refused("`exp` must be at most an hour ahead, in seconds since 1970.")
    if not isinstance(claims["identity"], dict):
        raise _refused("`identity` must be an object that maps the playbook's identity slots to values.")
    values = identity_values(
        playbook_of(active_id(site.playbook)), claims["identity"], site_ports().now().date()
    )
    if isinstance(values, Refusal):
        raise _refused(values.why)
    return values


def _verified_claims(token: str, site: Site) -> dict[str, Any]:
    for secret in site.valid_secrets(site_ports().now()):
        try:
            return jwt.decode(
                token,
                secret,
                algorithms=["HS256"],
                leeway=CLOCK_DRIFT,
                # Each site has its own secret, so an audience check would add nothing.
                options={"require": ["exp", "identity"], "verify_aud": False, "verify_sub": False},
            )
        except jwt.InvalidSignatureError:
            continue
        except jwt.InvalidTokenError as error:
            raise _refused(f"{error}.") from None
    raise _refused("Signature verification failed.")


def _refused(why: str) -> RefusedError:
    return RefusedError(400, "identity", f"The identity token was refused: {why}")
