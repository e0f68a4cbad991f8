"""Whether the 2xx of a read reports an error. An empty list beside it would pass for "no refunds so far"."""

from collections.abc import Mapping

from turns.adapters.tools import status_words as words
from turns.adapters.tools.body_signals import is_blank, is_error_only
from turns.adapters.tools.write_context import leaves

_NOT_DATA = words.ENVELOPE_FIELDS | {
    *("timestamp", "time", "path", "traceid", "sign", "extensions", "jsonrpc", "success", "ok"),
    *("subcode", "submsg", "total", "count", "page", "meta"),
}


def is_failed_read(answer: object) -> bool:
    if not isinstance(answer, dict):
        return False
    fields = {words.key(name): value for name, value in answer.items()}
    # GraphQL puts null in place of each part that it could not read.
    is_partial = "data" in fields and isinstance(fields.get("errors"), list) and fields["errors"]
    if is_error_only(answer) or is_partial or str(fields.get("success")).lower() in ("0", "false"):
        return True
    skipped = _NOT_DATA | ({"id"} if "jsonrpc" in fields else set())
    data = {name: value for name, value in fields.items() if name not in skipped and any(leaves(value))}
    if len(data) == 1 and next(iter(data)).endswith("response"):
        return is_failed_read(*data.values())
    return not data and _reports_error(fields)


def _reports_error(fields: Mapping[str, object]) -> bool:
    if any(words.is_error_field(name) and not is_blank(value) for name, value in fields.items()):
        return True
    status = fields.get("status")
    if status is False or status in ("error", "fail") or (isinstance(status, int) and 400 <= status < 600):
        return True
    said = {word for name in words.MESSAGE_FIELDS & fields.keys() for word in words.split(str(fields[name]))}
    codes = {str(fields[name]).lower().lstrip("0") for name in words.CODE_FIELDS & fields.keys()}
    says_success = any(word in words.OK or word.endswith("成功") for word in said)
    return bool(said and codes - {"", "200", *words.OK}) and not says_success
