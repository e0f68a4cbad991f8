"""Turns records into the JSON text that is stored, and back.

The text begins with its format number, so the hash chain seals that too: `{"format":2,"scope":"r1",...}`, or
`{"format":2,"value":[...]}` for a record that is no object. Text without one is format 1.
"""

import json
import re
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from turns.core.contracts.articles import ArticleSource
from turns.core.contracts.attachments import Attachment
from turns.core.contracts.choices import Button
from turns.core.contracts.events import Event
from turns.core.contracts.evidence import Evidence, Observation
from turns.core.contracts.inputs import Payload
from turns.core.contracts.state import Approval, Request, State, Write
from turns.core.contracts.trace import Sentence, Stages
from turns.core.reasons.field import WITH_CODES, ReasonText
from turns.store.upgrades import FORMAT, check_format, upgrade
from turns.store.upgrades.format_1_reasons import AuditDetail

T = TypeVar("T")

_HEADER = re.compile(r'\{"format":([0-9]{1,9}),')
_VALUE = '"value":'
_JSON: TypeAdapter[Any] = TypeAdapter(Any)  # so that damaged text is a ValidationError in every format


class Codec(Generic[T]):
    def __init__(self, shape: Any, *, is_object: bool = True) -> None:
        self.adapter: TypeAdapter[T] = TypeAdapter(shape)
        self._shape, self._is_object = shape, is_object

    def encode(self, record: T) -> str:
        text = self.adapter.dump_json(record, context=WITH_CODES).decode()
        return f'{{"format":{FORMAT},' + (text[1:] if self._is_object else f"{_VALUE}{text}}}")

    def decode(self, stored: str) -> T:
        return self.adapter.validate_json(self.current_json(stored))

    def current_json(self, stored: str) -> str:
        """The record's own JSON in the current format. Raises `UnknownFormatError`."""
        if header := _HEADER.match(stored):
            stored_format, rest = int(header[1]), stored[header.end() :]
            text = "{" + rest if self._is_object else rest.removeprefix(_VALUE)[:-1]
        else:
            stored_format, text = 1, self._format_1_json(stored)
        if stored_format == FORMAT:
            return text
        check_format(stored_format)
        return json.dumps(upgrade(self._shape, _JSON.validate_json(text), stored_format), ensure_ascii=False)

    def _format_1_json(self, stored: str) -> str:
        return stored


class ReasonCodec(Codec[str]):
    """For a column that holds one reason. In format 1 that was bare text, not JSON."""

    def __init__(self, shape: Any) -> None:
        super().__init__(shape, is_object=False)

    def _format_1_json(self, stored: str) -> str:
        return json.dumps(stored)


APPROVAL: Codec[Approval] = Codec(Approval)
ATTACHMENTS: Codec[tuple[Attachment, ...]] = Codec(tuple[Attachment, ...], is_object=False)
CHOICES: Codec[tuple[Button, ...]] = Codec(tuple[Button, ...], is_object=False)
EVENTS: Codec[tuple[Event, ...]] = Codec(tuple[Event, ...], is_object=False)
EVIDENCE: Codec[Evidence] = Codec(Evidence)
OBSERVATION: Codec[Observation] = Codec(Observation)
PAYLOAD: Codec[Payload] = Codec(Payload)
REQUEST: Codec[Request] = Codec(Request)
SENTENCES: Codec[tuple[Sentence, ...]] = Codec(tuple[Sentence, ...], is_object=False)
SOURCES: Codec[tuple[ArticleSource, ...]] = Codec(tuple[ArticleSource, ...], is_object=False)
STAGES: Codec[Stages] = Codec(Stages)
STATE: Codec[State] = Codec(State)
WRITE: Codec[Write] = Codec(Write)

AUDIT_DETAIL = ReasonCodec(AuditDetail)
REASON = ReasonCodec(ReasonText)
