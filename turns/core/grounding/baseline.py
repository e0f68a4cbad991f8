"""A trusted reading of the message, against which grounding compares a reader's claims."""

from dataclasses import dataclass

from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.parsing.findings import SpanFinding


@dataclass(frozen=True)
class Baseline:
    """The caller supplies it. It never comes from the output of the reader that is being checked."""

    findings: tuple[SpanFinding, ...]
    rest: str  # the folded message, with TAKEN in place of the words that were read
    covered: tuple[SpanFinding, ...] = ()  # requests that another one in the message fulfils

    def found(self, *kinds: SignalKind | Doubt) -> list[SpanFinding]:
        return [finding for finding in self.findings if finding.kind in kinds]
