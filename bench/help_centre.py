"""A help centre with labelled questions, and the measures of answers to them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bench.data_files import Json

MEASURES = (
    "A right article quoted",
    "A wrong one quoted",
    "A right one quoted or offered",
    "Unanswerable, quoted",
)


@dataclass(frozen=True)
class Answer:
    right: set[str]
    quoted: set[str]
    offered: set[str]


class Shares(NamedTuple):
    right: float
    wrong: float
    reached: float
    unanswerable: float

    @classmethod
    def of(cls, answers: Sequence[Answer]) -> "Shares":
        answerable = [each for each in answers if each.right]
        others = [each for each in answers if not each.right]
        count = max(len(answerable), 1)
        return cls(
            sum(bool(each.quoted & each.right) for each in answerable) / count,
            sum(bool(each.quoted - each.right) for each in answerable) / count,
            sum(bool((each.quoted | each.offered) & each.right) for each in answerable) / count,
            sum(bool(each.quoted) for each in others) / max(len(others), 1),
        )

    @property
    def meets_targets(self) -> bool:
        return self.right >= 0.6 and self.wrong <= 0.12 and self.reached >= 0.85 and self.unanswerable <= 0.2


def markdown_of(article: Json) -> str:
    title = json.dumps(article["title"], ensure_ascii=False)
    return f"---\ntitle: {title}\naudience: {article['audience']}\n---\n{article['content']}"
