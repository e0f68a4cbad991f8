"""Rank articles, and estimate whether the best answers. `python -m bench.fit.articles` fits the weights."""

import json
import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from turns.adapters.articles.index import Index
from turns.adapters.articles.measures import Candidates, measure
from turns.adapters.articles.passages import Article
from turns.adapters.articles.postings import Scores
from turns.adapters.articles.question import Question
from turns.adapters.articles.terms import terms_of
from turns.core.contracts.articles import ArticlePassage
from turns.core.contracts.base import Record

_UNRELATED = 0.15  # a similarity of vectors
_CONTEXT = 6.0  # added to the score of the articles that the conversation names best


class Weights(Record):
    """Each dictionary maps measures to their weights."""

    rank: dict[str, float]  # a softmax over passages
    right: dict[str, float]  # a logistic regression: this article answers
    near: dict[str, float]  # and another: it or one of the next two does
    to_quote: float = 0.58  # the least chance that the article answers


@dataclass(frozen=True)
class Hit:
    """An article's best passage."""

    article: Article
    index: int
    section: tuple[str, ...]
    score: float  # the log of the article's share of the softmax
    measures: dict[str, float]
    weights: Weights

    @property
    def text(self) -> str:
        return self.article.passage(self.index)

    @property
    def chance_right(self) -> float:
        return self._chance(self.weights.right)

    @property
    def chance_near(self) -> float:
        return self._chance(self.weights.near)

    @property
    def passage(self) -> ArticlePassage:
        article = self.article
        return ArticlePassage(
            article=article.id,
            title=article.title,
            url=article.url,
            version=article.version,
            spans=article.passages[self.index],
            text=self.text,
            score=round(self.chance_right, 2),
        )

    def _chance(self, weights: Mapping[str, float]) -> float:
        # Among very few articles, one leads even if it has nothing in common with the question.
        if not self.measures["bm25"] and self.measures.get("meaning", 0) < _UNRELATED:
            return 0
        return (1 + math.tanh(sum(weight * self.measures[name] for name, weight in weights.items()) / 2)) / 2


@cache
def shipped_weights(method: str) -> Weights:
    return Weights(**json.loads((files(__package__) / "weights.json").read_text("utf-8"))[method])


def rank(index: Index, question: Question, context: str = "", article: str | None = None) -> list[Hit]:
    """The best articles first. `context` favours those whose title or path it names."""
    if not index.articles:
        return []
    favour = _context_scores(index, question, context)
    if article is not None:
        favour[[each.id != article for each in index.articles]] = -math.inf
    weights = shipped_weights(question.method)
    return weigh(index, measure(index, question, favour), weights, _CONTEXT * favour)


def weigh(index: Index, candidates: Candidates, weights: Weights, favour: Scores) -> list[Hit]:
    owners = index.owner[candidates.passages]
    scores = favour[owners] + sum(w * candidates.measures[name] for name, w in weights.rank.items())
    odds = np.exp(np.maximum(scores - scores.max(initial=-math.inf), -50))
    shares = np.bincount(owners, odds) / odds.sum()
    best: dict[int, int] = {}
    for at in np.argsort(-scores, kind="stable").tolist():
        best.setdefault(int(owners[at]), at)
    in_sections: defaultdict[tuple[str, ...], float] = defaultdict(float)
    for owner in best:
        in_sections[index.sections[owner]] += shares[owner]
    hits = []
    for owner, at in sorted(best.items(), key=lambda each: -shares[each[0]]):
        measures = {name: float(values[at]) for name, values in candidates.measures.items()}
        section = index.sections[owner]
        in_section = in_sections[section] if section else shares[owner]
        measures |= {"share": float(shares[owner]), "section_share": float(in_section), "bias": 1}
        measures["favour"] = float(favour[owner])
        passage, score = int(candidates.passages[at] - index.first[owner]), math.log(shares[owner])
        hits.append(Hit(index.articles[owner], passage, section, score, measures, weights))
    return hits


def _context_scores(index: Index, question: Question, context: str) -> Scores:
    terms = set(terms_of(context)).difference(term.stem for term in question.terms)
    named = index.in_headings.total((term, index.in_headings.rarity(term)) for term in terms)
    return named / max(float(named.max()), 1e-9)
