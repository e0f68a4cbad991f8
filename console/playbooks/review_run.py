"""Runs a playbook text against its cases and recorded conversations, one batch per request."""

from dataclasses import replace
from time import monotonic

from pydantic import Field

from traces.cases import CaseReport, CaseResult, kept_sources, run_sources
from traces.replay import ReplayResult, ReplaySummary, replay, summarise
from traces.replay.results import ChangedReading
from turns.core.contracts.base import Record
from turns.core.playbook.model import Playbook
from turns.core.reasons.audit import AuditReason
from turns.core.reasons.general import clauses
from turns.store.models import Message

BATCH_SECONDS = 1.0
ROUND = 1000  # conversations replayed before asking the reviewer whether to continue
MAX_REPLAYED = 10_000
MAX_READINGS = 100


class ReviewRun(Record):
    """The results shown to the reviewer so far. Activation requires it as proof of a review."""

    replacing: str | None  # the active version, which the diff compares against
    cases: tuple[CaseResult, ...] = ()
    has_run_cases: bool = False
    goal: int = Field(default_factory=lambda: ROUND)
    matching: int = 0
    others: tuple[ReplayResult, ...] = ()
    readings: tuple[ChangedReading, ...] = ()  # the first MAX_READINGS
    changed_readings: int = 0
    last: str | None = None  # cursor: the last conversation replayed
    is_exhausted: bool = False

    @property
    def replayed(self) -> int:
        return self.matching + len(self.others)

    @property
    def is_complete(self) -> bool:
        return self.is_exhausted or self.replayed >= self.goal

    @property
    def can_continue(self) -> bool:
        return not self.is_exhausted and self.goal < MAX_REPLAYED

    @property
    def report(self) -> CaseReport:
        return CaseReport(results=self.cases)

    @property
    def failing(self) -> list[CaseResult]:
        return [case for case in self.cases if not case.passed]

    @property
    def summary(self) -> ReplaySummary:
        summary = summarise(self.others)
        return replace(summary, total=summary.total + self.matching)

    @property
    def readings_with_messages(self) -> list[tuple[ChangedReading, str]]:
        """The texts are loaded for each page, so they are masked and stay out of the page's state."""
        rows = Message.objects.filter(
            turn__in=[each.turn for each in self.readings], role=Message.Role.CUSTOMER
        )
        texts = {message.turn: message.text for message in list(rows)}
        return [(each, texts[each.turn]) for each in self.readings if each.turn in texts]

    @property
    def detail(self) -> str:
        return clauses(
            AuditReason.CONVERSATIONS_DIFFERED(count=self.summary.differing, total=self.summary.total),
            AuditReason.CASES_FAILED(count=len(self.failing), total=len(self.cases)),
        )


def advance(run: ReviewRun, playbook: Playbook) -> ReviewRun:
    if run.is_complete and run.can_continue:
        run = run.replace(goal=run.goal + ROUND)
    deadline = monotonic() + BATCH_SECONDS
    return (_replay if run.has_run_cases else _run_cases)(run, playbook, deadline)


def _run_cases(run: ReviewRun, playbook: Playbook, deadline: float) -> ReviewRun:
    done = {case.file for case in run.cases}
    for file, source in kept_sources(playbook.name).items():
        if file not in done:
            run = run.replace(cases=(*run.cases, *run_sources({file: source}, playbook).results))
            if monotonic() > deadline:
                return run
    return run.replace(has_run_cases=True)


def _replay(run: ReviewRun, playbook: Playbook, deadline: float) -> ReviewRun:
    for result in replay(playbook, run.goal - run.replayed, run.last):
        is_matching = result.divergence is None and result.obstacle is None
        run = run.replace(
            matching=run.matching + is_matching,
            others=run.others if is_matching else (*run.others, result.replace(readings=())),
            readings=(*run.readings, *result.readings)[:MAX_READINGS],
            changed_readings=run.changed_readings + len(result.readings),
            last=result.conversation,
        )
        if monotonic() > deadline:
            return run
    return run.replace(is_exhausted=run.replayed < run.goal)
