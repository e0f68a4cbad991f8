"""A back end's record of writes: their effects, and the first response for each idempotency key."""

import os
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from console.demo.backends.backend import Backend, DataError, RefusalError
from console.demo.backends.wire import Record, Response, decode, encode

_ENTRY_START = b'{"tool": '


@dataclass(frozen=True)
class Effect:
    tool: str
    arguments: Record
    key: str | None
    result: Record


class Write(BaseModel, frozen=True):
    """An answered write, stored as one journal line. `arguments` is None unless it took effect."""

    tool: str
    key: str | None
    fingerprint: str
    arguments: Record | None
    response: Response


class Ledger:
    def __init__(self, backend: Backend, journal: Path | None) -> None:
        self.ledger: list[Effect] = []
        self.receipts: dict[str, Write] = {}
        self._journal = journal
        if journal is not None:
            try:
                self._replay(journal, backend)
            except OSError as error:
                raise DataError(f"Cannot use the journal {journal}: {error.strerror}.") from None

    def record(self, write: Write) -> None:
        # Update memory first: the effect has happened, and a full disk must not let a retry repeat it.
        self._remember(write)
        if self._journal is not None:
            with self._journal.open("ab") as file:
                file.write(encode(write.model_dump()) + b"\n")
                file.flush()
                os.fsync(file.fileno())

    def _remember(self, write: Write) -> None:
        if write.key is not None:
            self.receipts.setdefault(write.key, write)
        if write.arguments is not None:
            self.ledger.append(Effect(write.tool, write.arguments, write.key, write.response.body))

    def _replay(self, journal: Path, backend: Backend) -> None:
        journal.parent.mkdir(parents=True, exist_ok=True)
        journal.touch()
        data = journal.read_bytes()
        *lines, unfinished = data.split(b"\n")
        for number, line in enumerate(lines, start=1):
            try:
                write = Write.model_validate(decode(line))
                if write.arguments is not None:
                    backend.call(write.tool, write.arguments)
            except ValueError:
                raise DataError(f"{journal}, line {number}, is not a journal entry.") from None
            except RefusalError as refusal:
                raise DataError(f"{journal}, line {number}, does not fit this data: {refusal}") from None
            self._remember(write)
        if not _ENTRY_START.startswith(unfinished[: len(_ENTRY_START)]):
            raise DataError(f"{journal}, line {len(lines) + 1}, is not a journal entry.")
        # A crash truncated this entry, so its response was never sent and it is safe to drop.
        os.truncate(journal, len(data) - len(unfinished))
