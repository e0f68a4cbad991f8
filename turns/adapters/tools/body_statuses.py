"""What a status or a code in a write's answer means."""

import re
from collections.abc import Mapping
from typing import Literal

from turns.adapters.tools import status_words as words
from turns.adapters.tools.body_messages import reports_success
from turns.adapters.tools.write_context import WriteContext, leaves

# "rejected" is an error about this request. "failed" is the status of a record that the write made.
# "conflicting" speaks against success without proving failure. "unrecognised" is a status that we don't know.
Meaning = Literal["acknowledged", "done", "rejected", "failed", "unfinished", "conflicting", "unrecognised"]


def status_meaning(
    field: str, text: str, record: Mapping[str, object], write: WriteContext, resource: str | None
) -> Meaning | None:
    name = words.key(field)
    of_subject = re.fullmatch(r"(.*)(?:status|state)(?:name|text)?", name)
    messages = [str(value) for other, value in record.items() if words.key(other) in words.MESSAGE_FIELDS]
    is_code = name in words.CODE_FIELDS and (bool(messages) or "data" in record or name != "code")
    is_number = re.fullmatch(r"-?\d{1,18}", text)
    meaning = _number(int(text), is_code) if is_number else _status(text, record, write, resource)
    is_own = of_subject and _is_status_of_write(of_subject[1], write, resource)
    if not (is_code or is_own or name in words.STATUS_FIELDS):
        # Any other status of a new record, such as "approval_status", can only speak against it.
        may_say = of_subject or name in words.VERDICT_FIELDS or text.lower() in words.FAILED
        is_against = meaning in ("unfinished", "failed", "rejected") and not write.creates
        if not (may_say and is_against and resource is None):
            return None
        return "unfinished" if meaning == "unfinished" else "conflicting"
    if meaning != "unrecognised":
        return meaning
    # A status of 0 is as often a no.
    if (
        (is_number or len(text) == 1)
        and text != "0"
        and any(set(words.split(each)) & words.OK for each in messages)
    ):
        return "acknowledged" if all(reports_success(each, write) for each in messages) else meaning
    is_province = name == "state" and not (words.ADDRESS_FIELDS | {"status"}).isdisjoint(record)
    is_reference = name == "result" and not write.moves_money and re.search(r"\D\d", text)
    return None if is_province or is_reference else meaning


def _is_status_of_write(subject: str, write: WriteContext, resource: str | None) -> bool:
    subjects = write.stems | words.JOB_NOUNS | words.ANSWER_NOUNS | {""}
    if write.moves_money:
        # On the order itself, "payment_status" is about the customer's payment.
        subjects |= {"payment" if resource is None else "financial"}
    return words.stem(subject) in subjects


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
    if resource is not None and write.amounts and said == {"partially", "refunded"}:
        return None
    if said & words.UNFINISHED or said & (words.FILED - write.done_words):
        ordinary = said <= words.RESOURCE_STATUSES or any(words.stem(word) in write.stems for word in said)
        return None if own_status and ordinary and _shows_change(record, write, resource) else "unfinished"
    if said & words.CANCELLED and write.cancels and said.isdisjoint(words.FAILED):
        return "done"
    if said & (words.FAILED | words.CANCELLED):
        # "rejected" is what `reject_claim` is for, but "cancel_failed" is not what `cancel_order` is for.
        if all(words.stem(word) == write.verb for word in said & (words.FAILED | words.CANCELLED)):
            return "done"
        definite = resource is None and (said & words.FAILED or write.moves_money)
        return "conflicting" if not definite else "rejected" if said & {"error", "fail"} else "failed"
    return _ended(text, write, resource)


def _ended(text: str, write: WriteContext, resource: str | None) -> Meaning | None:
    said = set(words.split(text))
    if said == {"done"} and resource is not None and write.cancels:
        return "conflicting"  # the order may be what is done
    if said and said <= words.OK:
        return "acknowledged" if said == {"ok"} else "done"
    if len(said) == 1 and text.lower().endswith("ed") and words.stem(text.lower()) in write.action:
        return "done"
    if resource is not None:
        return "conflicting" if write.cancels and not said & words.ENDED else None
    known = write.done_words | words.OK | (words.NEW if write.creates else set())
    done = said and all(word in known or words.stem(word) in write.stems for word in said)
    return "done" if done else "unrecognised"


def _shows_change(record: Mapping[str, object], write: WriteContext, resource: str | None) -> bool:
    return bool((write.values - {resource, ""}) & set(leaves(dict(record))))
