"""Keys the digests under which limits are counted, so that a new secret key does not reset a limit."""

from django.conf import settings

from turns.store.keyed_digest import keyed_digest
from turns.store.models import LimitKey


def limit_digest(purpose: str, *values: object) -> str:
    return keyed_digest(purpose, *values, secret=_secret())


def keep_limit_key() -> None:
    """Call it while the old secret key is set."""
    LimitKey.objects.get_or_create(id=1, defaults={"secret": _secret()})


def _secret() -> str:
    """Derived from the first secret key, and stored when that is replaced."""
    stored = LimitKey.objects.values_list("secret", flat=True).first()
    return stored or keyed_digest("limit key", secret=settings.WARRANT_OLD_SECRET_KEY or None)
