"""Whether a 2xx that neither refuses nor defers in words that we know shows the write.

A list of the ways to refuse would always miss one. So success needs a sign, and every other field must be
explained: it was sent, or its name and its value are those of an ordinary record.
"""

import re

from turns.adapters.tools import record_words
from turns.adapters.tools import status_words as words
from turns.adapters.tools.body_fields import Field, fields_of
from turns.adapters.tools.body_messages import is_remark, reports_success
from turns.adapters.tools.body_signals import Signal, plain_value
from turns.adapters.tools.write_context import WriteContext

_UNNAMED = words.WRAPPERS | {"transaction", "transactionid"}
_VERDICTS = ("status", "state", "code", "result")
# A number or a time.
_FIGURE = re.compile(r"-?\d[-+\d:.TZ ]*")
# One of those, or an id.
_TOKEN = re.compile(r"[!-~]*\d[!-~]*( [\d:]+)?")


def unexplained_signals(
    answer: object, signals: list[Signal], write: WriteContext, status: int
) -> list[Signal]:
    """For an answer whose own signals are all of success: the parts that may yet be a refusal."""
    if answer is None:
        return []
    judged = [(signal.field, signal.value) for signal in signals]
    fields = [f for f in fields_of(answer) if (f.name, plain_value(f.name, f.value)) not in judged]
    own = [field for field in fields if not write.was_sent(field.value)]
    done = [signal for signal in signals if signal.meaning == "done"]
    if _is_changed_resource(fields, done, write):
        # Its other fields were there before the write.
        messages = [field for field in own if field.value and field.key in words.MESSAGE_FIELDS]
        doubts = [field for field in messages if not _is_explained(field, write)]
    elif signals or status == 201 or _has_sign_of_success(fields, own, write):
        doubts = [f for f in own if not (_is_explained(f, write) or _is_background(f, done, write))]
        doubts += _denials(fields, own, write)
    else:
        doubts = [field for field in own if field.value is not None or _stands_for_result(field, write)]
    doubts.sort(key=lambda field: field.key not in words.EXPLANATION_FIELDS)
    return [Signal(field.name, field.value, "unrecognised") for field in doubts]


def has_new_record(answer: object, write: WriteContext) -> bool:
    return any(_is_receipt(field, write) for field in fields_of(answer))


def _is_receipt(field: Field, write: WriteContext) -> bool:
    return field.is_reference and not write.was_sent(field.value) and write.is_about(field.subject)


def _is_changed_resource(fields: list[Field], done: list[Signal], write: WriteContext) -> bool:
    """The stored record that the write was to change, with the change in it."""
    named = [field for field in fields if field.is_reference and str(field.value).lower() in write.values]
    if not named:
        return False
    if write.cancels:
        has_time = any(f.value and f.is_time and f.parts & words.CANCELLED for f in fields)
        return has_time or any(s.of_resource and str(s.value).lower() in words.CANCELLED for s in done)
    # A refusal may repeat the request, but a stored record has parts and ids of its own.
    ids = [f for f in fields if f.is_reference and not (write.was_sent(f.value) or words.is_trace_id(f.name))]
    depth = min(len(field.parents) for field in named)
    is_new = any(_is_receipt(field, write) for field in ids if len(field.parents) <= depth)
    if is_new or not ids or all(len(field.parents) <= depth for field in fields):
        return False
    sent = {str(field.value).lower() for field in named}
    changed = [f for f in fields if not f.is_reference and _is_change(f.value, write.values - sent, write)]
    if write.amounts:
        return any(field.parent not in _UNNAMED for field in changed)
    return bool(changed) or len(sent) > 1


def _is_change(value: object, changes: set[str], write: WriteContext) -> bool:
    """A back end may complete what it is sent: "1 Main St" comes back as "1 MAIN STREET"."""
    starts = tuple(letters for each in changes if len(letters := words.key(each)) > 4)
    return write.was_sent(value) or (isinstance(value, str) and words.key(value).startswith(starts))


def _has_sign_of_success(fields: list[Field], own: list[Field], write: WriteContext) -> bool:
    ids = [f.value for f in fields if f.is_id and f.is_reference and words.key(f.subject) in _UNNAMED]
    echoed = [f for f in fields if not f.is_reference and _is_change(f.value, write.values, write)]
    return (
        (bool(ids) and not any(map(write.was_sent, ids)))
        or any(
            _is_receipt(f, write) or (write.creates and f.is_reference and not words.is_trace_id(f.name))
            for f in own
        )
        or (len(echoed) > 1 and not (write.moves_money or write.cancels))
        or any(_is_report(field, write) for field in own)
    )


