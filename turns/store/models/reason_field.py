from typing import TYPE_CHECKING, Any

from django.db import models

from turns.store.codecs import REASON, ReasonCodec

if TYPE_CHECKING:
    _TextField = models.TextField[str, str]
else:
    _TextField = models.TextField


class ReasonField(_TextField):
    """A column that holds a `Reason` or plain text. Compare in Python: a filter misses older formats."""

    def __init__(self, *args: Any, codec: ReasonCodec = REASON, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.codec = codec

    def get_prep_value(self, value: str | None) -> str | None:
        return value and self.codec.encode(value)

    def from_db_value(self, value: str | None, *_: object) -> str | None:
        return value and self.codec.decode(value)

    def deconstruct(self) -> Any:
        """To the database, and so to migrations, it is a plain text column."""
        name, _, args, kwargs = super().deconstruct()
        return name, "django.db.models.TextField", args, kwargs
