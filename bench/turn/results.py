from dataclasses import dataclass
from statistics import mean, median

PLAIN = "Warrant"
TOOLS = "Warrant, with lookups, a write and delivery"
SYNC = "LangGraph `sync`"
EXIT = "LangGraph `exit`"
BARE = "Bare SQL"


@dataclass(frozen=True)
class Sample:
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
    samples: dict[str, list[Sample]]
    growth: Growth

    def cpu(self, name: str) -> float:
        return median(sample.cpu for sample in self.samples[name])

    def stored(self, name: str) -> float:
        return mean(sample.stored for sample in self.samples[name])

    def ratio(self, name: str, peer: str) -> float:
        """Compare round by round, so that load on the machine affects both sides."""
        return median(a.cpu / b.cpu for a, b in zip(self.samples[name], self.samples[peer], strict=True))
