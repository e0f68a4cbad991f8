"""Fit the reader's shipped weights: python -m bench.fit.reading. The same rows give the same files."""

import argparse
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from bench.fit.weights_file import as_lines
from turns.core.readers.learned import shipped
from turns.core.readers.learned.ngrams import tokens
from turns.core.readers.learned.shipped import Act, SlotStance, Stance, Weights, act_features, stance_features
from turns.core.readers.learned.topics import off_topic_stock

ROWS = Path(__file__).parent / "rows"
WEIGHTS = Path(shipped.__file__).parent / "weights"
INVERSE_PENALTY = 150.0
SMALLEST_WEIGHT = 8  # tenths
MAX_EXPANSIONS = 60
FOLDS = 5

# Words that customers put around an act without changing it: before it, and after it.
_PADDING = {
    "en": (
        "oh|well|actually|please|just|hi|look|sorry|um|now|hey|honestly|then|but|and|so",
        "please|thanks|now|then|pls|thank you|though|already",
    ),
    "zh": ("那|哦|你好|嗯|那就|哎|但是|还是", "吧|啊|谢谢|呀|哈|哦"),
}
_DETAILS = {
    "en": "the xyz|for the xyz|instead|for Monday|at 0|in the morning|for 0 people|in Xyz|to the xyz|on the 0"
    "|for me|for two days|from the xyz|with the xyz|next week|a xyz|an xyz|that xyz|of the month|in a xyz",
    "zh": "明天的|这个东西|0号|两个|上海的|下午0点|那一单",
}
# A wish for a person often comes in the middle of a rant.
_RANTS = {
    "en": "this is ridiculous|you are useless|this is not helping|for the last time|enough|my order is late",
    "zh": "太离谱了|你听不懂|说了半天没用|烦死了|我的订单有问题",
}


@dataclass(frozen=True)
class Row:
    text: str
    label: str
    language: str
    weight: float
    family: int  # the rows of one template, which cross-validation keeps together


def read_rows(name: str) -> Iterator[Row]:
    chance, family = random.Random(0), 0
    for language in _PADDING:
        label = ""
        for line in (ROWS / f"{name}_{language}.txt").read_text(encoding="utf-8").splitlines():
            if line.startswith(("#", "[")):
                label = line.strip("[]")
                continue
            for template in line.split("|"):
                parts = (part.split("/") for part in re.split("[{}]", template))
                texts = [" ".join("".join(choice).split()) for choice in product(*parts)]
                # The shortest are the commonest, so they are always kept.
                texts.sort(key=lambda text: len(tokens(text)))
                rest = texts[MAX_EXPANSIONS // 3 :]
                texts[MAX_EXPANSIONS // 3 :] = chance.sample(rest, min(len(rest), MAX_EXPANSIONS * 2 // 3))
                family += 1
                yield from (Row(text, label, language, len(texts) ** -0.3, family) for text in texts)


def act_rows() -> list[Row]:
    chance, rows = random.Random(0), list(read_rows("acts"))
    labelled = {row.text for row in rows}
    for language in ("en", "zh"):
        # The stock's short remarks are acts themselves.
        stock = [row.text for row in off_topic_stock(language) if len(tokens(row.text)) > 4]
        rows += [Row(t, Act.OTHER, language, 1, -n) for n, t in enumerate(stock) if t not in labelled]
    padded = []
    for row in rows * 3:  # with fewer, a label comes to depend on which padding was drawn
        before, after = (chance.choice(words.split("|")) for words in _PADDING[row.language])
        texts = [chance.choice((f"{before} {row.text}", f"{row.text} {after}"))]
        if row.label in (Act.PERSON, Act.ESCALATE, Act.OTHER) and len(row.text) > 8:
            texts.append(f"{chance.choice(_RANTS[row.language].split('|'))} {row.text}")
        padded += [replace(row, text=text, weight=row.weight / 9) for text in texts]
    return rows + padded


def stance_rows(name: str) -> list[Row]:
    chance, rows = random.Random(0), list(read_rows(name))
    padded = []
    for row in rows * 2:
        before, after = (chance.choice(["", *words.split("|")]) for words in _PADDING[row.language])
        details = " ".join(chance.sample(_DETAILS[row.language].split("|"), chance.randrange(3)))
        text, mark, _ = row.text.partition("?")
        # Details after a question about rules would be its conditions, which the rows give themselves.
        details = "" if row.label == Stance.ASKS_RULES else details
        padded.append(replace(row, text=f"{before} {text} {details} {after} {mark}", weight=row.weight / 3))
    return rows + padded


def fit(rows: list[Row], features: Callable[[str], set[str]]) -> str:
    vectorizer = DictVectorizer()
    found = (sorted(features(row.text)) for row in rows)
    matrix = vectorizer.fit_transform(dict.fromkeys(each, len(each) ** -0.5) for each in found)
    model = LogisticRegression(C=INVERSE_PENALTY, max_iter=300)
    model.fit(matrix, [str(row.label) for row in rows], [row.weight for row in rows])
    table = {"[labels]": model.classes_.tolist(), "[bias]": [round(10 * each) for each in model.intercept_]}
    for feature, column in zip(vectorizer.get_feature_names_out(), model.coef_.T, strict=True):
        if 10 * abs(column).max() >= SMALLEST_WEIGHT:
            table[feature] = [round(10 * each) for each in column]
    return as_lines(table)


def cross_validate(rows: list[Row], features: Callable[[str], set[str]], default: str) -> None:
    """Whole templates are held out, so this measures phrasings that the fit has never seen."""
    outcomes: Counter[str] = Counter()
    for fold in range(FOLDS):
        weights = Weights(fit([row for row in rows if row.family % FOLDS != fold], features))
        for row in (row for row in rows if row.family % FOLDS == fold):
            label, _ = weights.best(features(row.text), default)
            outcomes[
                "right" if label == row.label else f"left as {default}" if label == default else "wrong"
            ] += 1
    print("  " + ", ".join(f"{name} {count / len(rows):.1%}" for name, count in outcomes.most_common()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cross-validate", action="store_true", help="also measure on held-out templates")
    options = parser.parse_args()
    for name, rows, features, default in (
        ("acts", act_rows(), act_features, Act.OTHER.value),
        ("stances", stance_rows("stances"), stance_features, Stance.WANTS.value),
        ("slots", stance_rows("slots"), stance_features, SlotStance.NAMES.value),
    ):
        path = WEIGHTS / f"{name}.json"
        path.write_text(fit(rows, features), encoding="utf-8")
        print(f"{path.name}: {len(rows)} rows, {path.stat().st_size // 1000} kB")
        if options.cross_validate:
            cross_validate(rows, features, default)


if __name__ == "__main__":
    main()
