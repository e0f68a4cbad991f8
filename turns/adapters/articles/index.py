"""An index of articles in memory: their terms, their sections and their vectors."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from turns.adapters.articles.passages import Article
from turns.adapters.articles.postings import Positions, Postings, bm25_weights
from turns.adapters.articles.terms import pairs_of, subject_of, terms_of, words_of
from turns.core.contracts.encoder import Encoder, Vectors

_MAX_WORDS = 20_000  # that have a vector of their own
_MIN_SECTION = 3  # articles


def texts_to_embed(articles: Sequence[Article]) -> list[str]:
    """The passages, then the titles, then the words."""
    passages = (text for article in articles for text in article.titled_passages)
    return [*passages, *(article.title for article in articles), *_common_words(articles)]


class Index:
    def __init__(
        self, articles: Sequence[Article], vectors: Vectors | None = None, encoder: Encoder | None = None
    ) -> None:
        """`vectors` has a row for each of `texts_to_embed`."""
        self.articles = articles
        sizes = [len(article.passages) for article in articles]
        self.owner: Positions = np.repeat(np.arange(len(articles)), sizes)  # each passage's article
        self.first = np.cumsum([0, *sizes])  # each article's first passage
        self.words = _common_words(articles)
        self.word_positions = {word: at for at, word in enumerate(self.words)}
        self.passage_vectors, self.title_vectors, self.word_vectors = np.split(
            np.zeros((0, 0), np.float32) if vectors is None else vectors, np.cumsum([sum(sizes), len(sizes)])
        )
        self.encoder = encoder if self.passage_vectors.any() else None
        self._index_terms(_sections(articles))

    def uses_encoder(self, question: str) -> bool:
        return self.encoder is not None and self.encoder.knows(question)

    def _index_terms(self, sections: list[tuple[str, ...]]) -> None:
        self.sections = sections
        name_pairs = {pair for section in set(sections) for pair in pairs_of(section)}
        passages: list[Counter[str]] = []
        passage_pairs: list[set[str]] = []
        articles, headings, titles = [], [], []
        for article, section in zip(self.articles, sections, strict=True):
            path, title = _path_terms(article.id), terms_of(article.title)
            texts = [terms_of(text) for text in article.titled_passages]
            passages += (Counter([*text, *set(path)]) for text in texts)
            passage_pairs += (name_pairs & {*pairs_of(text), *pairs_of(section)} for text in texts)
            articles.append(set(path).union(*texts))
            titles.append(set(title))
            headings.append({*path, *title, *pairs_of(path), *pairs_of(title)})
        self.in_passages, self.in_articles = Postings(passages), Postings(articles)
        self.in_headings = Postings(headings)  # terms and pairs of the title and the path
        self.in_titles = Postings(titles)
        self.title_weights = self.in_titles.total((t, self.in_articles.rarity(t)) for t in self.in_titles)
        self.in_subjects = Postings([subject_of(article.title) for article in self.articles])
        self.in_sections = Postings([set(section) for section in sections])
        self.name_pairs = Postings(passage_pairs)  # by passage: two terms in a row of any section's name
        self.bm25 = bm25_weights(passages, self.in_passages)
        # How far a term is a name: "card" is in some paths, but in many more texts.
        self.names = {term: len(at) / len(self.in_articles[term]) for term, at in self.in_sections.items()}
        self.name_weights = self.in_sections.total(self.names.items())


def _common_words(articles: Sequence[Article]) -> list[str]:
    counts = Counter(
        word
        for article in articles
        for word in re.findall(r"\b[a-z]{2,30}\b", f"{article.title} {article.text}".lower())
    )
    return [word for word, _ in counts.most_common(_MAX_WORDS) if words_of(word)]


def _path_terms(path: str) -> tuple[str, ...]:
    return tuple(term for term in terms_of(path) if not term.isdecimal())


def _sections(articles: Sequence[Article]) -> list[tuple[str, ...]]:
    """A section, such as a product's, is a folder, or files whose names differ only in a number."""
    paths = [_path_terms(article.id.rpartition("/")[0] or article.id) for article in articles]
    counts = Counter(paths)
    return [path if counts[path] >= _MIN_SECTION else () for path in paths]
