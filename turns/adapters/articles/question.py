"""A question as an index sees it: its terms, the articles' words that are close to them, and its vectors."""

import re
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz, process

from turns.adapters.articles.index import Index
from turns.adapters.articles.terms import is_han_pair, pairs_of, stem_of, terms_of, words_of
from turns.core.contracts.encoder import Vectors
from turns.core.values.text import HAN

_MAX_TERMS = 40
_MAX_NEW_WORDS = 6  # that no article has, and that are embedded for one question
_LONG_WORD = re.compile(r"(?<![\w'’])[A-Za-z]{5,}(?![\w'’])", re.ASCII)
_MIN_SPELLING = 88
_MAX_RELATED = 24
_UNRELATED, _SAME = 0.4, 0.9  # similarities of two words' vectors


@dataclass(frozen=True)
class Term:
    stem: str
    rarity: float
    vector: Vectors | None
    related: tuple[tuple[str, float], ...]  # the stems that can stand for it, and how well, up to 1


class Question:
    def __init__(self, index: Index, text: str) -> None:
        self._index = index
        self.text = text = _LONG_WORD.sub(lambda match: self._respelt(match[0]), text)
        self._encoder = index.encoder if index.uses_encoder(text) else None
        self._encoded: dict[str, Vectors] = {}
        words = words_of(text)[:_MAX_TERMS]
        stems = [stem_of(word) if word.isascii() else word for word in words]
        is_chinese = re.search(f"[{HAN}]", text)
        self.method = (
            "encoder" if self._encoder else "chinese" if is_chinese else "words"
        )  # names the weights
        self.pairs = set(pairs_of(stems))
        # An unknown pair of characters most likely spans two words.
        self.terms = [
            self._term(stem, word)
            for stem, word in dict(zip(stems, words, strict=True)).items()
            if stem in index.in_articles or not is_han_pair(stem)
        ]

    def vector(self, without: tuple[str, ...] = ()) -> Vectors | None:
        """`without` is a product's name, which would drown the rest. None if the encoder is not used."""
        name = set(without)
        kept = [word for word in self.text.split() if not (terms := terms_of(word)) or not name >= {*terms}]
        return self._encode(" ".join(kept) or self.text)

    def _encode(self, text: str) -> Vectors | None:
        if self._encoder and text not in self._encoded:
            self._encoded[text] = self._encoder.encode([text])[0]
        return self._encoded.get(text)

    def _respelt(self, word: str) -> str:
        """A long word that no article has is taken for the one that it misspells."""
        if all(term in self._index.in_articles for term in terms_of(word)):
            return word
        near = process.extractOne(
            word.lower(), self._index.words, scorer=fuzz.ratio, score_cutoff=_MIN_SPELLING
        )
        return near[0] if near else word

    def _term(self, stem: str, word: str) -> Term:
        index, vector, related = self._index, None, [(stem, 1.0)]
        if self._encoder and word in index.word_positions:
            vector = index.word_vectors[index.word_positions[word]]
        elif len(self._encoded) < _MAX_NEW_WORDS and word.isalpha():
            vector = self._encode(word)
        if vector is not None:
            closeness = np.minimum((index.word_vectors @ vector - _UNRELATED) / (_SAME - _UNRELATED), 0.9)
            close = np.flatnonzero(closeness > 0)
            nearest = close[np.argsort(-closeness[close], kind="stable")[:_MAX_RELATED]]
            related += [(stem_of(index.words[at]), float(closeness[at])) for at in nearest]
        return Term(stem, index.in_articles.rarity(stem), vector, tuple(related))
