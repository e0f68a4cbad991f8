"""A trusted reading of the message, against which grounding compares a reader's claims."""

from dataclasses import dataclass

from turns.contracts.extraction import Doubt, SignalKind
from turns.parsing.findings import Finding


@dataclass(frozen=True)
class Baseline:
    """The caller supplies it. It never comes from the output of the reader that is being checked."""

    findings: tuple[Finding, ...]
    rest: str  # the folded message, with TAKEN in place of the words that were read
    covered: tuple[Finding, ...] = ()  # requests that another one in the message fulfils

    def found(self, *kinds: SignalKind | Doubt) -> list[Finding]:
        return [finding for finding in self.findings if finding.kind in kinds]
