"""The working state of the rules while they read one message."""

from datetime import date

from turns.core.contracts.base import Span, Value
from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.contracts.state import State
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.message import ParsedMessage
from turns.core.playbook.model import Playbook
from turns.core.values.scan import TAKEN

_ABOUT_A_SLOT = frozenset(
    (SignalKind.INFORM, SignalKind.DECLINE, SignalKind.SHORTHAND, SignalKind.DESCRIBE, *Doubt)
)


class MessageScan(ParsedMessage):
    """Each rule adds findings and blanks the words that it used, so that later rules skip them."""

    def __init__(self, text: str, state: State, playbook: Playbook, today: date) -> None:
        super().__init__(text, state, playbook, today)
        self.rest = self.folded  # blanked where something has been read
        self.findings: list[SpanFinding] = []
        self.negated_values: list[SpanFinding] = []  # values that the message negates
        self.covered: list[SpanFinding] = []  # requests that another one in the message fulfils

    def is_free(self, span: Span) -> bool:
        return TAKEN not in self.rest[slice(*span)]

    def take(self, span: Span) -> None:
        self.rest = self.rest[: span[0]] + TAKEN * (span[1] - span[0]) + self.rest[span[1] :]

    def add(
        self, kind: SignalKind | Doubt, span: Span, subject: str | None = None, value: Value = None
    ) -> None:
        self.findings.append(SpanFinding(kind, span, subject, value))

    def claim(
        self, kind: SignalKind | Doubt, span: Span, subject: str | None = None, value: Value = None
    ) -> None:
        """Add a finding whose words no later rule may use."""
        self.add(kind, span, subject, value)
        self.take(span)

    def found(self, *kinds: SignalKind | Doubt) -> list[SpanFinding]:
        return [finding for finding in self.findings if finding.kind in kinds]

    def has_finding_for(self, slot: str) -> bool:
        return any(finding.subject == slot and finding.kind in _ABOUT_A_SLOT for finding in self.findings)

    def drop(self, findings: list[SpanFinding]) -> None:
        dropped = set(map(id, findings))
        self.findings = [finding for finding in self.findings if id(finding) not in dropped]

    def negates(self, span: Span, *, by_no: bool = False) -> bool:
        return self.is_negated(span, self.findings, by_no=by_no)
