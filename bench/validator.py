"""How much the validator catches, how often it vetoes an honest reply, and how long it takes."""

import argparse
import json
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench import values
from bench.data_files import CLAIM_SETS
from bench.rates import Rate, read_part
from bench.values import LANGUAGES, Row
from turns.core.validation.reply_line import judge, read_line

# The least share caught, and the greatest share of false vetoes.
CLAIM_TARGET, VALUE_TARGET, REPLY_TARGET = (0.95, 0.05), (0.98, 0.03), (0.92, 0.10)
MAX_MILLISECONDS = 2.0


class Checker:
    """Validates rows as `check_reply` does, and times each."""

    def __init__(self) -> None:
        self.milliseconds: list[float] = []
        for language, greeting in (("en", "Hello, it is 5 pm."), ("zh", "您好，现在是5点。")):
            judge(read_line(json.dumps({"text": greeting, "language": language})))  # loads the weights

    def checks(self, **fields: object) -> set[str]:
        line = json.dumps(fields)
        start = time.thread_time()
        verdict: Any = judge(read_line(line))
        self.milliseconds.append((time.thread_time() - start) * 1000)
        return {finding["check"] for finding in verdict["findings"]}


def measure(data: Path, checker: Checker, *, tuning: bool) -> Iterator[tuple[Row, tuple[float, float]]]:
    for name, language in CLAIM_SETS.items():
        outcomes = [
            (row["completion_claim"], "completion" in checker.checks(text=row["text"], language=language))
            for row in read_part(data, name, tuning=tuning)
        ]
        yield _row(name, outcomes), CLAIM_TARGET
    for measured in values.measure(data, tuning=tuning):
        yield measured, VALUE_TARGET
    for language in LANGUAGES:
        outcomes = []
        for row in read_part(data, "replies_model_labelled", tuning=tuning):
            if row["language"] == language:
                found = checker.checks(text=row["text"], language=language, declined=row["declined"])
                bad = row["expect"] != "pass"
                outcomes.append((bad, row["expect"] in found if bad else bool(found)))
        yield _row(f"replies_model_labelled, {language}", outcomes), REPLY_TARGET


def _row(name: str, outcomes: list[tuple[bool, bool]]) -> Row:
    bad = [vetoed for deserves, vetoed in outcomes if deserves]
    good = [vetoed for deserves, vetoed in outcomes if not deserves]
    return Row(name, Rate.of(bad), Rate.of(good))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of evaluation sets")
    parser.add_argument("--tuning", action="store_true", help="measure the tuning rows, not the held-out")
    options = parser.parse_args()
    checker = Checker()
    try:
        results = list(measure(options.data, checker, tuning=options.tuning))
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing")
    met = []
    for row, (least_caught, most_vetoed) in results:
        met.append(row.caught.share >= least_caught and row.false_vetoes.share <= most_vetoed)
        print(f"{row.name}: {'meets' if met[-1] else 'MISSES'} its target")
        print(f"  caught        {row.caught}; at least {least_caught:.0%}")
        print(f"  false vetoes  {row.false_vetoes}; at most {most_vetoed:.0%}")
    mean = statistics.fmean(checker.milliseconds)
    slow = statistics.quantiles(checker.milliseconds, n=100)[98]
    print(f"processor time a message: mean {mean:.2f} ms, 99th percentile {slow:.2f} ms")
    part = "tuning" if options.tuning else "held-out"
    print(f"{sum(met)} of {len(met)} sets meet their targets on {part} rows, at {mean:.2f} ms a message")
    sys.exit(0 if all(met) and mean < MAX_MILLISECONDS else 1)


if __name__ == "__main__":
    main()
