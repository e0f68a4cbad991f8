"""What a 2xx says in words that we don't know. Listing the ways to refuse would always miss one."""

import re
from collections.abc import Iterator

from turns.adapters.tools import status_words as words
from turns.adapters.tools.body_signals import Signal, WriteContext, leaves

_REFERENCE = re.compile(r"(?i)#?[a-z]+[-_]?\d[\w-]*")
_PROSE = re.compile(r"(?i)[a-z][\s_]+[a-z]|[\u4e00-\u9fff]{2}")
_CHINESE_SUCCESS = re.compile(r"[^不未没无才只仅]*(成功|已(经)?(完成|退款|修改|更新|保存))\W*")

_Field = tuple[str, object]


def unexplained_signals(answer: object, write: WriteContext) -> list[Signal]:
    """For an answer with no status of success: the sentences, noes and zero counts that may be a refusal."""
    fields = list(_fields("result", answer))
    own = [(field, value) for field, value in fields if str(value).lower() not in write.values]
    if any(_is_new_record(field, value, write) for field, value in own):
        return []
    # A record that is echoed with the change in it has other text and flags, which are only data.
    is_record = len(own) < len(fields) and any(_is_reference(field, value) for field, value in own)
    return [
        Signal(field, value, "unrecognised")
        for field, value in own
        if _may_refuse(field, value, write)
        and (not is_record or words.key(field) in words.EXPLANATION_FIELDS)
    ]


def _fields(name: str, value: object) -> Iterator[_Field]:
    if isinstance(value, dict):
        for field, part in value.items():
            if words.key(field) not in words.NOT_RESULTS and not words.is_error_field(field):
                yield from _fields(field, part)
    elif isinstance(value, list):
        for part in value:
            yield from _fields(name, part)
    elif value not in (None, ""):
        yield name, value


def _is_reference(field: str, value: object) -> bool:
    if (
        isinstance(value, bool)
        or not value
        or words.is_trace_id(field)
        or words.key(field) in words.CODE_FIELDS
    ):
        return False
    return bool(set(words.split(field)[-1:]) & words.ID_WORDS or _REFERENCE.fullmatch(str(value)))


def _is_new_record(field: str, value: object, write: WriteContext) -> bool:
    """As `refund_id` is for a refund, and `customer_id` is not."""
    nouns = {words.stem(word) for word in words.split(field) if word not in words.ID_WORDS}
    return _is_reference(field, value) and nouns <= write.stems | words.RECEIPT_NOUNS


def _may_refuse(field: str, value: object, write: WriteContext) -> bool:
    if isinstance(value, bool):
        return not value and not (set(words.split(field)) & words.HARMLESS_FLAGS)
    if not isinstance(value, str):
        parts = set(words.split(field))
        return value == 0 and bool(
            parts & (words.ROW_COUNTS | words.DONE) or words.stem(field) in write.stems
        )
    is_statement = words.key(field) in words.EXPLANATION_FIELDS or _PROSE.search(value)
    return bool(is_statement) and not _reports_success(value, write)


def _reports_success(text: str, write: WriteContext) -> bool:
    """Only if every word is expected: "Only pending orders can be cancelled" ends like a success."""
    if _CHINESE_SUCCESS.fullmatch(text) or (write.cancels and text.endswith("已取消") and len(text) <= 6):
        return not words.FAILURE_PHRASES.search(text)
    ended = words.OK | words.DONE | (words.CANCELLED | words.ENDED if write.cancels else set())
    ended |= words.FILED if write.creates else set()
    sent = {word for value in leaves(dict(write.arguments)) for word in words.split(value)}
    subjects = write.stems | {words.stem(word) for name in write.arguments for word in words.split(name)}
    said = [
        word for word in words.split(text) if word not in words.FILLERS | sent and not re.search(r"\d", word)
    ]
    reports = any(word in ended or (word.endswith("ed") and words.stem(word) == write.verb) for word in said)
    return reports and all(
        word in ended or words.stem(word) in subjects | words.RECEIPT_NOUNS for word in said
    )
