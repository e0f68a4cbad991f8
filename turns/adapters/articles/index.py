"""An index of articles in memory, which ranks their passages by words and by the encoder."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from turns.adapters.articles.passages import Article
from turns.adapters.articles.terms import is_han_pair, stem_of, terms_of, words_of
from turns.core.contracts.articles import ArticlePassage
from turns.core.contracts.encoder import Encoder, Vectors

# The weights of a passage's score. Each but the last multiplies a measure of about 0 to 1.
_MEANING = 8.0  # its similarity to the question
_TOPIC = 7.5  # and to the question without the product's name, which would drown the rest
_PASSAGE_WORDS = 4.1  # BM25
_ARTICLE_WORDS = 4.7  # the share of the question's words that its article has
_PATH = 4.8  # the share of its article's path that the question names
_PATH_PAIRS = 0.26  # for two words of that path in a row, by their rarity
_WORDS_ALONE = 2.0  # without the encoder, BM25 counts this many times
_CONTEXT = 6.0

_SATURATION, _LENGTH_NORMALISATION = 1.2, 0.5  # BM25's k1 and b
_MIN_ARTICLES = 30  # in fewer, a word that two articles have would count as common
_CANDIDATES = 150
_MAX_TERMS = 60
_MIN_SECTION = 3  # a word in the paths of this many articles names a product or a section
_MIN_SPELLING = 88

Scores = NDArray[np.float64]
Positions = NDArray[np.intp]
_NOWHERE: Positions = np.array([], np.intp)


@dataclass(frozen=True)
class Hit:
    """An article's best passage."""

    article: Article
    index: int
    score: float
    section: frozenset[str]  # the words of its path

    @property
    def text(self) -> str:
        return self.article.passage(self.index)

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
            score=round(self.score, 2),
        )


