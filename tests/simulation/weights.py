"""Weights that take a seed to one kind of situation quickly."""

from bench.simulation.faults import OTHER_FAULTS

NO_FAULTS = {OTHER_FAULTS: 0}
_INTERRUPTIONS = (
    "stop",
    "takeover",
    "takeover while a write waits",
    "correction",
    "pause",
    "activation",
    "erasure",
)

MANY_WRITES = NO_FAULTS | dict.fromkeys(_INTERRUPTIONS, 0)
STOPS = MANY_WRITES | {"takeover while a write waits": 50, "stop during a takeover": 3, "approver reads": 0}
