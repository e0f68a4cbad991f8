"""Columns that hold customers' text. While a masker is active, reading one gives masked text.

Masking here, under every page, API answer and export, means that a new page cannot forget it.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeVar

from django.db import models
from django.db.models.query_utils import DeferredAttribute

from turns.store.codecs import Codec

T = TypeVar("T")
# `page_text` is a sentence of the console with stored values in it.
Form = Literal["text", "json", "page_text"]


class Masker(Protocol):
    may_see: Callable[[str], bool]

    def expect(self, conversation_id: str) -> None:
        """A row of this conversation was loaded, so its values may soon be needed."""

    def mask(self, conversation_id: str, text: str, form: Form = "text") -> str: ...

    def searched(self, words: str, terms: Collection[str], conversation_ids: Collection[str]) -> None: ...


_masker: ContextVar[Masker | None] = ContextVar("masker", default=None)


@contextmanager
def masked_by(masker: Masker | None) -> Iterator[None]:
    """With None, rows read as they are stored: for work whose results are stored, not shown."""
    token = _masker.set(masker)
    try:
        yield
    finally:
        _masker.reset(token)


def mask_stored(conversation_id: str, text: str, form: Form = "text") -> str:
    """For text that did not come through a model's attribute."""
    masker = _masker.get()
    return masker.mask(conversation_id, text, form) if masker else text


def is_masked(conversation_id: str) -> bool:
    masker = _masker.get()
    return masker is not None and not masker.may_see(conversation_id)


def searched(words: str, terms: Collection[str], conversation_ids: Collection[str]) -> None:
    """Every search of customers' text reports here, since a match can tell a reader what is masked.

    `terms` are the folded, singular words that the search matched.
    """
    if words and (masker := _masker.get()):
        masker.searched(words, terms, conversation_ids)


def expect(conversation_id: str | None) -> None:
    if conversation_id and (masker := _masker.get()):
        masker.expect(conversation_id)


def read_record(row: Any, column: str, codec: Codec[T]) -> T:
    """Upgrades before it masks, so that masking needs to know only the current format."""
    with masked_by(None):
        text = codec.current_json(getattr(row, column))
    if not row._state.adding:
        text = mask_stored(row.conversation_id, text, "json")
    return codec.adapter.validate_json(text)


class _MaskedAttribute(DeferredAttribute):
    def __get__(self, instance: Any, cls: Any = None) -> Any:
        if instance is None:
            return self
        if self.field.attname not in instance.__dict__:
            with masked_by(None):
                super().__get__(instance, cls)
        text = instance.__dict__[self.field.attname]
        if instance._state.adding:
            return text
        return mask_stored(
            instance.conversation_id, text, "json" if self.field.attname.endswith("_json") else "text"
        )

    def __set__(self, instance: Any, text: str) -> None:
        instance.__dict__[self.field.attname] = text


if TYPE_CHECKING:
    _TextField = models.TextField[str, str]
else:
    _TextField = models.TextField


class PersonalText(_TextField):
    descriptor_class = _MaskedAttribute

    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        with masked_by(None):
            return super().pre_save(model_instance, add)

    def deconstruct(self) -> Any:
        """To the database, and so to migrations, it is a plain text column."""
        name, _, args, kwargs = super().deconstruct()
        return name, "django.db.models.TextField", args, kwargs
