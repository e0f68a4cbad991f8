"""The word and character n-grams that the classifiers read."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from turns.core.contracts.encoder import Vectors
from turns.core.values.stems import stem
from turns.core.values.text import HAN, LETTERS, fold

_TOKEN = re.compile(rf"[{LETTERS}]+(?:'[a-z]+)?|\d+|[{HAN}]|[^\W\d_]+|[?§👍👌✅✔👎❌]")
_BLOCK = 1024  # columns at a time, which bounds the memory of a fit

Integers = NDArray[np.int64]


def tokens(text: str) -> list[str]:
    """Words, single Chinese characters, and 0 for any number."""
    return ["0" if token.isdigit() else token.replace("'", "") for token in _TOKEN.findall(fold(text))]


def word_ngrams(text: str) -> set[str]:
    stems = [stem(token) if token.isascii() else token for token in tokens(text)]
    return {*stems, *map(" ".join, pairwise(stems))}


def character_ngrams(text: str) -> set[str]:
    """Within words, which forgives typos."""
    words = [f"<{token}>" for token in tokens(text) if len(token) > 1]
    return {
        f"#{word[at : at + size]}" for word in words for size in (3, 4) for at in range(len(word) - size + 1)
    }


class NgramIndex:
    """Cosine similarity between TF-IDF vectors, in which word and character n-grams weigh the same."""

    def __init__(self, texts: Sequence[str]) -> None:
        hashed = [_cached_hashes(text) for text in texts]
        self._size = len(texts)
        self._rows = np.repeat(np.arange(len(texts)), [len(each) for each in hashed])
        self._known, self._columns, self._counts = np.unique(
            np.concatenate(hashed), return_inverse=True, return_counts=True
        )
        self._values = self._weights(self._rows, self._known[self._columns], self._counts[self._columns])

    def gram(self) -> Vectors:
        """The similarity of each text to each."""
        gram = np.zeros((self._size, self._size), np.float32)
        # An n-gram that only one text has adds to the diagonal alone.
        is_shared = self._counts[self._columns] > 1
        rows, values = self._rows[is_shared], self._values[is_shared]
        blocks, columns = np.divmod(np.cumsum(self._counts > 1)[self._columns[is_shared]], _BLOCK)
        for block in np.unique(blocks):
            dense, inside = np.zeros((self._size, _BLOCK), np.float32), blocks == block
            dense[rows[inside], columns[inside]] = values[inside]
            gram += dense @ dense.T
        np.fill_diagonal(gram, 1)
        return gram

    def similarities(self, text: str) -> Vectors:
        hashes = _hashes(text)
        at = np.searchsorted(self._known, hashes).clip(max=len(self._known) - 1)
        is_known = self._known[at] == hashes
        vector = np.zeros(len(self._known))
        vector[at[is_known]] = self._weights(np.zeros_like(at), hashes, self._counts[at] * is_known)[is_known]
        return np.bincount(self._rows, self._values * vector[self._columns], self._size).astype(np.float32)

    def _weights(self, rows: Integers, hashes: Integers, counts: Integers) -> Vectors:
        weights = np.log((1 + self._size) / (1 + counts)) + 1
        groups = 2 * rows + hashes % 2
        weights /= np.sqrt(np.bincount(groups, weights**2))[groups]
        return np.asarray(weights / np.sqrt(np.bincount(rows, weights**2))[rows], np.float32)


def _hashes(text: str) -> Integers:
    """Even for a word n-gram, and odd for a character n-gram."""
    kinds = enumerate((word_ngrams(text), character_ngrams(text)))
    return np.array(sorted({2 * crc32(each.encode()) + kind for kind, found in kinds for each in found}), int)


_cached_hashes = lru_cache(maxsize=4096)(_hashes)
