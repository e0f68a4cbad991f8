"""Score a text against a playbook's tasks and answers, by kernel ridge regression on their examples.

The fit is one matrix inverse. That also gives, exactly, each example's scores had it or its whole topic been
left out, and the threshold is chosen from those.
"""

import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from hashlib import sha256
from importlib.resources import files
from itertools import islice, zip_longest
from typing import Literal, NamedTuple

import numpy as np

from turns.core.contracts.encoder import Encoder, Vectors
from turns.core.parsing.vocabulary import Example
from turns.core.playbook.model import Playbook
from turns.core.readers.learned.ngrams import NgramIndex
from turns.core.values.stems import terms_of

# These three were chosen by cross-validation on the examples of four businesses.
_ENCODER_SHARE = 0.65
_RIDGE = 0.1
_THRESHOLDS = np.arange(0.30, 0.51, 0.01)
# The traffic that the threshold is chosen for: on topic, close to a topic but not offered, and far from any.
_ON_TOPIC, _NEAR, _FAR = 0.6, 0.25, 0.15
MAX_EXAMPLES = 2000  # taken evenly from the topics; the fit is cubic in their number
# A business that has one of these is asked about the others too.
_KIN = (
    {*terms_of("appointment booking reservation meeting class ticket flight hotel")},
    {*terms_of("subscription membership plan contract trial premium")},
)


class Topic(NamedTuple):
    kind: Literal["task", "answer"]
    name: str


Examples = tuple[tuple[Topic, tuple[str, ...]], ...]


class TopicClassifier:
    def __init__(self, examples: Examples, stock: Sequence[Example], encoder: Encoder | None) -> None:
        self.topics = [topic for topic, _ in examples]
        in_turn = zip_longest(*([(text, at) for text in texts] for at, (_, texts) in enumerate(examples)))
        rows = list(islice((row for turn in in_turn for row in turn if row), MAX_EXAMPLES))
        self.stock = stock
        self.texts = [text for text, _ in rows] + [row.text for row in stock]
        self.labels = np.array([label for _, label in rows] + [len(examples)] * len(stock))
        # An encoder that knows few of the examples would only add noise.
        is_useful = encoder and sum(encoder.knows(text) for text, _ in rows) > len(rows) / 2
        self.encoder = encoder if is_useful else None
        self.digest = sha256(repr((examples, stock, self.encoder and self.encoder.name)).encode()).hexdigest()
        self._ngrams = NgramIndex(self.texts)
        self._vectors = np.array([_vector(self.encoder, text) for text in self.texts])
        kernel = self._kernel(self._ngrams.gram(), self._vectors)
        inverse = np.linalg.inv(kernel + _RIDGE * np.eye(len(kernel))).astype(np.float32)
        targets = np.eye(len(examples) + 1, dtype=np.float32)[self.labels, :-1]
        self._coefficients = inverse @ targets
        self.held_out = targets - self._coefficients / np.diag(inverse)[:, None]
        self.threshold = self._best_threshold(inverse) if examples else 1

    def scores(self, text: str) -> dict[Topic, float]:
        """About 1 for a topic's own example and 0 for unrelated text, best first."""
        vector = _vector.__wrapped__(self.encoder, text)  # a customer's words are not kept in the cache
        found = self._kernel(self._ngrams.similarities(text)[None], vector[None])[0] @ self._coefficients
        scores = zip(self.topics, found.clip(0, 1).tolist(), strict=True)
        return {topic: round(score, 2) for topic, score in sorted(scores, key=lambda each: -each[1])}

    def _kernel(self, by_ngrams: Vectors, vectors: Vectors) -> Vectors:
        """A text that the encoder does not know has a zero vector, and is compared by n-grams alone."""
        one, other = (np.sqrt(1 - _ENCODER_SHARE * (v**2).sum(axis=1)) for v in (vectors, self._vectors))
        by_meaning = (vectors @ self._vectors.T) ** 2
        return np.asarray(np.outer(one, other) * by_ngrams + _ENCODER_SHARE * by_meaning, np.float32)

    def _best_threshold(self, inverse: Vectors) -> float:
        is_example = self.labels < len(self.topics)
        best = self.held_out.max(axis=1)
        is_right = self.held_out.argmax(axis=1) == self.labels
        near = []
        for topic in range(len(self.topics)):
            own = np.flatnonzero(self.labels == topic)
            without = -np.linalg.solve(inverse[np.ix_(own, own)], self._coefficients[own])
            near += without.max(axis=1).tolist()

        def passing(scores: Sequence[float] | Vectors) -> Vectors:
            # A soft step, so that a playbook with few examples gets no erratic threshold.
            return np.asarray(1 / (1 + np.exp((_THRESHOLDS[:, None] - scores) / 0.05)), np.float32)

        gain = _ON_TOPIC * passing(best[is_right]).sum(axis=1) / is_example.sum()
        loss = _NEAR * passing(near).mean(axis=1) + _FAR * passing(best[~is_example]).mean(axis=1)
        return round(float(_THRESHOLDS[np.argmax(gain - loss)]), 2)


@lru_cache(maxsize=2 * MAX_EXAMPLES)
def _vector(encoder: Encoder | None, text: str) -> Vectors:
    if encoder is None:
        return np.zeros(0, np.float32)
    return np.asarray(encoder.encode([text])[0] * encoder.knows(text), np.float32)


@cache
def off_topic_stock(language: str) -> tuple[Example, ...]:
    lines = (files(__package__) / "off_topic" / f"{language}.txt").read_text("utf-8").splitlines()
    return tuple(Example("", terms_of(line), line) for line in lines if terms_of(line))


def classifier_of(playbook: Playbook, encoder: Encoder | None) -> TopicClassifier:
    """Fitted once for each set of examples, however many versions and threads share it."""
    examples = [
        (Topic("task", n), (*task.examples, task.label)) for n, task in playbook.offered_tasks.items()
    ]
    examples += [(Topic("answer", name), answer.examples) for name, answer in playbook.answers.items()]
    names = tuple(name for slot in playbook.slots.values() for name in (slot.label, *slot.words))
    with _lock_for(tuple(examples)):
        return _fit(tuple(examples), names, playbook.language, encoder)


@lru_cache(maxsize=32)
def _lock_for(examples: Examples) -> threading.Lock:
    """One for each, so that fitting a large draft holds up no other playbook's turns."""
    return threading.Lock()


@lru_cache(maxsize=32)
def _fit(
    examples: Examples, names: tuple[str, ...], language: str, encoder: Encoder | None
) -> TopicClassifier:
    # What is off topic for most businesses is the business of some.
    own = [{*terms_of(" ".join((*texts, *names)))} for _, texts in examples]
    own = [terms.union(*(kin for kin in _KIN if kin & terms)) for terms in own]
    stock = [row for row in off_topic_stock(language) if not any(terms >= {*row.terms} for terms in own)]
    return TopicClassifier(examples, stock, encoder)
