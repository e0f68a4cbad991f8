"""Keys the digests under which limits are counted, so that a new secret key does not reset a limit."""

from django.conf import settings

from turns.store.keyed_digest import keyed_digest
from turns.store.models import LimitKey


def limit_digest(purpose: str, *values: object) -> str:
    return keyed_digest(purpose, *values, secret=_secret())


def keep_limit_key() -> None:
    """Store it, so that it is re-encrypted with every other secret.

    One that cannot be decrypted is replaced, unless an old key is set, which may only have been mistyped.
    """
    row, _ = LimitKey.objects.get_or_create(id=1, defaults={"secret": _secret()})
    if not (row.secret or settings.WARRANT_OLD_SECRET_KEY):
        LimitKey.objects.update(secret=_secret())


def _secret() -> str:
    """Derived from the secret key until a migration has stored it."""
    stored = LimitKey.objects.values_list("secret", flat=True).first()
    return stored or keyed_digest("limit key", secret=settings.WARRANT_OLD_SECRET_KEY or None)
