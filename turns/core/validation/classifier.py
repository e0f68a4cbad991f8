"""Logistic regressions over a clause's features, one for each speech act that patterns can miss."""

import json
from functools import cache
from importlib.resources import files

from turns.core.contracts.base import Language
from turns.core.validation.clauses import Clause
from turns.core.validation.features import features_of

HEADS = ("done", "promise", "ask", "courtesy")


@cache
def weights(language: Language) -> dict[str, list[int]]:
    """Each feature's weight for each head, in hundredths: integers sum the same on every machine."""
    # The same few integers recur many times, so share them to save memory.
    loaded: dict[str, list[int]] = json.loads(
        (files(__package__) / "weights" / f"{language}.json").read_bytes(), parse_int=cache(int)
    )
    return loaded


def scores(clause: Clause) -> dict[str, int]:
    """Log-odds for each head. Above zero means more likely than not."""
    known = weights(clause.language)
    rows = [known[feature] for feature in features_of(clause) if feature in known]
    return dict(zip(HEADS, map(sum, zip(*rows, strict=True)), strict=True))
