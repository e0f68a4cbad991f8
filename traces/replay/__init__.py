"""Runs recorded conversations under another playbook, with no model call and no side effect.

    results = list(replay(candidate, limit=200))          # newest conversation first
    more = replay(candidate, limit=200, after=results[-1].conversation)
    summary = summarise(results)
    summary.headline   # "14 of 900 conversations differ: 11 refunds would now need approval; …"
    summary.groups     # each has `.text` and `.results`

A `ReplayResult` contains no personal value, so it can be stored between web requests and shown to anyone who
may read traces. Its divergence names the turn, whose page has the rest.
"""

from traces.replay.results import Divergence, DivergenceKind, ReplayResult
from traces.replay.run import recorded_count, replay, replay_one
from traces.replay.summary import ReplaySummary, ResultGroup, summarise

__all__ = [
    "Divergence",
    "DivergenceKind",
    "ReplayResult",
    "ReplaySummary",
    "ResultGroup",
    "recorded_count",
    "replay",
    "replay_one",
    "summarise",
]
