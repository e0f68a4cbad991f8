import argparse
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from bench.extraction.cases import TODAY, Case, Score, Values, load_cases, score
from bench.extraction.model import readings, sample
from bench.rates import held_out
from turns.adapters.llm import Models, from_environment
from turns.core.contracts.base import Language
from turns.core.contracts.extraction import Extraction, SignalKind
from turns.core.grounding.evidence_check import check
from turns.core.playbook.slot_values import BadValue, parse_value
from turns.core.readers.default_reader import read_without_model

LANGUAGES: tuple[Language, ...] = ("en", "zh")
MIN_PRECISION = 0.95
MIN_FIGURE_RECALL = 0.80


def main() -> int:
    parser = argparse.ArgumentParser(description="Precision and recall of accepted values.")
    parser.add_argument("--data", type=Path, required=True, help="folder with extraction_*.jsonl and schemas")
    parser.add_argument("--model", action="store_true", help="also measure the model in WARRANT_MODEL")
    parser.add_argument("--rows", type=int, default=100, help="rows a language for the model")
    parser.add_argument(
        "--cache",
        type=Path,
        default=Path(tempfile.gettempdir()) / "warrant-extraction.jsonl",
        help="the model's readings so far",
    )
    options = parser.parse_args()
    models = from_environment() if options.model else None
    if options.model and not models:
        parser.error("--model needs WARRANT_MODEL to be set")
    try:
        cases = {language: load_cases(options.data, language) for language in LANGUAGES}
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing")
    held = {language: measure_rules(language, cases[language]) for language in LANGUAGES}
    for language in LANGUAGES:
        if models:
            measure_model(language, sample(cases[language], options.rows), models, options.cache)
    met = all(
        each.precision.share >= MIN_PRECISION and each.figures.share >= MIN_FIGURE_RECALL
        for each in held.values()
    )
    figures = "; ".join(
        f"{language} precision {each.precision.share:.1%}, dates, times and amounts {each.figures.share:.1%}"
        for language, each in held.items()
    )
    print(f"Rules on held-out rows: {figures}. Target {'met' if met else 'missed'}.")
    return 0 if met else 1


def without_model(case: Case) -> Extraction:
    return read_without_model(case.context)


def accepted(case: Case, extraction: Extraction) -> Values:
    signals = check(extraction, case.context.message, 1).signals
    return [(each.subject or "", str(each.value)) for each in signals if each.kind is SignalKind.INFORM]


def claimed(case: Case, extraction: Extraction) -> Values:
    """The reader's values before grounding, normalised where possible so that spelling is not scored."""
    values = []
    for event in extraction.events:
        if event.kind is SignalKind.INFORM and event.subject in case.playbook.slots:
            try:
                value = parse_value(case.playbook.slots[event.subject], event.value, case.playbook, TODAY)
            except BadValue:
                value = event.value
            values.append((event.subject, str(value)))
    return values


def measure_rules(language: Language, cases: list[Case]) -> Score:
    results, milliseconds = [], []
    for case in cases:
        started = time.process_time()
        extraction = without_model(case)
        milliseconds.append((time.process_time() - started) * 1000)
        results.append((case, accepted(case, extraction)))
    held = score(result for result in results if held_out(result[0].id))
    report(f"{language}, rules, all {len(cases)} rows", score(results))
    report(
        f"{language}, rules, tuning rows", score(result for result in results if not held_out(result[0].id))
    )
    report(f"{language}, rules, held-out rows", held)
    slowest = statistics.quantiles(milliseconds, n=100)[-1]
    print(f"  CPU time a message: median {statistics.median(milliseconds):.2f} ms, 99% {slowest:.2f} ms\n")
    return held


def measure_model(language: Language, cases: list[Case], models: Models, cache: Path) -> None:
    read = list(readings(models, os.environ["WARRANT_MODEL"], cases, cache))
    title = f"{language}, model, {len(cases)} rows"
    report(f"{title}, before grounding", score((case, claimed(case, each)) for case, each in read))
    report(f"{title}, after grounding", score((case, accepted(case, each)) for case, each in read))
    report(f"{title}, no model", score((case, accepted(case, without_model(case))) for case in cases))
    print(f"  Rows with no usable answer from the model: {sum(bool(each.fallback) for _, each in read)}\n")


def report(title: str, result: Score) -> None:
    print(title)
    print(f"  precision                          {result.precision}")
    print(f"  recall, all values                 {result.recall}")
    print(f"  recall, dates, times and amounts   {result.figures}")


if __name__ == "__main__":
    sys.exit(main())
