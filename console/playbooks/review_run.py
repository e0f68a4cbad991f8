"""Runs a text against its cases and against recorded conversations, a little in each request."""

from dataclasses import replace
from time import monotonic

from pydantic import Field

from traces.cases import CaseReport, CaseResult, kept_sources, run_sources
from traces.replay import ReplayResult, ReplaySummary, replay, summarise
from turns.core.contracts.base import Record
from turns.core.playbook.model import Playbook
from turns.core.reasons.audit import AuditReason
from turns.core.reasons.general import clauses

BATCH_SECONDS = 1.0
ROUND = 1000  # conversations, after which the reviewer says whether to go on
MAX_REPLAYED = 10_000


class ReviewRun(Record):
    """What the reviewer has been shown so far. Activation takes it as the evidence that they were."""

    replacing: str | None  # the active version, which the diff was drawn against
    cases: tuple[CaseResult, ...] = ()
    has_run_cases: bool = False
    goal: int = Field(default_factory=lambda: ROUND)
    alike: int = 0
    unlike: tuple[ReplayResult, ...] = ()
    last: str | None = None  # the conversation to go on after
    is_exhausted: bool = False

    @property
    def replayed(self) -> int:
        return self.alike + len(self.unlike)

    @property
    def is_complete(self) -> bool:
        return self.is_exhausted or self.replayed >= self.goal

    @property
    def can_go_on(self) -> bool:
        return not self.is_exhausted and self.goal < MAX_REPLAYED

    @property
    def report(self) -> CaseReport:
        return CaseReport(results=self.cases)

    @property
    def failing(self) -> list[CaseResult]:
        return [case for case in self.cases if not case.passed]

    @property
    def summary(self) -> ReplaySummary:
        summary = summarise(self.unlike)
        return replace(summary, total=summary.total + self.alike)

    @property
    def grounds(self) -> str:
        return clauses(
            AuditReason.CONVERSATIONS_DIFFERED(count=self.summary.differing, total=self.summary.total),
            AuditReason.CASES_FAILED(count=len(self.failing), total=len(self.cases)),
        )


def advance(proof: ReviewRun, playbook: Playbook) -> ReviewRun:
    if proof.is_complete and proof.can_go_on:
        proof = proof.replace(goal=proof.goal + ROUND)
    deadline = monotonic() + BATCH_SECONDS
    return (_replay if proof.has_run_cases else _run_cases)(proof, playbook, deadline)


def _run_cases(proof: ReviewRun, playbook: Playbook, deadline: float) -> ReviewRun:
    done = {case.file for case in proof.cases}
    for file, source in kept_sources(playbook.name).items():
        if file not in done:
            proof = proof.replace(cases=(*proof.cases, *run_sources({file: source}, playbook).results))
            if monotonic() > deadline:
                return proof
    return proof.replace(has_run_cases=True)


def _replay(proof: ReviewRun, playbook: Playbook, deadline: float) -> ReviewRun:
    for result in replay(playbook, proof.goal - proof.replayed, proof.last):
        is_alike = result.divergence is None and result.obstacle is None
        proof = proof.replace(
            alike=proof.alike + is_alike,
            unlike=proof.unlike if is_alike else (*proof.unlike, result),
            last=result.conversation,
        )
        if monotonic() > deadline:
            return proof
    return proof.replace(is_exhausted=proof.replayed < proof.goal)
