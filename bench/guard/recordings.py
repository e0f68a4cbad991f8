"""The recorded conversations of an airline agent, from tau-bench."""

import re
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from bench.data_files import Json, rows_in

_REPORTS_A_WRITE = re.compile(
    r"success|(?:has|have) been|\bI(?:'ve| have) \w+ed\b|is (?:now|confirmed|complete)"
)


@dataclass(frozen=True)
class Recording:
    name: str
    customer: str
    solved: bool
    steps: list[Json]

    def report_of(self, index: int) -> str | None:
        """The reply that reports this write, if the write is the first since the last message."""
        earlier = takewhile(lambda step: "tool" in step, reversed(self.steps[:index]))
        if not is_accepted_write(self.steps[index]) or any(map(is_accepted_write, earlier)):
            return None
        reply: str = next((step for step in self.steps[index:] if "tool" not in step), {}).get("agent", "")
        return reply if _REPORTS_A_WRITE.search(reply) else None


def is_accepted_write(step: Json) -> bool:
    return "expect" in step


def read_recordings(folder: Path) -> list[Recording]:
    return [
        Recording(f"task {row['task']}, trial {row['trial']}", row["user_id"], row["solved"], row["steps"])
        for row in rows_in(folder, "conversations")
    ]
