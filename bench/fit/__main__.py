"""Fit the validator's weights: python -m bench.fit --data FOLDER. The same rows give the same files."""

import argparse
import re
from collections.abc import Iterable
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

import turns.core.validation
from bench.fit.examples import Example, examples
from bench.fit.weights_file import as_lines
from turns.core.contracts.base import Language
from turns.core.validation.classifier import HEADS
from turns.core.validation.clauses import Clause, split_clauses
from turns.core.validation.features import features_of
from turns.core.validation.grammar import GRAMMARS, language_of
from turns.core.validation.speech_acts import asserts_something

WEIGHTS = Path(turns.core.validation.__file__).parent / "weights"
INVERSE_PENALTY = 3.0
SMALLEST_WEIGHT = 3  # hundredths
# Added to the bias: a missed claim costs more than a needless veto, which only sends the template.
BIAS_OFFSETS = {
    "en": {"done": 110, "promise": 50, "ask": -50, "courtesy": 0},
    "zh": {"done": 50, "promise": 50, "ask": -50, "courtesy": 0},
}

_MAY_PROMISE = re.compile(r"\b(?:will|shall|should|let me|going to)\b|[会将]|马上|这就|我来")

Head = dict[str, float]
Labelled = tuple[set[str], bool, float]


def fit(rows: Iterable[Example], language: Language) -> dict[str, list[int]]:
    parsed = [
        (row, clauses)
        for row in rows
        if language_of(row.text) == language
        and (
            clauses := [c for c in split_clauses(row.text) if asserts_something(c) and c.language == language]
        )
    ]
    heads = [_fit_head(name, parsed) for name in HEADS]
    table = {
        feature: [round(100 * head.get(feature, 0)) for head in heads]
        for feature in sorted({feature for head in heads for feature in head})
    }
    table["bias"] = [
        weight + BIAS_OFFSETS[language][name] for name, weight in zip(HEADS, table["bias"], strict=True)
    ]
    # Keep single words whatever their weight: they are used to detect English.
    return {
        feature: row
        for feature, row in table.items()
        if max(map(abs, row)) >= SMALLEST_WEIGHT or re.fullmatch("w [a-z]+", feature)
    }


def _fit_head(name: str, parsed: list[tuple[Example, list[Clause]]]) -> Head:
    """Labels are per reply, so fit on unambiguous rows first, then use that fit to pick each clause."""
    certain: list[Labelled] = []
    unsettled = []
    for row, clauses in parsed:
        if row.label != name:
            certain += [(features_of(c), False, row.weight) for c in clauses if _is_negative(name, row, c)]
        elif len(clauses) == 1 or name == "courtesy":
            certain += [(features_of(clause), True, row.weight) for clause in clauses]
        elif name == "done" and (sure := [c for c in clauses if c.grammar.done.search(c.asserted)]):
            certain += [(features_of(clause), True, row.weight) for clause in sure]
        else:
            unsettled.append((row, [features_of(clause) for clause in clauses]))
    first = _regress(certain)
    picked = [
        (max(choices, key=lambda found: sum(first.get(f, 0) for f in sorted(found))), True, row.weight)
        for row, choices in unsettled
    ]
    return _regress(certain + picked)


def _is_negative(name: str, row: Example, clause: Clause) -> bool:
    if name == "done":
        return True
    if name == "promise":
        return not row.public or not _MAY_PROMISE.search(clause.text)
    # Any longer reply may hold a "thanks" or a "please confirm" that its label does not mention.
    return not row.public and clause.text == clause.sentence and not clause.being_checked


def _regress(labelled: list[Labelled]) -> Head:
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(dict.fromkeys(sorted(found), 1) for found, _, _ in labelled)
    model = LogisticRegression(C=INVERSE_PENALTY, fit_intercept=False, max_iter=2000, tol=1e-8)
    model.fit(matrix, [label for _, label, _ in labelled], [weight for _, _, weight in labelled])
    return dict(zip(vectorizer.get_feature_names_out(), model.coef_[0].tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of evaluation sets")
    rows = list(examples(parser.parse_args().data))
    for language in GRAMMARS:
        table = fit(rows, language)
        path = WEIGHTS / f"{language}.json"
        path.write_text(as_lines(table), encoding="utf-8")
        print(f"{path.name}: {len(table)} features, {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
