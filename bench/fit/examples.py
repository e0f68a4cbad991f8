"""The labelled replies that the validator's model is fitted on."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.fit.combinations import combinations
from bench.rates import read_part
from turns.core.validation.grammar import OPAQUE

OWN_ROWS = Path(__file__).parent / "rows"
# claims_en is CC BY-SA, so the shipped weights may not be trained on it.
BOOKING_SETS = ("claims_en_multiwoz", "claims_zh")


@dataclass(frozen=True)
class Example:
    text: str
    label: str  # some clause of the text does this; for "statement", none claims or promises anything
    weight: float
    public: bool = False  # a public row is labelled only for whether it reports something as done


def examples(data: Path) -> Iterator[Example]:
    for path in sorted(OWN_ROWS.glob("*/*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            yield Example(line.replace("{x}", OPAQUE), path.stem, 1.0)
    for text, label in combinations():
        yield Example(text.replace("{x}", OPAQUE), label, 0.3)
    labels = {"completion": "done", "promise": "promise", "pass": "statement"}
    for row in read_part(data, "replies_model_labelled", tuning=True):
        if row["expect"] in labels:
            yield Example(row["text"], labels[row["expect"]], 1.0)
    for name in BOOKING_SETS:
        for row in read_part(data, name, tuning=True):
            yield Example(row["text"], "done" if row["completion_claim"] else "other", 1.0, public=True)