class Index:
    def __init__(
        self, articles: Sequence[Article], vectors: Vectors | None = None, encoder: Encoder | None = None
    ) -> None:
        """`vectors` has a row for each passage, in order."""
        self.articles, self._vectors, self._encoder = articles, vectors, encoder
        sizes = [len(article.passages) for article in articles]
        self._owner: Positions = np.repeat(np.arange(len(articles)), sizes)
        self._first = np.cumsum([0, *sizes])
        paths = [[term for term in terms_of(article.id) if not term.isdecimal()] for article in articles]
        self._sections = [frozenset(path) for path in paths]
        passages = [
            [Counter([*terms_of(text), *section]) for text in article.texts_to_embed]
            for article, section in zip(articles, self._sections, strict=True)
        ]
        self._in_passages = _bm25_postings([each for own in passages for each in own])
        self._in_articles = _postings({term for each in own for term in each} for own in passages)
        self._in_paths = _postings(self._sections)
        self._in_path_pairs = _postings(set(_pairs(path)) for path in paths)
        self._in_names = _postings(
            {*terms_of(a.title), *path} for a, path in zip(articles, paths, strict=True)
        )
        self._path_weights = np.array(
            [sum(self._rarity(self._in_paths, t) for t in s) for s in self._sections]
        )
        self._spellings = sorted({word for a in articles for word in re.findall("[a-z]{4,}", a.text.lower())})

    def uses_encoder(self, question: str) -> bool:
        return self._vectors is not None and self._encoder is not None and self._encoder.knows(question)

    def rank(self, question: str, context: str = "", article: str | None = None) -> list[Hit]:
        """The best articles first. `context` favours those whose title or path it names."""
        sequence = [self._term(word) for word in words_of(question)[:_MAX_TERMS]]
        # An unknown pair of characters most likely spans two words.
        terms = [t for t in dict.fromkeys(sequence) if t in self._in_articles or not is_han_pair(t)]
        by_words, by_article = self._word_scores(terms)
        by_article += self._path_scores(terms, sequence) + self._context_scores(context, terms)
        scores = by_article[self._owner] + by_words
        if article is not None:
            scores[np.array([each.id != article for each in self.articles], bool)[self._owner]] = -math.inf
        if self.uses_encoder(question) and len(scores):
            best = self._add_meaning(scores, question)
        else:
            scores += (_WORDS_ALONE - 1) * by_words
            best = _best(scores)
        hits: dict[int, Hit] = {}
        for at in best[np.argsort(-scores[best], kind="stable")]:
            if (owner := int(self._owner[at])) not in hits and scores[at] > -math.inf:
                index = int(at - self._first[owner])
                hits[owner] = Hit(self.articles[owner], index, float(scores[at]), self._sections[owner])
        return list(hits.values())

    def _term(self, word: str) -> str:
        """A long word that no article has is taken for the one that it misspells."""
        if not word.isascii():
            return word
        if stem_of(word) not in self._in_articles and len(word) > 4 and word.isalpha():
            near = process.extractOne(word, self._spellings, scorer=fuzz.ratio, score_cutoff=_MIN_SPELLING)
            return stem_of(near[0] if near else word)
        return stem_of(word)

    def _rarity(self, postings: Mapping[str, Positions], term: str) -> float:
        count = len(postings.get(term, _NOWHERE))
        return math.log(1 + (max(len(self.articles), _MIN_ARTICLES) - count + 0.5) / (count + 0.5))

    def _word_scores(self, terms: list[str]) -> tuple[Scores, Scores]:
        """For each passage and for each article, as a share of the question's words, known or not."""
        passages, articles = np.zeros(len(self._owner)), np.zeros(len(self.articles))
        rarities = {term: self._rarity(self._in_articles, term) for term in terms}
        for term, rarity in rarities.items():
            if term in self._in_articles:
                positions, weights = self._in_passages[term]
                passages[positions] += rarity * weights
                articles[self._in_articles[term]] += rarity
        total = sum(rarities.values()) or 1
        return _PASSAGE_WORDS * passages / total, _ARTICLE_WORDS * articles / total

    def _path_scores(self, terms: list[str], sequence: list[str]) -> Scores:
        scores: Scores = _PATH * self._matches(self._in_paths, terms) / np.maximum(self._path_weights, 1e-9)
        scores += _PATH_PAIRS * self._matches(self._in_path_pairs, _pairs(sequence))
        return scores

    def _context_scores(self, context: str, asked: list[str]) -> Scores:
        named = self._matches(self._in_names, set(terms_of(context)).difference(asked))
        return named * (_CONTEXT / max(float(named.max(initial=0)), 1e-9))

    def _matches(self, postings: Mapping[str, Positions], terms: Iterable[str]) -> Scores:
        scores = np.zeros(len(self.articles))
        for term in sorted(set(terms)):
            scores[postings.get(term, _NOWHERE)] += self._rarity(postings, term)
        return scores

    def _add_meaning(self, scores: Scores, question: str) -> Positions:
        """Returns the candidates, which alone have their whole score."""
        assert self._encoder is not None
        assert self._vectors is not None
        vector = self._encoder.encode([question])[0]
        scores += _MEANING * (self._vectors @ vector)
        best = _best(scores)
        section = self._sections[self._owner[np.argmax(scores)]]
        name = {term for term in section if len(self._in_paths[term]) >= _MIN_SECTION}
        words = question.split()
        topic = [word for word in words if not (terms := terms_of(word)) or not name.issuperset(terms)]
        if topic and topic != words:
            vector = self._encoder.encode([" ".join(topic)])[0]
        scores[best] += _TOPIC * (self._vectors[best] @ vector)
        return best


def _best(scores: Scores) -> Positions:
    if len(scores) <= _CANDIDATES:
        return np.arange(len(scores))
    return np.sort(np.argpartition(-scores, _CANDIDATES)[:_CANDIDATES])


def _pairs(terms: Sequence[str]) -> Iterable[str]:
    return map(" ".join, pairwise(terms))


def _postings(documents: Iterable[Iterable[str]]) -> dict[str, Positions]:
    positions: defaultdict[str, list[int]] = defaultdict(list)
    for at, terms in enumerate(documents):
        for term in terms:
            positions[term].append(at)
    return {term: np.array(each, np.intp) for term, each in positions.items()}


def _bm25_postings(passages: Sequence[Counter[str]]) -> dict[str, tuple[Positions, Scores]]:
    lengths = np.array([passage.total() for passage in passages], float)
    relative = lengths * len(lengths) / max(lengths.sum(), 1)
    damping = _SATURATION * (1 - _LENGTH_NORMALISATION + _LENGTH_NORMALISATION * relative)
    weighted = {}
    for term, positions in _postings(passages).items():
        counts = np.array([passages[at][term] for at in positions.tolist()], float)
        weighted[term] = positions, counts * (_SATURATION + 1) / (counts + damping[positions])
    return weighted
