"""Masks the strings of a stored record, leaving it valid. A field not listed here is masked as text."""

import json
import re
from typing import Any

from turns.core.contracts.attachments import Attachment
from turns.core.contracts.state import Output
from turns.core.values.field_names import is_field_name, is_personal_field
from turns.core.values.masking import MASK, is_figure_or_code
from turns.privacy.listed_names import is_listed_name
from turns.privacy.text_mask import Kind, TextMask
from turns.privacy.vocabulary import record_constants
from turns.store.keyed_digest import keyed_digest

# Codes, names and ids that Warrant or a playbook chose.
_STRUCTURE = re.compile(
    "type|kind|of|status|phase|lifecycle|steps|purpose|source|mode|check|rung|fate|via|doubt|point|verdict"
    "|control|cause|change|scope|slot|subject|task|tool|key|fact|id|evidence|votes|confirmation|approval"
    "|basis|playbook|conversation|code|rule|gates|blockers|actions|uses|phrasings|expression"
    "|permission|checked|today|warrant|method|model|prompt|judge|voucher|invariant|goal|about|language"
    "|by|corrected_by|barred|bar|shaped_by|amount|total|limit|problem|control_reason|stop|told|standings"
    "|observed|outcome|receipt|turn"
)
# What a person wrote, which is masked even if it equals one of Warrant's codes.
_TERMS = ("display", "label")
_WRITTEN = ("text", "quote", "comment", "note", "grounds", "words", *_TERMS)
# A playbook names their keys, and may well call one "id" or "code".
_RECORDS_BY_NAME = ("slots", "held", "recent", "permissions", "fields")
_VALUES_BY_NAME = ("arguments", "values", "sent", "claim", "saw", "material", "output", "template")
# Digests of values, against which a reader could test guesses. Equal ones stay equal when they are keyed.
_WITH_DIGESTS = ("basis", "denied", "subject", "arguments", "material", "write")
_DIGEST = re.compile(r"\b[0-9a-f]{32}\b")
_ALWAYS_READ = {"status", "price", "amount", "total", "quantity", "count", "currency"}
# Most words for a person's role end in "er", such as customer, owner and driver.
_MAY_NAME_A_PERSON = re.compile("name|person|guest|contact|recipient|agent|(?<!ti)er$|by$|^to$|^for$")
_REASON_CODE = re.compile("[A-Z][A-Z0-9_]+|[a-z]+(?:_[a-z]+)+")
_SMALL_NUMBER = re.compile(r"[0-9]{1,3}(?:\.[0-9]+)?")
_MOMENT = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:.]+(?:Z|[+-][0-9:]+)?")


class RecordMask:
    def __init__(self, text: TextMask) -> None:
        self._text = text

    def mask(self, source: str) -> str:
        return json.dumps(self._record(json.loads(source), ""), ensure_ascii=False, separators=(",", ":"))

    def is_read(self, name: str, value: str) -> bool:
        """Whether a decision may rest on this field of a tool's result, and it is not a personal one."""
        last = name.rpartition(".")[2].lower()
        if _MAY_NAME_A_PERSON.search(last) and is_listed_name(value.lower()):
            return False
        return (last in _ALWAYS_READ or last in self._text.vocabulary.fields) and not is_personal_field(name)

    def _record(self, node: Any, key: str) -> Any:
        if isinstance(node, list):
            return [self._record(item, key) for item in node]
        if isinstance(node, dict) and set(node) == set(Attachment.model_fields):
            return {name: _hide(item) for name, item in node.items()}  # whoever has the link has the file
        if isinstance(node, dict):
            return {
                _keyed(name) if key == "readings" else name: self._field(node, name, key) for name in node
            }
        if not isinstance(node, str):
            return node
        if key == "salt":
            return _hide(node)
        if key in _WITH_DIGESTS and _DIGEST.fullmatch(node):
            return _keyed(node)
        if key not in _WRITTEN and (
            _STRUCTURE.fullmatch(key) or node in record_constants() or _MOMENT.fullmatch(node)
        ):
            return node
        return self._text.mask(node, "term" if key in _TERMS else "sentence")

    def _field(self, record: dict[str, Any], name: str, key: str) -> Any:
        item = record[name]
        if key in ("by", "standings", "classification"):
            return item
        if key in _RECORDS_BY_NAME:
            return self._record(item, "")
        if key in _VALUES_BY_NAME and "slot" not in record and set(record) != set(Output.model_fields):
            is_argument = isinstance(item, dict) and set(item) == {"value", "evidence"}
            return (
                item | {"value": self._value(item["value"], name)} if is_argument else self._value(item, name)
            )
        if key == "params":
            is_count = (
                isinstance(item, str) and _SMALL_NUMBER.fullmatch(item) and name not in ("value", *_WRITTEN)
            )
            return item if is_count and item not in self._text.personal else self._record(item, "display")
        if name == "display" and is_personal_field(record.get("key", "")):
            return _hide(item)
        if name == "value":
            return self._value(item, record.get("key", ""))
        if name == "id" and "label" in record:  # an option with no id of its own has its record's digest
            return self._value(_keyed(item) if isinstance(item, str) else item, "")
        if name == "result" and "challenge" not in record:
            return self._value(item, "")
        is_code = name == "reason" and isinstance(item, str) and _REASON_CODE.fullmatch(item)
        return item if is_code and record.get("kind") != "correction" else self._record(item, name)

    def _value(self, node: Any, name: str) -> Any:
        """A slot's value or a tool's data, where no key has a meaning to Warrant."""
        if is_personal_field(name):
            return _hide(node)
        if isinstance(node, list):
            return [self._value(item, name) for item in node]
        if isinstance(node, dict):
            masked: dict[str, Any] = {}
            for key, item in node.items():
                kind: Kind = "term" if key in self._text.vocabulary.fields else "value"
                shown = key if is_field_name(key, item) else self._text.mask(key, kind)
                while shown in masked:
                    shown += MASK
                masked[shown] = self._value(item, key)
            return masked
        if node is None or isinstance(node, bool):
            return node
        is_read = self.is_read(name, text := str(node))
        if (is_read and is_figure_or_code(text)) or _MOMENT.fullmatch(text):
            return _hide(node) if text in self._text.personal else node
        shown = self._text.mask(text, "term" if is_read else "value")
        return node if shown == text else shown


def _keyed(text: str) -> str:
    return _DIGEST.sub(lambda found: keyed_digest("masked digest", found[0]), text)


def _hide(node: Any) -> Any:
    if isinstance(node, dict):
        return {key if is_field_name(key, item) else _hide(key): _hide(item) for key, item in node.items()}
    if isinstance(node, list):
        return [_hide(item) for item in node]
    return node if node is None or isinstance(node, bool) else MASK * len(str(node))
