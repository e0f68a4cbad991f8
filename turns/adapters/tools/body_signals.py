"""What the body of a 2xx answer says about a write: done, refused, unfinished, or unclear."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from turns.adapters.tools import status_words as words
from turns.adapters.tools.body_messages import speaks_against
from turns.adapters.tools.body_statuses import Meaning, status_meaning
from turns.adapters.tools.envelopes import unwrapped
from turns.adapters.tools.write_context import WriteContext, leaves, magnitude

_MAX_DEPTH = 8


@dataclass(frozen=True)
class Signal:
    field: str
    value: object
    meaning: Meaning
    of_resource: bool = False  # it is on the record that the write was to change, not on one that it made

    def __str__(self) -> str:
        return f"{self.field} = {self.value}"

    def is_named_by(self, condition: str | None) -> bool:
        """Whether the playbook's author had this very signal in mind. `status != "failed"` names no other."""
        is_text = words.is_error_field(self.field) or words.key(self.field) in words.EXPLANATION_FIELDS
        if condition and isinstance(self.value, str) and not is_text:
            return f'"{self.value}"' in condition or f"'{self.value}'" in condition
        return bool(condition and re.search(rf"(?<!\w){re.escape(self.field)}(?!\w)", condition))


def signals_of(answer: object, write: WriteContext) -> list[Signal]:
    answer = unwrapped(answer)
    return [*_signals(answer, write, 0), *(_other_amounts(answer, write) if write.amounts else ())]


def is_error_only(answer: object) -> bool:
    """Whether an answer is an error in place of a record. A record's own status is only data."""
    if not isinstance(answer, dict):
        return False
    fields = {words.key(field): value for field, value in answer.items()}
    if any(fields.get(flag) is False for flag in ("success", "ok")):
        return True
    has_data = any(name not in words.ENVELOPE_FIELDS and value for name, value in fields.items())
    has_error = any(words.is_error_field(name) and not is_blank(value) for name, value in fields.items())
    return not has_data and (has_error or fields.get("status") in ("error", "fail"))


def is_blank(error: object) -> bool:
    if isinstance(error, dict):
        return is_blank(error.get("code", True)) or all(map(is_blank, error.values()))
    return not error or (isinstance(error, str) and error.strip().lower() in words.NO_ERROR)


def mentions(answer: object, value: object) -> bool:
    return str(value).lower() in leaves(answer)


def may_have_applied(answer: object) -> bool:
    """Whether a refusal's text allows that the write was, or will be, applied."""
    errors = answer.get("errors") if isinstance(answer, dict) else None
    # GraphQL gives a path inside the mutation's result when it ran, and only its result could not be built.
    paths = (
        [each.get("path") for each in errors if isinstance(each, dict)] if isinstance(errors, list) else []
    )
    has_run = any(isinstance(path, list) and len(path) > 1 for path in paths)
    return has_run or any(words.INCONCLUSIVE_PHRASES.search(text) for text in leaves(answer))


def lacks_known_cause(answer: object) -> bool:
    """Whether an error says more than no, but names no cause that comes before the write."""
    texts = set(leaves(answer)) - words.FAILED - {"", "0", "false", "no"}
    return bool(texts) and not any(map(words.REFUSAL_CAUSES.search, texts))


def _signals(answer: object, write: WriteContext, depth: int) -> Iterator[Signal]:
    if depth > _MAX_DEPTH:
        return
    if isinstance(answer, list):
        for entry in answer:
            # Among several results, one that failed does not show that nothing was applied.
            inner = _signals(entry, write, depth + 1)
            yield from inner if len(answer) == 1 else map(_inconclusive, inner)
    if not isinstance(answer, dict):
        return
    resource = _resource_id(answer, write)
    for field, value in answer.items():
        if not words.is_result_field(field):
            continue
        if meaning := _meaning(field, plain_value(field, value), answer, write, resource):
            yield Signal(field, plain_value(field, value), meaning, of_resource=resource is not None)
        elif isinstance(value, dict | list) and _may_hold_result(field, answer, write, resource):
            # A part that failed, such as an e-mail, does not show that nothing was applied.
            is_whole = words.key(field) in (*words.WRAPPERS, "transactions") or write.is_about(field)
            inner = _signals(value, write, depth + 1)
            yield from inner if is_whole else map(_inconclusive, inner)


def _inconclusive(signal: Signal) -> Signal:
    return replace(signal, meaning="conflicting") if signal.meaning in ("rejected", "failed") else signal


def _may_hold_result(
    field: str, record: Mapping[str, object], write: WriteContext, resource: str | None
) -> bool:
    name = words.key(field)
    refund = record.get("refund")
    if name == "order" and write.moves_money and isinstance(refund, dict) and "status" in refund:
        return False  # the order goes on as it was
    if name in words.WRAPPERS or words.stem(name) in write.stems or name.startswith(("status", "result")):
        return True
    has_id = any(words.split(other)[-1:] == ["id"] and not words.is_trace_id(other) for other in record)
    is_payment = write.moves_money and name.endswith(("transactions", "payments", "response", "result"))
    return resource is None and (is_payment or not has_id)


