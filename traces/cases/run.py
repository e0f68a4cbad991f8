"""Runs a case's steps as a dry run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from traces.cases.expectations import ExpectationChecker, Mismatch
from traces.cases.fake_ports import CasePorts, observation
from traces.cases.inputs import IdRegistry, operator_named, payload_from_case
from traces.cases.loader import CaseError, LoadedCase, parse_case
from traces.cases.model import CaseLayer, Condition, Step
from traces.cases.reports import CaseReport, CaseResult, StepFailure
from turns.adapters.llm import Models
from turns.core.contracts import trace
from turns.core.contracts.attachments import Attachment
from turns.core.contracts.events import StartAgent
from turns.core.contracts.evidence import Generated
from turns.core.contracts.identity import CodeEntry, IdentityCheck
from turns.core.contracts.inputs import CustomerMessage, Decision, Payload, RetryStep, WriteOutcome
from turns.core.contracts.state import EarlierWrite
from turns.core.playbook.model import Playbook
from turns.pipeline.dry_run.conversation import DryRun, FakeConditions, NothingPendingError
from turns.store.commit import Commit
from turns.store.models import Pause

# After a failure in any other layer, the remaining steps no longer fit the conversation.
_NON_FATAL_LAYERS = (CaseLayer.UNDERSTANDING, CaseLayer.WORDING)


def run_sources(sources: Mapping[str, str], playbook: Playbook) -> CaseReport:
    """Run cases, keyed by file name, without a model. An invalid case gets an `error`; the rest still run."""
    results = []
    for file, source in sources.items():
        try:
            results.append(run_case(parse_case(source, file), playbook))
        except CaseError as error:
            results.append(CaseResult(name=file, file=file, error=str(error)))
    return CaseReport(results=tuple(results))


def run_case(loaded: LoadedCase, playbook: Playbook, models: Models | None = None) -> CaseResult:
    """With `models`, they read messages and word replies. Lookups and outcomes always come from the case."""
    case, file = loaded.case, loaded.document.file
    if case.playbook != playbook.name:
        error = (
            f"{file}:{loaded.line('playbook')}: it is a case for `{case.playbook}`, not `{playbook.name}`."
        )
        return CaseResult(name=case.name, file=file, error=error)
    case_ports = CasePorts(case, models)
    run = _CaseRun(loaded, DryRun(playbook, case_ports.ports), case_ports, models is not None)
    run.dry_run.apply([StartAgent()] if case.driver == "agent" else [])
    for index, step in enumerate(case.steps):
        if not run.run_step(index, step):
            break
    return CaseResult(
        name=case.name,
        file=file,
        passed_checks=tuple(run.passed_checks),
        failures=tuple(run.failures),
        notes=tuple(run.notes),
    )


@dataclass
class _CaseRun:
    loaded: LoadedCase
    dry_run: DryRun
    case_ports: CasePorts
    is_live: bool
    registry: IdRegistry = field(default_factory=IdRegistry)
    passed_checks: list[CaseLayer] = field(default_factory=list)
    failures: list[StepFailure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def run_step(self, index: int, step: Step) -> bool:
        """Report only the first layer that fails. Returns whether the case can continue."""
        try:
            commits = self._submit(step)
        except NothingPendingError as error:
            self._fail(index, CaseLayer.DECISION, (str(error), "none"), at_step=True)
            return False
        checker = ExpectationChecker(self.dry_run, commits, self.is_live and not step.drafts)
        verdicts, fatal = list(checker.check(step.expect)), self._fatal_error(step, commits)
        if fatal:
            verdicts = [
                each
                for each in verdicts
                if each[0] is CaseLayer.UNDERSTANDING and not self._model_fallback(commits)
            ]
            verdicts.append(fatal)
        for verdict in verdicts:
            layer, mismatch = verdict
            if mismatch:
                self._fail(index, layer, mismatch, at_step=verdict is fatal)
                break
            self.passed_checks.append(layer)
        if self.is_live and not step.drafts:
            self.notes += [f"step {index + 1}: {veto}" for veto in _vetoes(commits)]
        return not fatal and all(layer in _NON_FATAL_LAYERS for layer, mismatch in verdicts if mismatch)

    def _submit(self, step: Step) -> list[Commit]:
        dry_run, conditions = self.dry_run, step.conditions
        dry_run.ports = self.case_ports.ports_for(step)
        if step.at:
            dry_run.skip_to(step.at)
        fake_conditions = FakeConditions(
            seen=0 if Condition.REPLY_UNSEEN in conditions else None,
            ahead_of_writes=Condition.WRITE_NOT_STARTED in conditions,
            superseded=Condition.NEWER_INPUT_WAITS in conditions,
            parked="As the case states." if Condition.INPUT_PARKED in conditions else None,
            switched_off=frozenset([Pause.ASSISTANT] if Condition.ASSISTANT_PAUSED in conditions else []),
            cautious=frozenset(dry_run.playbook.tools if Condition.APPROVE_EVERYTHING in conditions else []),
            judge_blocks=Condition.JUDGE_BLOCKS in conditions,
            moved=step.moved,
            earlier_writes=tuple(
                EarlierWrite(tool=w.tool, amount=str(w.amount)) for w in step.earlier_writes
            ),
            identity_check=_identity_check(conditions),
        )
        commits = (
            dry_run.wait(step.wait, fake_conditions)
            if step.wait
            else [dry_run.take(self._payload(step), fake_conditions)]
        )
        if not any(Condition.REREAD in each.conditions for each in self.loaded.case.steps):
            commits += dry_run.read_unread()
        for commit in commits:
            self.registry.add(commit)
        return commits

    def _payload(self, step: Step) -> Payload:
        if step.customer is not None and Condition.REREAD in step.conditions:
            return self.dry_run.next_reread().replace(**_content(step))
        if step.customer is not None:
            return CustomerMessage(
                **_content(step),
                code=self._code(step),
                choice="old" if Condition.OLD_CHOICE in step.conditions else None,
            )
        registry = self.registry
        approval, key = _nth(registry.approvals, step.of), _nth(registry.keys, step.of)
        if step.input is not None:
            payload = payload_from_case(step.input, approval, key, self.dry_run.state.version)
            return (
                self.dry_run.retry_of(payload.scope, payload.by)
                if isinstance(payload, RetryStep)
                else payload
            )
        if step.outcome:
            if not key:
                raise NothingPendingError("a write to have this outcome")
            write = registry.writes[registry.keys.index(key)].write
            is_first = any(each.key == key and not each.tries for each in self.dry_run.attempts)
            observed = observation(write.tool, write.values, step.outcome, step.result)
            return WriteOutcome(observation=observed.replace(key=key, via="call" if is_first else "lookup"))
        if not approval:
            raise NothingPendingError("an approval to decide")
        return Decision(
            approval=approval,
            approve=bool(step.approve),
            by=operator_named(step.approve or step.reject or ""),
            reason="wrong_details" if Condition.WRONG_DETAILS in step.conditions else "",
            read_through=self.dry_run.memory.worked,
        )

    def _code(self, step: Step) -> CodeEntry | None:
        if step.code is None:
            return None
        if (challenge := self.dry_run.state.challenge) is None:
            raise NothingPendingError("a request for a code")
        return CodeEntry(challenge=challenge.input, result=step.code)

    def _fatal_error(self, step: Step, commits: Sequence[Commit]) -> tuple[CaseLayer, Mismatch] | None:
        """An error that fails the step regardless of its expectations."""
        if fallback := self._model_fallback(commits):
            return fallback[0], ("an answer from the model", fallback[1])
        if self.case_ports.missing:
            return CaseLayer.EXECUTION, ("only what the case states", self.case_ports.missing)
        crashed = [each.stages.error for each in commits if each.result is trace.Result.PARKED]
        if crashed and Condition.INPUT_PARKED not in step.conditions:
            return CaseLayer.DECISION, ("a decision", f"a crash: {crashed[0]}")
        # A withheld reply causes a hand-over. Report that as a wording failure, not a decision failure.
        withheld = any(each.stages.fate is trace.ReplyStatus.WITHHELD for each in commits)
        if withheld and not {"hand_over REPLY_VETOED", "vetoed"} & {*(step.expect.decision or ())}:
            return CaseLayer.WORDING, ("a reply that the validator passes", " ".join(_vetoes(commits)[-1:]))
        return None

    def _model_fallback(self, commits: Sequence[Commit]) -> tuple[CaseLayer, str] | None:
        """A live run that fell back to rules or templates has not tested the model."""
        for stages in (commit.stages for commit in commits):
            if stages.extraction and stages.extraction.fallback:
                return CaseLayer.UNDERSTANDING, stages.extraction.fallback
            for attempt in stages.tries:
                if attempt.draft and attempt.draft.fallback:
                    return CaseLayer.WORDING, attempt.draft.fallback
        for item in (item for commit in commits for item in commit.evidence if self.is_live):
            if isinstance(item, Generated) and item.generation and item.generation.output is None:
                return CaseLayer.WORDING, item.generation.failure or "no output"
        return None

    def _fail(self, index: int, layer: CaseLayer, mismatch: Mismatch, at_step: bool) -> None:
        line = self.loaded.line("steps", index, *(() if at_step else ("expect", layer.value)))
        self.failures.append(
            StepFailure(step=index + 1, line=line, layer=layer, expected=mismatch[0], got=mismatch[1])
        )


def _identity_check(conditions: Sequence[Condition]) -> IdentityCheck:
    if Condition.NO_MAIL_SERVER in conditions:
        return "no_mail"
    return "verify" if Condition.CODES_REQUIRED in conditions else "trust"


def _vetoes(commits: Sequence[Commit]) -> list[str]:
    verdicts = (each for commit in commits for attempt in commit.stages.tries for each in attempt.validations)
    return [f"a veto of “{each.quote}”. {each.why}" for verdict in verdicts for each in verdict.findings]


def _nth(ids: list[str], position: int | None) -> str:
    """The id at a 1-based position, or the last one by default. Empty if out of range."""
    return "".join(ids[-1:] if position is None else ids[position - 1 : position])


def _content(step: Step) -> dict[str, Any]:
    """The text and attachments of a customer's step. What a file is called decides nothing."""
    is_file_only = Condition.ONLY_ATTACHMENT in step.conditions
    has_file = is_file_only or Condition.ATTACHMENT in step.conditions
    files = (Attachment(name="file", url="https://example.com/file"),) if has_file else ()
    return {"text": "" if is_file_only else step.customer, "attachments": files}
