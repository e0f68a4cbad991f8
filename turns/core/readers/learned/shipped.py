"""Classifiers that are the same for every business. `python -m bench.fit.reading` fits their weights.

They read n-grams only: sentence encoders place "don't cancel it" next to "cancel it".
"""

import json
from collections.abc import Collection
from enum import StrEnum
from functools import cache
from hashlib import sha256
from importlib.resources import files

import numpy as np

from turns.core.readers.learned.ngrams import tokens
from turns.core.values.negation import NEGATIVE


class Act(StrEnum):
    """What one part of a message does."""

    YES = "yes"
    NO = "no"
    WRONG = "wrong"  # "that's not right"
    WAIT = "wait"
    HEDGE = "hedge"
    UNKNOWN = "unknown"  # "I don't remember"
    STOP = "stop"
    PERSON = "person"
    ESCALATE = "escalate"  # a complaint, or a request to erase data
    PROGRESS = "progress"
    COURTESY = "courtesy"
    OTHER = "other"


class Stance(StrEnum):
    """What the words around a task's name say about it."""

    WANTS = "wants"
    UNABLE = "unable"  # "I can't cancel it", which wants it too
    REFUSES = "refuses"
    MENTIONS = "mentions"  # reports it, supposes it, or gives it as someone else's wish
    ASKS_RULES = "asks_rules"
    AWAITS = "awaits"


class SlotStance(StrEnum):
    """What the words around a slot's name say about its value."""

    NAMES = "names"
    DECLINES = "declines"
    SAME = "same"  # "it is the same as my phone number"
    OFFERS = "offers"  # "use my name instead"


# Below this probability the answer is OTHER, WANTS or NAMES.
_THRESHOLD = 0.55
# Read wrongly, these end a request or keep it from starting.
_THRESHOLDS: dict[str, float] = dict.fromkeys(
    (Act.PERSON, Act.ESCALATE, Act.STOP, Stance.MENTIONS, Stance.ASKS_RULES, Stance.REFUSES), 0.7
) | {SlotStance.DECLINES: 0.8}
_CONTEXT_WORDS = 8


def act_features(text: str) -> set[str]:
    words = tokens(text)
    negation = next((at for at, word in enumerate(words) if NEGATIVE.fullmatch(word)), len(words))
    marked = [f"!{word}" if at > negation else word for at, word in enumerate(words)]
    return {*marked, *_runs(["^", *words, "$"], 2), *_runs(["^", *words, "$"], 3)}


def stance_features(text: str) -> set[str]:
    """The text holds a § in place of the task's or slot's name."""
    before, _, after = text.partition("§")
    left, right = ["^", *tokens(before)][-_CONTEXT_WORDS:], [*tokens(after), "$"][:_CONTEXT_WORDS]
    words = [*left, "§", *right]
    return {*(f"<{w}" for w in left), *(f">{w}" for w in right), *_runs(words, 2), *_runs(words, 3)}


def _runs(words: list[str], size: int) -> list[str]:
    return [" ".join(words[at : at + size]) for at in range(len(words) - size + 1)]


class Weights:
    """A multinomial logistic regression, with weights in tenths."""

    def __init__(self, source: str) -> None:
        self.digest = sha256(source.encode()).hexdigest()
        self._rows = json.loads(source)
        self._labels: list[str] = self._rows.pop("[labels]")

    def best(self, features: Collection[str], default: str) -> tuple[str, float]:
        known = [self._rows[feature] for feature in features if feature in self._rows]
        # Unknown features count towards the length, so that unfamiliar text gets no confident label.
        total = np.sum(known, axis=0) / max(len(features), 1) ** 0.5 + self._rows["[bias]"]
        odds = np.exp((total - total.max()) / 10)
        shares = dict(zip(self._labels, (odds / odds.sum()).tolist(), strict=True))
        label = max(shares, key=shares.__getitem__)
        label = label if shares[label] >= _THRESHOLDS.get(label, _THRESHOLD) else default
        return label, round(shares[label], 2)


@cache
def weights(name: str) -> Weights:
    return Weights((files(__package__) / "weights" / f"{name}.json").read_text(encoding="utf-8"))


def act_of(text: str) -> tuple[Act, float]:
    label, score = weights("acts").best(act_features(text), Act.OTHER)
    return Act(label), score


def stance_of(text: str) -> tuple[Stance, float]:
    label, score = weights("stances").best(stance_features(text), Stance.WANTS)
    return Stance(label), score


def slot_stance_of(text: str) -> tuple[SlotStance, float]:
    label, score = weights("slots").best(stance_features(text), SlotStance.NAMES)
    return SlotStance(label), score