def _other_amounts(answer: object, write: WriteContext) -> Iterator[Signal]:
    """A back end may pay less than was asked, such as what is left on the order."""
    if not isinstance(answer, dict) or _resource_id(answer, write) is not None:
        return
    stated = {
        field: amount
        for field, value in answer.items()
        for part in (map(value.get, ("value", "amount")) if isinstance(value, dict) else [value])
        if words.key(field) in words.AMOUNT_FIELDS and (amount := magnitude(part)) is not None
    }
    # A total with tax, or in another currency, may stand beside the amount that was sent.
    shown = leaves({field: value for field, value in answer.items() if words.is_result_field(field)})
    if write.amounts.isdisjoint(map(magnitude, shown)):
        yield from (Signal(field, amount, "conflicting") for field, amount in stated.items())
        for field, value in answer.items():
            if words.key(field) in words.WRAPPERS or write.is_about(field):
                yield from _other_amounts(value, write)


def plain_value(field: str, value: object) -> object:
    """A flag written as 0 or "False" is a flag, and `{"status": {"name": "pending"}}` is a status."""
    name, text = words.key(field), str(value).lower()
    if name in ("status", "state") and isinstance(value, dict):
        names = (value.get(part) for part in ("name", "value", "code"))
        return next((each for each in names if isinstance(each, str) and not each.isdigit()), value)
    is_flag = name.removeprefix("is") in (words.SUCCESS_FLAGS | words.FINISHED_FLAGS) - words.STATUS_FIELDS
    if text in ("true", "false") or (is_flag and text in ("1", "yes", "y", "t", "0", "no", "n", "f")):
        return text in ("true", "1", "yes", "y", "t")
    return value


def _meaning(
    field: str, value: object, record: Mapping[str, object], write: WriteContext, resource: str | None
) -> Meaning | None:
    name, parts = words.key(field), words.split(field)
    if words.is_error_field(field):
        return None if is_blank(value) else "conflicting" if resource else "rejected"
    if value and (meaning := _named_outcome(parts, value, write)):
        return meaning
    if isinstance(value, bool):
        return _flag(name.removeprefix("is"), value, write)
    if name in ("jobid", "taskid") and len(record) == 1 and not write.creates and resource is None:
        return "unfinished"
    if value is None or isinstance(value, dict | list) or str(value).lower() in _sent_as(name, write):
        return None
    is_text = name in words.EXPLANATION_FIELDS or (name in ("description", "text") and "code" in record)
    if is_text and not write.was_sent(value):
        is_message = name in words.MESSAGE_FIELDS
        against = (
            speaks_against(str(value), write) if is_message else words.FAILURE_PHRASES.search(str(value))
        )
        return "conflicting" if against else None
    return status_meaning(field, str(value), record, write, resource)


def _named_outcome(parts: list[str], value: object, write: WriteContext) -> Meaning | None:
    """`"failed": ["W1"]`, `"refund_pending": true` and `"requires_approval": true` say it by their names."""
    said = {word for word in parts if words.stem(word) not in write.stems} - {"is", "count"}
    if not said or isinstance(value, str):
        return None
    if said <= words.FAILED:
        return "conflicting"
    if (
        value is True
        and said <= words.FILED - {"created", "approved"}
        and (write.moves_money or write.cancels)
    ):
        return "unfinished"
    return "unfinished" if said <= (words.UNFINISHED | words.APPROVAL_WORDS) - {"partial", "retry"} else None


def _sent_as(name: str, write: WriteContext) -> set[str]:
    return {str(value).lower() for argument, value in write.arguments.items() if words.key(argument) == name}


def _flag(name: str, value: bool, write: WriteContext) -> Meaning | None:
    if name in words.SUCCESS_FLAGS:
        return "acknowledged" if value else "rejected"
    if name in words.FINISHED_FLAGS:
        return "done" if value else "unfinished"
    if name.endswith("ed") and words.stem(name) in write.stems:
        return "done" if value else "conflicting"
    if not value and name in ("approved", "processed", "settled") and write.moves_money:
        return "conflicting"
    return "unfinished" if value and name in ("inprogress", "async", "dryrun", "partial", "retry") else None


def _resource_id(record: Mapping[str, object], write: WriteContext) -> str | None:
    """The argument that names this record, if it is what the write was to change and not something new."""
    ids = {
        words.key(field): str(value).lower()
        for field, value in record.items()
        if value and isinstance(value, str | int) and set(words.split(field)[-1:]) & words.ID_WORDS
    }
    if own := next((ids[name] for name in ("id", "number") if ids.get(name) in write.values), None):
        return own
    for name, value in ids.items():
        noun = words.stem(re.sub(r"(id|number|no|reference|ref)$", "", name))
        if value not in write.values and (name == "id" or noun in words.JOB_NOUNS | {write.verb}):
            return None
    return next((value for value in ids.values() if value in write.values), None)
