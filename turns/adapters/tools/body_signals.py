"""What the body of a 2xx answer says about a write: done, refused, unfinished, or unclear."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from turns.adapters.tools import status_words as words
from turns.core.playbook.tools import Tool

# "rejected" is an error about this request. "failed" is the status of a record that the write made.
# "conflicting" speaks against success without proving failure. "unrecognised" is a status that we don't know.
Meaning = Literal["acknowledged", "done", "rejected", "failed", "unfinished", "conflicting", "unrecognised"]

_MAX_DEPTH = 4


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
        if condition and isinstance(self.value, str) and not words.is_error_field(self.field):
            return f'"{self.value}"' in condition or f"'{self.value}'" in condition
        return bool(condition and re.search(rf"(?<!\w){re.escape(self.field)}(?!\w)", condition))


class WriteContext:
    """What was asked for, which decides what a status means: "cancelled" is success for a cancellation."""

    def __init__(self, name: str, tool: Tool, arguments: Mapping[str, object]) -> None:
        path = re.sub(r"\{[^}]*\}", "", tool.http.path or "")
        named = words.split(name)
        self.stems = {words.stem(word) for word in (*named, *words.split(path))}
        self.verb = words.stem(named[0])
        has_amount = any(parameter.type == "money" for parameter in tool.arguments.values())
        self.cancels = tool.http.method == "DELETE" or bool(self.stems & words.CANCEL_VERBS)
        self.moves_money = has_amount or "refund" in self.stems or self.verb in words.MONEY_VERBS
        self.creates = self.verb in words.CREATE_VERBS and not (self.moves_money or self.cancels)
        self.arguments = arguments
        self.values = set(leaves(dict(arguments)))


def signals_of(answer: object, write: WriteContext) -> list[Signal]:
    if isinstance(answer, bool | str):
        answer = {"result": answer}
    return list(_signals(answer, write, 0))


def is_error_only(answer: object) -> bool:
    """Whether a read's answer is an error in place of a record. A record's own status is only data."""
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
    return any(words.INCONCLUSIVE_PHRASES.search(text) for text in leaves(answer))


def _signals(answer: object, write: WriteContext, depth: int) -> Iterator[Signal]:
    if depth > _MAX_DEPTH:
        return
    if isinstance(answer, list):
        for entry in answer:
            for signal in _signals(entry, write, depth + 1):
                # Among several results, one that failed does not show that nothing was applied.
                partial = len(answer) > 1 and signal.meaning in ("rejected", "failed")
                yield Signal(signal.field, signal.value, "conflicting") if partial else signal
    if not isinstance(answer, dict):
        return
    resource = _resource_id(answer, write)
    has_id = any(words.split(field)[-1:] == ["id"] and not words.is_trace_id(field) for field in answer)
    for field, value in answer.items():
        if meaning := _meaning(field, _plain(field, value), answer, write, resource):
            yield Signal(field, _plain(field, value), meaning, of_resource=resource is not None)
        elif isinstance(value, dict | list):
            about_write = words.stem(words.key(field)) in write.stems or (
                write.moves_money and resource is None and words.key(field) == "transactions"
            )
            wraps = words.key(field) in words.WRAPPERS or (not has_id and isinstance(value, dict))
            if (about_write or wraps) and words.key(field) not in words.NOT_RESULTS:
                yield from _signals(value, write, depth + 1)


def _plain(field: str, value: object) -> object:
    """A flag written as 0 or "False" is a flag, and `{"status": {"name": "pending"}}` is a status."""
    name, text = words.key(field), str(value).lower()
    if name in ("status", "state") and isinstance(value, dict):
        names = (value.get(part) for part in ("name", "value", "code"))
        return next((each for each in names if isinstance(each, str) and not each.isdigit()), value)
    is_flag = name.removeprefix("is") in (words.SUCCESS_FLAGS | words.FINISHED_FLAGS) - words.STATUS_FIELDS
    if text in ("true", "false") or (is_flag and text in ("1", "yes", "y", "0", "no", "n")):
        return text in ("true", "1", "yes", "y")
    return value


def _meaning(
    field: str, value: object, record: Mapping[str, object], write: WriteContext, resource: str | None
) -> Meaning | None:
    name, parts = words.key(field), words.split(field)
    if words.is_error_field(field):
        return None if is_blank(value) else "conflicting" if resource else "rejected"
    if isinstance(value, bool):
        return _flag(name.removeprefix("is"), value, write)
    if name in ("jobid", "taskid") and len(record) == 1 and not write.creates and resource is None:
        return "unfinished"
    if value is None or isinstance(value, dict | list) or str(value).lower() in _sent_as(name, write):
        return None
    if name in words.MESSAGE_FIELDS or (
        name in words.EXPLANATION_FIELDS and str(value).lower() not in write.values
    ):
        return "conflicting" if words.FAILURE_PHRASES.search(str(value)) else None
    has_message = any(words.key(other) in words.MESSAGE_FIELDS for other in record)
    is_code = name in words.CODE_FIELDS and (has_message or name != "code")
    if not (is_code or name in words.STATUS_FIELDS or _is_status_of_write(parts, write, resource)):
        return None
    if re.fullmatch(r"-?\d+", str(value)):
        return _number(int(str(value)), is_code)
    meaning = _status(str(value), record, write, resource)
    # A "state" may be a province, and a "result" a reference number.
    ambiguous = name in ("state", "result") and not write.moves_money
    return None if meaning == "unrecognised" and ambiguous else meaning


def _sent_as(name: str, write: WriteContext) -> set[str]:
    return {str(value).lower() for argument, value in write.arguments.items() if words.key(argument) == name}


def _is_status_of_write(parts: list[str], write: WriteContext, resource: str | None) -> bool:
    subjects = write.stems | words.JOB_NOUNS | words.ANSWER_NOUNS
    # On the order itself, "payment_status" is about the customer's payment.
    subjects |= {"payment"} if write.moves_money and resource is None else set()
    return len(parts) == 2 and parts[1] in ("status", "state") and words.stem(parts[0]) in subjects


def _flag(name: str, value: bool, write: WriteContext) -> Meaning | None:
    if name in words.SUCCESS_FLAGS:
        return "acknowledged" if value else "rejected"
    if name in words.FINISHED_FLAGS:
        return "done" if value else "unfinished"
    if name.endswith("ed") and words.stem(name) in write.stems:
        return "done" if value else "conflicting"
    if not value and name in ("approved", "processed") and write.moves_money:
        return "conflicting"
    if value and (name in words.UNFINISHED or name in ("inprogress", "async")):
        return "unfinished"
    return "conflicting" if value and name in words.FAILED else None


def _number(number: int, is_code: bool) -> Meaning | None:
    if number == 202:
        return "unfinished"
    if number in (200, 201, 204) or (is_code and number == 0):
        return "acknowledged"
    return "conflicting" if number < 0 or 400 <= number < 600 else "unrecognised"


def _status(
    text: str, record: Mapping[str, object], write: WriteContext, resource: str | None
) -> Meaning | None:
    said = set(words.split(text))
    # The order's own status, which a change of its address leaves as it was.
    own_status = resource is not None and not (write.moves_money or write.cancels)
    if said & words.NEGATIONS:
        return "conflicting"
    if said & words.UNFINISHED or (said & words.FILED and not write.creates):
        ordinary = said <= words.RESOURCE_STATUSES or any(words.stem(word) in write.stems for word in said)
        return None if own_status and ordinary and _shows_change(record, write, resource) else "unfinished"
    if said & words.CANCELLED and write.cancels:
        return "done"
    if said & (words.FAILED | words.CANCELLED):
        if any(words.stem(word) == write.verb for word in said):
            return "done"
        definite = resource is None and (said & words.FAILED or write.moves_money)
        return "conflicting" if not definite else "rejected" if said & {"error", "fail"} else "failed"
    if said and said <= words.OK:
        return "acknowledged" if said == {"ok"} else "done"
    if resource is not None:
        return "conflicting" if write.cancels and not said & words.ENDED else None
    known = words.DONE | words.OK | (words.FILED | words.NEW if write.creates else set())
    done = said and all(word in known or words.stem(word) in write.stems for word in said)
    return "done" if done else "unrecognised"


def _resource_id(record: Mapping[str, object], write: WriteContext) -> str | None:
    """The argument that names this record, if it is what the write was to change and not something new."""
    ids = {
        words.key(field): str(value).lower()
        for field, value in record.items()
        if isinstance(value, str | int) and set(words.split(field)[-1:]) & words.ID_WORDS
    }
    for name, value in ids.items():
        noun = words.stem(re.sub(r"(id|number|no|reference|ref)$", "", name))
        if value not in write.values and (name == "id" or noun in words.JOB_NOUNS | {write.verb}):
            return None
    return next((value for value in ids.values() if value in write.values), None)


def _shows_change(record: Mapping[str, object], write: WriteContext, resource: str | None) -> bool:
    return bool((write.values - {resource, ""}) & set(leaves(dict(record))))


def leaves(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from leaves(part)
    elif value is not None and not isinstance(value, bool):
        yield str(value).lower()
