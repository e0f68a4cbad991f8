"""Secrets that are stored encrypted, with a key derived from the secret key, and their rotation."""

import base64
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.apps import apps
from django.conf import settings
from django.db import models, transaction
from django.utils.crypto import salted_hmac

OVERLAP = timedelta(hours=24)


class Undecryptable(str):
    """Empty to its reader. It keeps what is stored, so that saving its row loses nothing."""

    stored: str


def encrypt(text: str) -> str:
    return _cipher(*_keys()).encrypt(text.encode()).decode() if text else ""


def decrypt(stored: str) -> str:
    """Does not raise: a commit reads the destinations, and must not fail for a changed key."""
    try:
        return _cipher(*_keys()).decrypt(stored.encode()).decode() if stored else ""
    except InvalidToken:
        lost = Undecryptable()
        lost.stored = stored
        return lost


def _keys() -> list[str]:
    return list(filter(None, (str(settings.SECRET_KEY), settings.WARRANT_OLD_SECRET_KEY)))


@lru_cache(maxsize=4)
def _cipher(*keys: str) -> MultiFernet:
    derived = (salted_hmac("stored secrets", "", key, algorithm="sha256").digest() for key in keys)
    return MultiFernet([Fernet(base64.urlsafe_b64encode(key)) for key in derived])


if TYPE_CHECKING:
    _TextField = models.TextField[str, str]
else:
    _TextField = models.TextField


class EncryptedText(_TextField):
    """No query can filter on its value."""

    def from_db_value(self, value: str, *_: Any) -> str:
        return decrypt(value)

    def get_prep_value(self, value: str) -> str:
        return value.stored if isinstance(value, Undecryptable) else encrypt(value)

    def deconstruct(self) -> Any:
        """To the database, and so to migrations, it is a plain text column."""
        name, _, args, kwargs = super().deconstruct()
        return name, "django.db.models.TextField", args, kwargs


class RotatingSecret(models.Model):
    """A secret whose predecessor stays valid for a while, so that the other side can switch without a gap."""

    secret = EncryptedText(blank=True)
    old_secret = EncryptedText(blank=True, default="")
    old_secret_until = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    def valid_secrets(self, now: datetime) -> list[str]:
        """Never an empty one, with which anybody could sign."""
        return list(filter(None, (self.secret, self.old_secret if self.overlap_end(now) else "")))

    def overlap_end(self, now: datetime) -> datetime | None:
        until = self.old_secret_until
        return until if self.old_secret and until and now < until else None

    def rotate(self, secret: str, now: datetime) -> None:
        self.secret, self.old_secret, self.old_secret_until = secret, self.secret, now + OVERLAP
        self.save(update_fields=["secret", "old_secret", "old_secret_until"])

    def end_overlap(self) -> None:
        self.old_secret, self.old_secret_until = "", None
        self.save(update_fields=["old_secret", "old_secret_until"])


@transaction.atomic
def reencrypt() -> None:
    """Encrypt every secret with the current key."""
    for row, names in _rows():
        row.save(update_fields=names)


def count_undecryptable() -> int:
    return sum(isinstance(getattr(row, name), Undecryptable) for row, names in _rows() for name in names)


def _rows() -> Iterator[tuple[models.Model, list[str]]]:
    for model in apps.get_models():
        if names := [field.name for field in model._meta.local_fields if isinstance(field, EncryptedText)]:
            yield from ((row, names) for row in model._base_manager.all())
