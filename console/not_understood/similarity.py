"""Groups similar texts by the n-grams that they share."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from turns.core.values.stems import STOP_WORDS
from turns.core.values.text import HAN, fold

MIN_SIMILARITY = 0.3
MAX_LENGTH = 300  # characters that are compared

_WORD = re.compile(rf"(?P<han>[{HAN}]+)|(?<!\w)[^\W\d_{HAN}]+(?![^\W{HAN}])|(?<=[{HAN}])[a-z]+")
_HAN_FILLER = re.compile("我们|你们|请问|一下|可以|[我你您的了吗呢吧啊请能]")

Vector = dict[str, float]


def similar_groups(texts: Sequence[str]) -> list[list[int]]:
    """Positions in `texts`, largest group first. A text joins the group whose members it is most like."""
    groups: list[list[int]] = []
    # For each n-gram, its summed weight in each group, so a text meets only groups that share one with it.
    weights: defaultdict[str, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
    for position, vector in enumerate(_vectors(texts)):
        totals: defaultdict[int, float] = defaultdict(float)
        for gram, weight in vector.items():
            for group, summed in weights[gram].items():
                totals[group] += weight * summed
        means = {group: total / len(groups[group]) for group, total in totals.items()}
        best = max(means, key=means.__getitem__, default=None)
        if best is None or means[best] < MIN_SIMILARITY:
            best = len(groups)
            groups.append([])
        groups[best].append(position)
        for gram, weight in vector.items():
            weights[gram][best] += weight
    return sorted(groups, key=len, reverse=True)


def _vectors(texts: Sequence[str]) -> list[Vector]:
    """Of length one, with rarer n-grams weighing more."""
    grams = [_ngrams(fold(text[:MAX_LENGTH])) for text in texts]
    counts = Counter(gram for each in grams for gram in each)
    # The smoothing keeps a short list from making the words of its commonest topic count for nothing.
    rarity = {gram: math.log((len(texts) + 100) / (count + 2)) for gram, count in counts.items()}
    lengths = [math.hypot(*(rarity[gram] for gram in each)) for each in grams]
    return [
        {gram: rarity[gram] / length for gram in each} for each, length in zip(grams, lengths, strict=True)
    ]


def _ngrams(folded: str) -> set[str]:
    grams: set[str] = set()
    for word in _WORD.finditer(folded.replace("'", "")):
        if word["han"]:
            runs = _HAN_FILLER.split(word[0])
            grams.update(run[at : at + size] for run in runs for size in (1, 2) for at in range(len(run)))
        elif word[0] not in STOP_WORDS:
            padded = f" {word[0]} "
            grams.update(padded[at : at + 3] for at in range(len(padded) - 2))
    return grams or {folded}
