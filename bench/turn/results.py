from dataclasses import dataclass
from statistics import mean, median

PLAIN = "Warrant"
TOOLS = "Warrant, with lookups, a write and delivery"
SYNC = "LangGraph `sync`"
EXIT = "LangGraph `exit`"
BARE = "Bare SQL"


@dataclass(frozen=True)
class Lap:
    """One conversation's seconds and bytes, per turn."""

    cpu: float
    stored: float


@dataclass(frozen=True)
class Growth:
    """Late in a conversation against early."""

    cpu: float
    stored: float


@dataclass(frozen=True)
class Results:
    laps: dict[str, list[Lap]]
    growth: Growth

    def cpu(self, name: str) -> float:
        return median(lap.cpu for lap in self.laps[name])

    def stored(self, name: str) -> float:
        return mean(lap.stored for lap in self.laps[name])

    def ratio(self, name: str, peer: str) -> float:
        """Round by round, so that a busy spell on the machine falls on both sides."""
        return median(a.cpu / b.cpu for a, b in zip(self.laps[name], self.laps[peer], strict=True))
