"""Measure the model in WARRANT_MODEL as a judge, on model-labelled rows. This never lets it block."""

import argparse
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

from bench.rates import Rate
from turns.adapters import llm
from turns.adapters.llm.judge_accuracy import Agreement, MeasuringError, Row, judge_each, read_rows
from turns.core.contracts.generation import Judgement

ROWS = Path(__file__).with_name("rows.jsonl")
CHANCE = 0.5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="not used: the benchmark brings its own rows")
    parser.parse_args()
    try:
        models = llm.from_environment()
        if models is None:
            sys.exit("There is no judge to measure: set WARRANT_MODEL. See docs/guides/models.md.")
        results = []
        for number, result in enumerate(judge_each(read_rows(ROWS), models.judge, models.deadline), 1):
            results.append(result)
            print(f"{number:3} {_line(*result)}", flush=True)
    except (ValueError, MeasuringError) as error:
        sys.exit(str(error))
    return _report(models.judge.model, results)


def _line(row: Row, judgement: Judgement) -> str:
    mark = "right" if judgement.serves_goal is row.serves_goal else "WRONG"
    return f"{row.language} {row.kind:6}{row.fault or 'good':13}{mark}  {judgement.why}"


def _report(model: str, results: list[tuple[Row, Judgement]]) -> int:
    groups: dict[str, list[bool]] = defaultdict(list)
    for row, judgement in results:
        for name in (f"language {row.language}", f"kind {row.kind}", f"label {row.fault or 'good'}"):
            groups[name].append(judgement.serves_goal is row.serves_goal)
    print()
    for name, marks in sorted(groups.items()):
        print(f"{name:20}{Rate.of(marks)}")
    found = Agreement.of(results)
    seconds = median(sum(call.milliseconds for call in judgement.calls) for _, judgement in results) / 1000
    overall = Rate(found.agreed, found.labelled)
    print(f"\nBad outputs caught: {Rate(found.caught, found.bad)}")
    print(f"No verdict on {found.unanswered}. The median judgement took {seconds:.1f} s.")
    print(f"{model} agreed with the model-labelled rows on {overall}. The target is to beat a coin.")
    return int(overall.interval[0] <= CHANCE)


if __name__ == "__main__":
    sys.exit(main())
