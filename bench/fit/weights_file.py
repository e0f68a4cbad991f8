import json
from collections.abc import Mapping


def as_lines(table: Mapping[str, object]) -> str:
    """JSON with one feature a line, so that a change of weights has a readable diff."""
    lines = (
        f"{json.dumps(key, ensure_ascii=False)}:{json.dumps(row, separators=(',', ':'))}"
        for key, row in table.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"
