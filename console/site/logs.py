"""One JSON object a line. A line carries ids and never a customer's text."""

import json
import logging
import traceback
from datetime import UTC, datetime
from uuid import UUID

_BUILT_IN = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Plain values only: libraries attach whole requests and task arguments as extras.
        ids = {
            name: value
            for name, value in vars(record).items()
            if name not in _BUILT_IN and isinstance(value, str | int | float | UUID)
        }
        line: dict[str, object] = {
            **ids,
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        if record.exc_info and record.exc_info[1]:
            line["errors"] = _chain(record.exc_info[1])
        return json.dumps(line, default=str)


def _chain(error: BaseException | None) -> list[dict[str, object]]:
    """Each error's type and place, without its message, which tends to quote the value that caused it."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return [
        {
            "type": f"{type(link).__module__}.{type(link).__qualname__}",
            "stack": [
                f"{frame.f_code.co_filename}:{line} in {frame.f_code.co_name}"
                for frame, line in traceback.walk_tb(link.__traceback__)
            ],
        }
        for link in chain
    ]


def record_activity() -> None:
    """Log Warrant's ordinary work too, as a long-running process should."""
    for package in ("approvals", "console", "traces", "turns"):
        logging.getLogger(package).setLevel(logging.INFO)
