"""For each term, the positions of the documents that have it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]
Positions = NDArray[np.intp]

_SATURATION, _LENGTH_NORMALISATION = 1.2, 0.5  # BM25's k1 and b
_MIN_DOCUMENTS = 30  # in fewer, a word that two documents have would count as common
_NOWHERE: Positions = np.array([], np.intp)


class Postings(dict[str, Positions]):
    def __init__(self, documents: Sequence[Iterable[str]]) -> None:
        """No document lists a term twice."""
        positions: defaultdict[str, list[int]] = defaultdict(list)
        for at, terms in enumerate(documents):
            for term in terms:
                positions[term].append(at)
        super().__init__({term: np.array(each, np.intp) for term, each in positions.items()})
        self.size = len(documents)

    def __missing__(self, term: str) -> Positions:
        return _NOWHERE

    def rarity(self, term: str) -> float:
        """Inverse document frequency, from near 0 for a term that all have to 1 for a term that none has."""
        size = max(self.size, _MIN_DOCUMENTS) + 1
        return math.log(size / (len(self[term]) + 0.5)) / math.log(size / 0.5)

    def total(self, weights: Iterable[tuple[str, float]]) -> Scores:
        """For each document, the sum of the weights of the terms that it has."""
        scores = np.zeros(self.size)
        for term, weight in sorted(weights):
            scores[self[term]] += weight
        return scores

    def best(self, weights: Iterable[tuple[str, float]]) -> Scores:
        """For each document, the greatest weight of a term that it has."""
        scores = np.zeros(self.size)
        for term, weight in sorted(weights, key=lambda each: each[1]):
            scores[self[term]] = weight
        return scores


def bm25_weights(documents: Sequence[Counter[str]], postings: Postings) -> dict[str, Scores]:
    """A term's weight in each document of its postings, without its rarity."""
    lengths = np.array([document.total() for document in documents], float)
    relative = lengths * len(lengths) / max(lengths.sum(), 1)
    damping = _SATURATION * (1 - _LENGTH_NORMALISATION + _LENGTH_NORMALISATION * relative)
    weights = {}
    for term, positions in postings.items():
        counts = np.array([documents[at][term] for at in positions.tolist()], float)
        weights[term] = counts * (_SATURATION + 1) / (counts + damping[positions])
    return weights
