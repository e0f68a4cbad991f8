"""Fit the weights of the article search, and print cross-validated results."""

import argparse
import json
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from bench.data_files import Json, folder_in, rows_in
from bench.fit.articles.regression import Choice, fit
from bench.help_centre import MEASURES, Answer, Shares, markdown_of
from bench.measurements import print_table
from turns.adapters import encoder as encoders
from turns.adapters.articles import ranking
from turns.adapters.articles.files import File, read_articles
from turns.adapters.articles.index import Index, texts_to_embed
from turns.adapters.articles.measures import Candidates, measure
from turns.adapters.articles.passages import Article
from turns.adapters.articles.question import Question
from turns.adapters.articles.ranking import Hit, Weights, weigh
from turns.adapters.articles.search import decide
from turns.core.contracts.articles import MAX_OFFERED, titles_to_offer
from turns.core.contracts.encoder import Encoder

ROWS = Path(__file__).parent / "rows"
WEIGHTS = Path(ranking.__file__).parent / "weights.json"
FOLDS = 5
RANK_PENALTY, CHANCE_PENALTY = 3.0, 1.0
TO_QUOTE_CHINESE = 0.7
SMALL = 4  # articles
CHINESE, CHINESE_TEST = ("shop_zh", "pets_zh", "telecom_zh"), "hotel_zh"
_ALWAYS = (
    "words_in_article",
    "topic_in_passage",
    "opens_article",
    "heading_pairs",
    "name_given",
    "name_not_given",
    "other_names",
    "other_pairs_than_heading",
    "other_pairs_than_passage",
)
# By method: the measures that rank passages, and those that give an article's chances.
USED = {
    "encoder": (
        (*_ALWAYS, "meaning", "topic", "topic_of_title", "topic_in_heading", "missing"),
        ("bias", "share", "meaning", "missing", "matched"),
    ),
    "words": ((*_ALWAYS, "bm25"), ("bias", "share", "section_share", "words_in_article", "matched")),
    # These help centres have no sections to learn from, so they are ranked as by words.
    "chinese": ((), ("bias", "share", "title_asked", "matched_in_body", "unmatched", "name_only")),
}


@dataclass(frozen=True)
class Case:
    source: str
    fold: int
    right: set[str]
    index: Index
    candidates: Candidates

    def hits(self, weights: Weights) -> list[Hit]:
        return weigh(self.index, self.candidates, weights, np.zeros(len(self.index.articles)))

    def answer(self, weights: Weights) -> Answer:
        verdict, hits = decide(self.hits(weights))
        found = {each.article for each in titles_to_offer(hit.passage for hit in hits)}
        return Answer(
            self.right, found if verdict == "quote" else set(), found if verdict == "offer" else set()
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, help="help_centre or its parent; without it, only Chinese is fitted"
    )
    data, fitted = parser.parse_args().data, json.loads(WEIGHTS.read_text("utf-8"))
    if data:
        encoders.download(os.environ)
        for method, encoder in (("encoder", encoders.load(os.environ)), ("words", None)):
            cases = list(all_cases(folder_in(data, "help_centre"), encoder))
            cross_validate(method, cases)
            fitted[method] = fit_weights(method, cases).model_dump()
    cases, rank = [case for name in CHINESE for case in small_cases(name, None)], fitted["words"]["rank"]
    cross_validate("chinese", cases, rank)
    weights = fit_weights("chinese", cases, rank)
    _print("Held back", ((case, weights) for case in small_cases(CHINESE_TEST, None)))
    WEIGHTS.write_text(json.dumps(fitted | {"chinese": weights.model_dump()}, indent=1) + "\n", "utf-8")


