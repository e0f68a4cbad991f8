"""Weights that take a seed to one kind of situation quickly."""

from bench.simulation.faults import OTHER_FAULTS

NO_FAULTS = {OTHER_FAULTS: 0}
_INTERRUPTIONS = (
    "stop",
    "no after yes",
    "takeover",
    "takeover while a write waits",
    "correction",
    "pause",
    "activation",
    "erasure",
)

_ARRIVALS = ("agent", "help desk", "code", "stranger")

MANY_WRITES = NO_FAULTS | dict.fromkeys((*_INTERRUPTIONS, *_ARRIVALS), 0)
AGENTS = MANY_WRITES | {"agent": 10}
CODES = MANY_WRITES | {"code": 10}
HELP_DESK = MANY_WRITES | {"help desk": 10}
STOPS = MANY_WRITES | {"takeover while a write waits": 50, "stop during a takeover": 3, "approver reads": 0}
