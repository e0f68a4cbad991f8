"""Columns that hold their text compressed. To Python they are text, masked and hashed like any other."""

import zlib
from pathlib import Path
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper

from turns.store.models.personal import PersonalText

# A record is mostly field names, too few for zlib to learn. This file is part of the stored format:
# never edit it. Each value names its dictionary by checksum, so a better one can be added beside it.
DICTIONARY = Path(__file__).with_name("packing_dictionary.txt").read_text("ascii").encode()
# Setting up a compressor takes longer than packing a record, so it is small, and each record gets a copy.
_COMPRESSOR = zlib.compressobj(wbits=14, memLevel=5, zdict=DICTIONARY)


def pack(text: str) -> bytes:
    compressor = _COMPRESSOR.copy()
    return compressor.compress(text.encode()) + compressor.flush()


def unpack(packed: bytes) -> str:
    """A damaged value reads as empty, so that its row still loads and is reported as changed."""
    decompressor = zlib.decompressobj(zdict=DICTIONARY)
    try:
        text = decompressor.decompress(packed).decode()
    except (zlib.error, TypeError, UnicodeDecodeError):
        return ""
    return text if decompressor.eof and not decompressor.unused_data else ""


class CompressedText(PersonalText):
    def get_internal_type(self) -> str:
        return "BinaryField"

    def get_db_prep_value(self, value: Any, connection: BaseDatabaseWrapper, prepared: bool = False) -> Any:
        return pack(value) if isinstance(value, str) else value

    def from_db_value(self, value: bytes | None, *_: object) -> str | None:
        return None if value is None else unpack(value)

    def get_lookup(self, lookup_name: str) -> None:
        """The database cannot search what it cannot read, so a filter fails instead of finding nothing."""

    def deconstruct(self) -> Any:
        name, _, args, kwargs = super().deconstruct()
        return name, "django.db.models.BinaryField", args, kwargs
