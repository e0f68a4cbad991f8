from django.utils.crypto import salted_hmac

from turns.core.contracts.base import digest


def keyed_digest(purpose: str, *values: object, secret: str | None = None) -> str:
    """A digest against which nobody can test a guess without `secret`, or else the site's secret key."""
    return salted_hmac(purpose, digest(*values), secret, algorithm="sha256").hexdigest()[:32]
