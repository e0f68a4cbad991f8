"""Whether a 2xx that neither refuses nor defers in words that we know shows the write.

A list of the ways to refuse would always miss one. So success needs a sign, and the weaker the sign, the more
of the answer's text counts against it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turns.adapters.tools import status_words as words
from turns.adapters.tools.body_messages import reports_success
from turns.adapters.tools.body_signals import Signal
from turns.adapters.tools.envelopes import unwrapped
from turns.adapters.tools.write_context import WriteContext

_REFERENCE = re.compile(r"(?i)#?[a-z]+[-_]?\d[\w-]*")
_UNNAMED = words.WRAPPERS | {"transaction", "transactionid"}


class _Field(NamedTuple):
    parent: str
    name: str
    value: object

    @property
    def key(self) -> str:
        return words.key(self.name)

    @property
    def parts(self) -> set[str]:
        return set(words.split(self.name))

    @property
    def is_id(self) -> bool:
        return bool(set(words.split(self.name)[-1:]) & words.ID_WORDS)

    @property
    def subject(self) -> str:
        """What an id is of: a bare "id" takes the name of its record."""
        return self.parent if self.key in words.ID_WORDS else self.name

    @property
    def is_reference(self) -> bool:
        if isinstance(self.value, bool) or not self.value or str(self.value) in ("0", "-1"):
            return False
        return self.key not in words.CODE_FIELDS and bool(self.is_id or _REFERENCE.fullmatch(str(self.value)))


def unexplained_signals(
    answer: object, signals: list[Signal], write: WriteContext, status: int
) -> list[Signal]:
    """For an answer whose own signals are all of success: the parts that may yet be a refusal."""
    if answer is None or any(s.meaning == "done" and str(s.value).lower() not in words.OK for s in signals):
        return []
    judged = {signal.field for signal in signals}
    fields = [field for field in _fields("", "result", unwrapped(answer)) if field.name not in judged]
    own = [field for field in fields if not write.was_sent(field.value)]
    # A code of 0 or 200 often says only that the request was understood.
    claims_success = any(s.value is True or str(s.value).lower() in words.OK for s in signals)
    if _shows_write(fields, own, write):
        doubts, texts = [], words.MESSAGE_FIELDS
    elif signals or status == 201 or _has_sign_of_success(fields, own, write):
        doubts, texts = list(_denials(fields, write, claims_success)), words.EXPLANATION_FIELDS
    else:
        doubts, texts = [field for field in own if not _is_blank(field, write)], frozenset()
    texts -= words.MESSAGE_FIELDS if claims_success or write.creates else set()
    doubts += [f for f in own if f.value and f.key in texts and not reports_success(str(f.value), write)]
    doubts += [field for field in own if field.value is None and _should_have_time(field, write)]
    doubts.sort(key=lambda field: field.key not in words.EXPLANATION_FIELDS)
    return [Signal(field.name, field.value, "unrecognised") for field in doubts]


def _fields(parent: str, name: str, value: object) -> Iterator[_Field]:
    if isinstance(value, dict):
        for field, part in value.items():
            if words.is_result_field(field) and not words.is_error_field(field):
                yield from _fields(name, field, part)
    elif isinstance(value, list) and value:
        for part in value:
            yield from _fields(parent, name, part)
    else:
        yield _Field(parent, name, None if value in ([], "") else value)


def _shows_write(fields: list[_Field], own: list[_Field], write: WriteContext) -> bool:
    """A record that is named for the write, or one with the change in it. Its other fields are only data."""
    if any(field.is_reference and write.is_about(field.subject) for field in own):
        return True
    if write.cancels and any(field.value and _is_time_of_cancelling(field) for field in own):
        return True
    # A refusal may repeat the request, but a record has ids of its own.
    ids = [
        f
        for f in fields
        if f.is_reference and f.name not in write.arguments and not words.is_trace_id(f.name)
    ]
    if write.cancels or not ids:
        return False
    sent = {str(field.value).lower() for field in fields if field.is_reference} & write.values
    changed = [f for f in fields if not f.is_reference and _is_change(f.value, write.values - sent, write)]
    if write.amounts:
        return any(f.parent not in _UNNAMED for f in changed) or bool(changed and _has_new_id(fields, write))
    return bool(changed) or len(sent) > 1


def _is_change(value: object, changes: set[str], write: WriteContext) -> bool:
    """A back end may complete what it is sent: "1 Main St" comes back as "1 MAIN STREET"."""
    starts = tuple(letters for each in changes if len(letters := words.key(each)) > 4)
    return write.was_sent(value) or (isinstance(value, str) and words.key(value).startswith(starts))


def _is_time_of_cancelling(field: _Field) -> bool:
    return bool(field.parts & words.CANCELLED and field.parts & {"at", "on", "date", "time"})


def _should_have_time(field: _Field, write: WriteContext) -> bool:
    if write.cancels:
        return _is_time_of_cancelling(field)
    return write.moves_money and field.key in ("processedat", "refundedat")


def _has_new_id(fields: list[_Field], write: WriteContext) -> bool:
    ids = [f.value for f in fields if f.is_id and f.is_reference and words.key(f.subject) in _UNNAMED]
    return bool(ids) and not any(map(write.was_sent, ids))


def _has_sign_of_success(fields: list[_Field], own: list[_Field], write: WriteContext) -> bool:
    echoed = [field for field in fields if field not in own and not field.is_reference]
    is_terse = not any(" " in str(field.value) for field in own)
    return (
        _has_new_id(fields, write)
        or (write.creates and is_terse and any(field.is_reference for field in own))
        or (len(echoed) > 1 and not (write.moves_money or write.cancels))
        or (len(own) == 1 and own[0].value is True and own[0].key in write.done_words)
        or any(_is_report(field, write) for field in own)
    )


def _is_report(field: _Field, write: WriteContext) -> bool:
    if isinstance(field.value, str):
        return field.key in words.EXPLANATION_FIELDS and reports_success(field.value, write)
    if field.value is True:
        is_ended = write.cancels and field.key in ("deleted", "removed")
        return is_ended or field.key in words.WRAPPERS or _is_named_for(field, write)
    is_balance = write.moves_money and "balance" in field.parts and isinstance(field.value, int | float)
    return is_balance or bool(field.value and _is_row_count(field, write))


def _denials(fields: list[_Field], write: WriteContext, claims_success: bool) -> Iterator[_Field]:
    own = [field for field in fields if not write.was_sent(field.value)]
    has_echo = any(write.was_sent(field.value) and not field.is_reference for field in fields)
    counts = [field for field in own if _is_row_count(field, write)]
    if not any(field.value for field in counts):
        yield from counts
    differing = [field for field in own if field.name in write.arguments and not field.is_id]
    if differing and not (has_echo or write.moves_money or write.cancels):
        yield from differing
    passed_on = words.JOB_WORDS | (set() if claims_success else words.CASE_WORDS)
    for field in own:
        is_no = (
            field.value is False and field.key.removeprefix("is") in words.WRAPPERS | words.ELIGIBILITY_FLAGS
        )
        is_missing = field.value in (None, False) and write.is_about(field.name) and not field.is_id
        is_passed_on = field.is_reference and passed_on.intersection(words.split(field.subject)[:1])
        if is_no or is_missing or (is_passed_on and (write.moves_money or write.cancels)):
            yield field


def _is_row_count(field: _Field, write: WriteContext) -> bool:
    is_named = field.parts & (words.ROW_COUNTS | words.DONE) or words.stem(field.name) in write.action
    return type(field.value) is int and bool(is_named or field.parts == {"count"})


def _is_named_for(field: _Field, write: WriteContext) -> bool:
    return write.verb in map(words.stem, field.parts)


def _is_blank(field: _Field, write: WriteContext) -> bool:
    """A null says nothing, unless it stands where the result should be."""
    is_result = field.key in words.WRAPPERS | words.SUCCESS_FLAGS or write.is_about(field.name)
    return field.value is None and not (is_result or _is_named_for(field, write))
