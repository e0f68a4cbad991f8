"""Takes off the packaging of GraphQL, JSON:API and gateways, so that a record's fields stand together."""

from contextlib import suppress

from turns.adapters.tools import status_words as words
from turns.adapters.tools.response_body import UnreadableError, parse


def unwrapped(answer: object) -> object:
    plain = _plain("result", answer)
    return (
        plain
        if plain is None or isinstance(plain, dict) or (isinstance(plain, list) and plain)
        else {"result": plain}
    )


def _plain(field: str, value: object) -> object:
    if isinstance(value, str) and words.key(field) in words.WRAPPERS and value.startswith(("{", "[")):
        with suppress(UnreadableError):
            value = parse(value.encode())
    if isinstance(value, list):
        return [_plain(field, entry) for entry in value]
    if not isinstance(value, dict):
        return value
    for name in ("edges", "nodes", "node"):
        if name in value and value.keys() <= {name, "cursor", "pageInfo", "totalCount", "__typename"}:
            return _plain(field, value[name])
    if "type" in value and isinstance(value.get("attributes"), dict):
        value = {name: part for name, part in value.items() if name != "attributes"} | value["attributes"]
    return {name: _plain(name, part) for name, part in value.items()}
