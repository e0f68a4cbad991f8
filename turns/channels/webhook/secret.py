"""Signing secrets. The settings call this, so it imports no model."""

import base64
import re
import secrets

MIN_BYTES = 24


def new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def is_valid_secret(secret: str) -> bool:
    # The library ignores characters that are not base64, and a receiver's library may not.
    if not re.fullmatch("(whsec_)?[A-Za-z0-9+/]+={0,2}", secret):
        return False
    try:
        return len(base64.b64decode(secret.removeprefix("whsec_") + "==")) >= MIN_BYTES
    except ValueError:
        return False
