"""Regression in which one of several options is chosen. With two options, it is logistic."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_STEPS = 50
_SMALLEST_STEP = 1e-3


@dataclass(frozen=True)
class Choice:
    measures: Mapping[str, NDArray[np.float64]]  # each has a value for every option
    is_right: NDArray[np.bool_]

    @classmethod
    def yes_or_no(cls, measures: Mapping[str, float], answer: bool) -> "Choice":
        return cls(
            {name: np.array([value, 0.0]) for name, value in measures.items()}, np.array([answer, not answer])
        )


def fit(choices: Sequence[Choice], names: Sequence[str], penalty: float) -> dict[str, float]:
    """Maximises the softmax's share of the right options, by Newton's method with a ridge penalty."""
    values = np.concatenate([np.array([each.measures[name] for name in names]).T for each in choices])
    is_right = np.concatenate([each.is_right for each in choices])
    sizes = [len(each.is_right) for each in choices]
    starts = np.cumsum([0, *sizes[:-1]])
    ridge = penalty * (values.var(axis=0) + 1e-6) * [name != "bias" for name in names]

    def total(each: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.add.reduceat(each, starts)

    def shares(weights: NDArray[np.float64]) -> NDArray[np.float64]:
        scores = values @ weights
        odds = np.exp(np.maximum(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes), -300))
        return np.asarray(odds / np.repeat(total(odds), sizes))

    def loss(weights: NDArray[np.float64]) -> float:
        return float(ridge @ weights**2 / 2 - np.log(total(shares(weights) * is_right)).sum())

    weights = np.zeros(len(names))
    for _ in range(_STEPS):
        found = shares(weights)
        wanted = found * is_right / np.repeat(total(found * is_right), sizes)
        weighted = values * found[:, None]
        means = total(weighted)
        curvature = weighted.T @ values - means.T @ means + np.diag(ridge)
        step = np.linalg.solve(curvature, (found - wanted) @ values + ridge * weights)
        while loss(weights - step) > loss(weights) and np.abs(step).max() > _SMALLEST_STEP:
            step /= 2
        weights -= step
        if np.abs(step).max() <= _SMALLEST_STEP:
            break
    return {name: round(weight, 2) for name, weight in zip(names, weights.tolist(), strict=True)}
