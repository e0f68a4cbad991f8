"""Plays a case's steps in a rehearsal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from traces.cases.expectations import Checker, Mismatch
from traces.cases.fake_ports import CasePorts, observation
from traces.cases.inputs import Register, payload_of, person
from traces.cases.loader import CaseError, Loaded, parse_case
from traces.cases.model import Condition, Layer, Step
from traces.cases.reports import Failure, Report, Result
from turns.adapters.llm import Models
from turns.core.contracts import trace
from turns.core.contracts.evidence import Generated
from turns.core.contracts.identity import CodeEntry, IdentityCheck
from turns.core.contracts.inputs import CustomerMessage, Decision, Payload, RetryStep, WriteOutcome
from turns.core.playbook.model import Playbook
from turns.pipeline.dry_run.conversation import DryRun, FakeConditions, NothingWaitsError
from turns.store.commit import Commit
from turns.store.models import Pause

# After a failure in any other layer, the steps that follow no longer fit the conversation.
_SURVIVABLE = (Layer.UNDERSTANDING, Layer.WORDING)


def run_sources(sources: Mapping[str, str], playbook: Playbook) -> Report:
    """Offline, by file name. A case with mistakes has an `error`, and the others still run."""
    results = []
    for file, source in sources.items():
        try:
            results.append(run_case(parse_case(source, file), playbook))
        except CaseError as error:
            results.append(Result(name=file, file=file, error=str(error)))
    return Report(results=tuple(results))


def run_case(loaded: Loaded, playbook: Playbook, models: Models | None = None) -> Result:
    """With `models`, they read and word. Lookups and outcomes are always those that the case states."""
    case, file = loaded.case, loaded.document.file
    if case.playbook != playbook.name:
        error = (
            f"{file}:{loaded.line('playbook')}: it is a case for `{case.playbook}`, not `{playbook.name}`."
        )
        return Result(name=case.name, file=file, error=error)
    stated = CasePorts(case, models)
    run = _Run(loaded, DryRun(playbook, stated.ports), stated, models is not None)
    for index, step in enumerate(case.steps):
        if not run.play(index, step):
            break
    return Result(
        name=case.name, file=file, held=tuple(run.held), failures=tuple(run.failures), notes=tuple(run.notes)
    )


@dataclass
class _Run:
    loaded: Loaded
    rehearsal: DryRun
    stated: CasePorts
    is_live: bool
    register: Register = field(default_factory=Register)
    held: list[Layer] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def play(self, index: int, step: Step) -> bool:
        """Only the first layer that fails is blamed. Returns whether the case can go on."""
        try:
            commits = self._take(step)
        except NothingWaitsError as nothing:
            self._fail(index, Layer.DECISION, (str(nothing), "none"), at_step=True)
            return False
        checker = Checker(self.rehearsal, commits, self.is_live and not step.drafts)
        verdicts, trouble = list(checker.check(step.expect)), self._trouble(step, commits)
        if trouble:
            verdicts = [
                each for each in verdicts if each[0] is Layer.UNDERSTANDING and not self._fell_back(commits)
            ]
            verdicts.append(trouble)
        for verdict in verdicts:
            layer, mismatch = verdict
            if mismatch:
                self._fail(index, layer, mismatch, at_step=verdict is trouble)
                break
            self.held.append(layer)
        if self.is_live and not step.drafts:
            self.notes += [f"step {index + 1}: {veto}" for veto in _vetoes(commits)]
        return not trouble and all(layer in _SURVIVABLE for layer, mismatch in verdicts if mismatch)

    def _take(self, step: Step) -> list[Commit]:
        rehearsal, conditions = self.rehearsal, step.conditions
        rehearsal.ports = self.stated.ports_for(step)
        if step.at:
            rehearsal.skip_to(step.at)
        around = FakeConditions(
            seen=0 if Condition.REPLY_UNSEEN in conditions else None,
            ahead_of_writes=Condition.WRITE_NOT_STARTED in conditions,
            superseded=Condition.NEWER_INPUT_WAITS in conditions,
            parked="As the case states." if Condition.INPUT_PARKED in conditions else None,
            switched_off=frozenset([Pause.ASSISTANT] if Condition.ASSISTANT_PAUSED in conditions else []),
            cautious=frozenset(
                rehearsal.playbook.tools if Condition.APPROVE_EVERYTHING in conditions else []
            ),
            judge_blocks=Condition.JUDGE_BLOCKS in conditions,
            moved=step.moved,
            identity_check=_identity_check(conditions),
        )
        commits = (
            rehearsal.wait(step.wait, around) if step.wait else [rehearsal.take(self._payload(step), around)]
        )
        if not any(Condition.REREAD in each.conditions for each in self.loaded.case.steps):
            commits += rehearsal.read_unread()
        for commit in commits:
            self.register.note(commit)
        return commits

    def _payload(self, step: Step) -> Payload:
        if step.customer is not None and Condition.REREAD in step.conditions:
            return self.rehearsal.next_reread().replace(text=step.customer)
        if step.customer is not None:
            return CustomerMessage(text=step.customer, code=self._code(step))
        register = self.register
        approval, key = _nth(register.approvals, step.of), _nth(register.keys, step.of)
        if step.input is not None:
            payload = payload_of(step.input, approval, key, self.rehearsal.state.version)
            return (
                self.rehearsal.retry_of(payload.scope, payload.by)
                if isinstance(payload, RetryStep)
                else payload
            )
        if step.outcome:
            if not key:
                raise NothingWaitsError("a write to have this outcome")
            write = register.writes[register.keys.index(key)].write
            is_first = any(each.key == key and not each.tries for each in self.rehearsal.attempts)
            seen = observation(write.tool, write.values, step.outcome, step.result)
            return WriteOutcome(observation=seen.replace(key=key, via="call" if is_first else "lookup"))
        if not approval:
            raise NothingWaitsError("an approval to decide")
        return Decision(
            approval=approval,
            approve=bool(step.approve),
            by=person(step.approve or step.reject or ""),
            reason="wrong_details" if Condition.WRONG_DETAILS in step.conditions else "",
            read_through=self.rehearsal.memory.worked,
        )

    def _code(self, step: Step) -> CodeEntry | None:
        if step.code is None:
            return None
        if (challenge := self.rehearsal.state.challenge) is None:
            raise NothingWaitsError("a request for a code")
        return CodeEntry(challenge=challenge.input, result=step.code)

    def _trouble(self, step: Step, commits: Sequence[Commit]) -> tuple[Layer, Mismatch] | None:
        """What fails a step whatever it expects."""
        if fallback := self._fell_back(commits):
            return fallback[0], ("an answer from the model", fallback[1])
        if self.stated.missing:
            return Layer.EXECUTION, ("only what the case states", self.stated.missing)
        crashed = [each.stages.error for each in commits if each.result is trace.Result.PARKED]
        if crashed and Condition.INPUT_PARKED not in step.conditions:
            return Layer.DECISION, ("a decision", f"a crash: {crashed[0]}")
        # The hand-over that follows is no fault of the decision.
        withheld = any(each.stages.fate is trace.Fate.WITHHELD for each in commits)
        if withheld and "hand_over REPLY_VETOED" not in (step.expect.decision or ()):
            return Layer.WORDING, ("a reply that the validator passes", " ".join(_vetoes(commits)[-1:]))
        return None

    def _fell_back(self, commits: Sequence[Commit]) -> tuple[Layer, str] | None:
        """A live run in which the rules or the templates stood in would say nothing of the model."""
        for stages in (commit.stages for commit in commits):
            if stages.extraction and stages.extraction.fallback:
                return Layer.UNDERSTANDING, stages.extraction.fallback
            for attempt in stages.tries:
                if attempt.draft and attempt.draft.fallback:
                    return Layer.WORDING, attempt.draft.fallback
        for item in (item for commit in commits for item in commit.evidence if self.is_live):
            if isinstance(item, Generated) and item.generation and item.generation.output is None:
                return Layer.WORDING, item.generation.failure or "no output"
        return None

    def _fail(self, index: int, layer: Layer, mismatch: Mismatch, at_step: bool) -> None:
        line = self.loaded.line("steps", index, *(() if at_step else ("expect", layer.value)))
        self.failures.append(
            Failure(step=index + 1, line=line, layer=layer, expected=mismatch[0], got=mismatch[1])
        )


def _identity_check(conditions: Sequence[Condition]) -> IdentityCheck:
    if Condition.NO_MAIL_SERVER in conditions:
        return "no_mail"
    return "verify" if Condition.CODES_REQUIRED in conditions else "trust"


def _vetoes(commits: Sequence[Commit]) -> list[str]:
    verdicts = (each for commit in commits for attempt in commit.stages.tries for each in attempt.validations)
    return [f"a veto of “{each.quote}”. {each.why}" for verdict in verdicts for each in verdict.findings]


def _nth(ids: list[str], place: int | None) -> str:
    """Counted from 1; the latest if none is named; empty if there is no such one."""
    return "".join(ids[-1:] if place is None else ids[place - 1 : place])