def _is_report(field: Field, write: WriteContext) -> bool:
    if field.is_time:
        return bool(field.value and write.cancels and field.parts & words.CANCELLED)
    if isinstance(field.value, str):
        return field.key in words.EXPLANATION_FIELDS and reports_success(field.value, write)
    if field.value is True:
        ended = write.done_words | words.WRAPPERS | (words.ENDED if write.cancels else set())
        return field.key in ended or write.verb in map(words.stem, field.parts)
    is_balance = write.moves_money and "balance" in field.parts and isinstance(field.value, int | float)
    return is_balance or bool(field.value and _is_row_count(field, write))


def _is_explained(field: Field, write: WriteContext) -> bool:
    if field.value is None:
        return True
    # A gateway's wrapper is named for the call, as `alipay_trade_refund_response` is.
    parents = [name for name in field.parents if not name.lower().endswith("response")]
    if not all(_is_known_name(name, write) for name in (*parents, field.name)):
        return False
    text = str(field.value)
    if (
        field.key in record_words.LINKS
        or field.is_id
        or words.stem(field.last_word) in record_words.FREE_TEXT
    ):
        return field.key != "name" or words.FAILED.isdisjoint(words.split(text))  # an error has a name too
    if field.key == "state" and re.fullmatch("[A-Z]{2}", text):
        return True  # a province, or it would be a signal
    if field.last_word in _VERDICTS and not _is_code_of_record(field):
        return reports_success(text, write)
    if isinstance(field.value, bool):
        is_setting = field.last_word in record_words.SETTINGS
        return is_setting or (field.value and (field.key == "acknowledged" or _is_report(field, write)))
    if _TOKEN.fullmatch(text):
        return field.key not in words.EXPLANATION_FIELDS or text == "0"
    return text.lower() in words.NO_ERROR or reports_success(text, write) or is_remark(text, write)


def _is_known_name(name: str, write: WriteContext) -> bool:
    known = record_words.FIELD_NAMES | write.stems
    known |= {words.stem(word) for argument in write.arguments for word in words.split(argument)}
    ended = write.done_words | words.OK | {"create", "update"} | (words.ENDED if write.cancels else set())
    is_known = (word in ended or words.stem(word) in known for word in words.split(name))
    return words.key(name) in record_words.LINKS or all(is_known)


def _is_code_of_record(field: Field) -> bool:
    kinds = {"confirmation", "booking", "postal", "zip", "country", "province", "currency", "tracking"}
    return field.last_word == "code" and bool(field.parts & kinds)


def _is_background(field: Field, done: list[Signal], write: WriteContext) -> bool:
    """Beside a status of success: why the customer asked, the order that was refunded, figures and times."""
    is_of_order = write.moves_money and words.stem(field.parent) in write.stems - write.action
    is_figure = field.is_id or (_FIGURE.fullmatch(str(field.value)) and field.last_word not in _VERDICTS)
    # A gateway's own "success" is only about the request.
    has_ended = any(str(signal.value).lower() not in ("success", "true") for signal in done)
    return bool(done) and (is_of_order or field.key == "reason" or (has_ended and bool(is_figure)))


def _denials(fields: list[Field], own: list[Field], write: WriteContext) -> list[Field]:
    """Ordinary fields whose values say no: no rows, the old address, or nothing where the result belongs."""
    counts = [field for field in own if _is_row_count(field, write)]
    denials = [field for field in counts if not (field.value or "upserted" in field.parts)]
    has_echo = any(not f.is_reference and _is_change(f.value, write.values, write) for f in fields)
    if not (has_echo or write.moves_money or write.cancels):
        denials += [field for field in own if field.name in write.arguments and not field.is_id]
    has_id = any(field.is_id and field.is_reference and not words.is_trace_id(field.name) for field in own)
    for field in own:
        is_unset = field.is_time and field.parts & _endings(write)
        is_missing = write.is_about(field.subject) and not (field.is_id and has_id)
        if field.value in (None, 0) and (is_unset or is_missing) and field.value is not False:
            denials.append(field)
    return denials


def _endings(write: WriteContext) -> frozenset[str]:
    """What has a time once the write has ended, as in `processed_at`."""
    if write.cancels:
        return words.CANCELLED
    return frozenset(
        ["approved", "confirmed", *(write.done_words - {"updated"} if write.moves_money else ())]
    )


def _is_row_count(field: Field, write: WriteContext) -> bool:
    is_named = field.parts & (words.ROW_COUNTS | words.DONE) or words.stem(field.name) in write.action
    return type(field.value) is int and bool(is_named or field.parts == {"count"})


def _stands_for_result(field: Field, write: WriteContext) -> bool:
    is_result = field.key in words.WRAPPERS | words.SUCCESS_FLAGS or write.is_about(field.name)
    return is_result or field.is_id or write.verb in map(words.stem, field.parts)