def all_cases(bank: Path, encoder: Encoder | None) -> Iterator[Case]:
    """The bank's even rows are left out, as a test."""
    articles = _articles(bank)
    vectors = encoder.encode(texts_to_embed(articles)) if encoder else None
    own, odd = rows_in(ROWS / "bank", "questions"), rows_in(bank, "questions")[::2]
    yield from _cases("bank", Index(articles, vectors, encoder), own)
    yield from _cases("bank, odd rows", Index(articles, vectors, encoder), odd)
    # Many exports number their files, and name a product only in titles.
    numbers = {article.id: str(number) for number, article in enumerate(articles)}
    numbered = [article.replace(id=numbers[article.id]) for article in articles]
    renamed = [row | {"articles": [numbers[each] for each in row["articles"]]} for row in own[::2]]
    yield from _cases("bank, without paths", Index(numbered, vectors, encoder), renamed)
    for name in ("gym",) if encoder else ("gym", "shop_zh"):
        yield from small_cases(name, encoder)


def small_cases(name: str, encoder: Encoder | None) -> Iterator[Case]:
    articles = _articles(ROWS / name)
    questions = rows_in(ROWS / name, "questions")
    yield from _cases(name, _index(articles, encoder), questions)
    # Among a few articles one always leads, so a lead must not be enough.
    for start in range(0, len(articles), SMALL):
        ids = {article.id for article in articles[start : start + SMALL]}
        asked = [
            row for at, row in enumerate(questions) if ids & {*row["articles"]} or at % 8 == start // SMALL
        ]
        asked = [row | {"articles": ids & {*row["articles"]}} for row in asked]
        yield from _cases(
            f"{name}, {SMALL} at a time", _index(articles[start : start + SMALL], encoder), asked
        )


def fit_weights(method: str, cases: Sequence[Case], rank: dict[str, float] | None = None) -> Weights:
    (for_rank, for_chances), choices = USED[method], []
    for case in cases:
        articles = (case.index.articles[at] for at in case.index.owner[case.candidates.passages])
        is_right = np.array([article.id in case.right for article in articles])
        if is_right.any():
            choices.append(Choice(case.candidates.measures, is_right))
    weights = Weights(rank=rank or fit(choices, for_rank, RANK_PENALTY), right={}, near={})
    weights = weights.replace(to_quote=TO_QUOTE_CHINESE) if method == "chinese" else weights
    ranked = [(case.right, case.hits(weights)) for case in cases]

    def chance(among: int) -> dict[str, float]:
        answers = [
            Choice.yes_or_no(hits[0].measures, any(hit.article.id in right for hit in hits[:among]))
            for right, hits in ranked
        ]
        return fit(answers, for_chances, CHANCE_PENALTY)

    return weights.replace(right=chance(1), near=chance(MAX_OFFERED))


def cross_validate(method: str, cases: Sequence[Case], rank: dict[str, float] | None = None) -> None:
    folds = [
        fit_weights(method, [case for case in cases if case.fold != fold], rank) for fold in range(FOLDS)
    ]
    _print(f"By {method}", ((case, folds[case.fold]) for case in cases))


def _print(heading: str, cases: Iterable[tuple[Case, Weights]]) -> None:
    answers: dict[str, list[Answer]] = {}
    for case, weights in cases:
        answers.setdefault(case.source, []).append(case.answer(weights))
    rows = ((name, len(own), *(f"{share:.0%}" for share in Shares.of(own))) for name, own in answers.items())
    print_table((heading, "Questions", *MEASURES), rows)


def _articles(folder: Path) -> list[Article]:
    rows = (row for row in rows_in(folder, "articles") if row["audience"] == "customers")
    return read_articles((File(PurePosixPath(f"{r['id']}.md"), 0, markdown_of(r).encode) for r in rows), "en")


def _index(articles: list[Article], encoder: Encoder | None) -> Index:
    return Index(articles, encoder.encode(texts_to_embed(articles)) if encoder else None, encoder)


def _cases(source: str, index: Index, questions: Sequence[Json]) -> Iterator[Case]:
    for row in questions:
        candidates = measure(index, Question(index, row["text"]), np.zeros(len(index.articles)))
        yield Case(source, zlib.crc32(row["text"].encode()) % FOLDS, set(row["articles"]), index, candidates)


if __name__ == "__main__":
    main()
