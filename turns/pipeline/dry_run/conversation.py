"""A conversation held in memory. It runs the real stages, touches no database and can send no write.

    dry_run = DryRun(playbook, ports)
    dry_run.say("Cancel my booking").text           # the reply; `.stages` is its trace
    dry_run.decide(approve=True)                    # while `dry_run.approvals`
    dry_run.fake_outcome(AttemptStatus.SUCCESS, {}) # while `dry_run.attempts`
    kept = dry_run.memory.model_dump_json()
    dry_run = DryRun(playbook, ports, Memory.model_validate_json(kept))

Lookups and models are those of the ports that it is given.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from turns.core.contracts import events as e
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Observation, Observed
from turns.core.contracts.inputs import (
    CustomerMessage,
    Decision,
    Operator,
    OperatorReply,
    Payload,
    RetryStep,
    Wake,
    WriteOutcome,
)
from turns.core.contracts.state import Approval, Attempt, Request, State
from turns.core.contracts.statuses import ApprovalStatus, AttemptStatus
from turns.core.contracts.trace import Result
from turns.core.engine import holds
from turns.core.engine.invariants import InvariantError, check_start
from turns.core.engine.merge import next_version
from turns.core.engine.unread import next_to_reread
from turns.core.playbook.model import Playbook
from turns.core.reasons.field import WITH_CODES
from turns.pipeline.commit import commit_of, park, process
from turns.pipeline.dry_run.fakes import (
    FakeConditions,
    FakeRepository,
    FakeWrite,
    Memory,
    ReadsOnly,
    TranscriptLine,
)
from turns.pipeline.input_run import InputRun
from turns.pipeline.ports import Ports
from turns.pipeline.submit import check_text
from turns.store import codecs
from turns.store.commit import Commit
from turns.store.models import Input

__all__ = ["DryRun", "FakeConditions", "Memory", "NothingPendingError"]

_DEFAULT_CONDITIONS = FakeConditions()


class NothingPendingError(LookupError):
    pass


class DryRun:
    """Each input returns the `Commit` that a real conversation would have stored.

    A `Memory` is valid only for the playbook that it was made with: start again after an edit.
    """

    def __init__(self, playbook: Playbook, ports: Ports, memory: Memory | None = None) -> None:
        self.playbook = playbook
        self.ports = ports
        self.memory = memory or Memory(state=State(conversation="dry_run", playbook="dry_run"))

    @property
    def state(self) -> State:
        return self.memory.state

    @property
    def now(self) -> datetime:
        return self.ports.now() + self.memory.skipped

    @property
    def requests(self) -> list[Request]:
        """Open and closed requests, oldest first."""
        return sorted((*self.memory.closed, *self.state.requests), key=lambda each: each.number)

    @property
    def approvals(self) -> list[Approval]:
        """The pending approvals."""
        proposed = (request.approval for request in self.state.requests)
        return [each for each in proposed if each and each.status is ApprovalStatus.PENDING]

    @property
    def attempts(self) -> list[Attempt]:
        """The writes that would have been sent, and are waiting for a fake outcome."""
        intended = (request.attempt for request in self.state.requests)
        return [each for each in intended if each and each.outcome is None]

    def say(self, text: str) -> Commit:
        """Raises `BadTextError` for a text that a real conversation would refuse."""
        return self.take(CustomerMessage(text=check_text(text)))

    def press(self, choice: str) -> Commit:
        offered = (button for line in reversed(self.memory.transcript) for button in line.choices)
        if (button := next((each for each in offered if each.id == choice), None)) is None:
            raise NothingPendingError("No reply offered that choice.")
        return self.take(CustomerMessage(text=button.label, choice=choice))

    def decide(self, approve: bool, approval: str | None = None) -> Commit:
        """Vote on this approval, or the oldest, as a fake supervisor who has not voted on it."""
        waiting = next((each for each in self.approvals if approval in (None, each.id)), None)
        if waiting is None:
            raise NothingPendingError("No approval is pending.")
        name = f"approver {len(waiting.votes) + 1}"
        by = Operator(id=name, name=name, supervises=True)
        return self.take(
            Decision(approval=waiting.id, approve=approve, by=by, read_through=self.memory.worked)
        )

    def fake_outcome(self, status: AttemptStatus, result: Value = None, key: str | None = None) -> Commit:
        """Give this write, or the oldest, a fake outcome.

        Later lookups use the real tools, which never saw it. If the playbook's wording names a value that
        `result` lacks, the standard wording is used.
        """
        attempt = next((each for each in self.attempts if key in (None, each.key)), None)
        if attempt is None:
            raise NothingPendingError("No write is waiting for an outcome.")
        seen = Observation(
            tool=attempt.write.tool,
            arguments=attempt.write.values,
            status=status,
            result=result,
            error=None if status is AttemptStatus.SUCCESS else "simulated",
            key=attempt.key,
            via="lookup" if attempt.tries else "call",
        )
        return self.take(WriteOutcome(observation=seen))

    def retry_of(self, scope: str, by: Operator) -> RetryStep:
        """The input, for `take`, that puts this request's stopped step back to pending."""
        closed = next(
            (
                each.model_dump(mode="json", context=WITH_CODES)
                for each in self.memory.closed
                if each.scope == scope
            ),
            None,
        )
        return RetryStep(scope=scope, by=by, closed=closed, playbook=self.state.playbook)

    def wait(self, span: timedelta, conditions: FakeConditions = _DEFAULT_CONDITIONS) -> list[Commit]:
        """Advance the clock, waking the conversation at each deadline and lookup retry."""
        end, woken = self.now + span, list[Commit]()
        last: datetime | None = None
        while due := [at for at in self._wake_times() if at <= end and (last is None or at > last)]:
            last = min(due)
            self.skip_to(last)
            woken.append(self.take(Wake(), conditions))
        self.skip_to(end)
        return woken

    def skip_to(self, moment: datetime) -> None:
        """Advance the clock without waking the conversation."""
        self._update_memory(skipped=self.memory.skipped + max(moment - self.now, timedelta()))

    def take(self, payload: Payload, conditions: FakeConditions = _DEFAULT_CONDITIONS) -> Commit:
        """Process any input. One that crashes is parked, with the error in its stages."""
        if not conditions.ahead_of_writes:
            self.start_writes()
        if isinstance(payload, CustomerMessage) and payload.kind == "message":
            payload = payload.replace(seen=self.memory.handed if conditions.seen is None else conditions.seen)
        now, number = self.now, self.memory.worked + 1
        unsaved = Input(
            number=number,
            turn=f"dry run {number}",
            kind=payload.kind,
            payload_json=codecs.PAYLOAD.encode(payload),
            accepted_at=conditions.accepted_at or now,
        )
        repository = FakeRepository(self.playbook, self.memory, conditions)
        ports = replace(
            self.ports,
            tools=ReadsOnly(self.ports.tools),
            repository=repository,
            now=lambda: now,
            identity_check=lambda: conditions.identity_check,
        )
        change = _prepare(self.state, unsaved, ports, conditions)
        self._hold_if_rejected(payload, change)
        self.apply(change.events)
        self.playbook = repository.playbook_of(self.state.playbook)
        self._note(number, payload, change)
        return change

    def read_unread(self) -> list[Commit]:
        """After a hand-back, read the messages that arrived while staff were in control."""
        commits = []
        while next_to_reread(self.state):
            commits.append(self.take(self.next_reread()))
        return commits

    def next_reread(self) -> CustomerMessage:
        if not (number := next_to_reread(self.state)):
            raise NothingPendingError("an unread message")
        lines = [line for line in self.memory.transcript if line.input >= number]
        answered = any(line.role == "operator" for line in lines)
        return CustomerMessage(kind="reread", text=lines[0].text, answered=answered)

    def start_writes(self) -> None:
        for request in self.state.requests:
            if request.attempt and not request.attempt.started:
                if violations := check_start(self.state, request):
                    raise InvariantError(violations)
                self.apply([e.StartAttempt(scope=request.scope, key=request.attempt.key)])

    def apply(self, events: Sequence[e.Event]) -> None:
        """Apply events as the next version. A direct call acts as a commit with no input."""
        if not events:
            return
        writes = dict(self.memory.writes)
        intended = {attempt.key: attempt.write for attempt in self.attempts}
        for event in events:
            if isinstance(event, e.StartAttempt):
                writes[event.key] = FakeWrite(write=intended[event.key])
            elif isinstance(event, e.DeferAttempt):
                del writes[event.key]
            elif isinstance(event, e.Settle | e.Contradict):
                writes[event.key] = writes[event.key].replace(status=event.status)
        state, closed = next_version(self.state, events)
        self._update_memory(state=state, closed=(*self.memory.closed, *closed), writes=writes)

    def _hold_if_rejected(self, payload: Payload, change: Commit) -> None:
        if isinstance(payload, Decision) and not payload.approve and change.stages.refusal is None:
            for approval in (each for each in self.approvals if each.id == payload.approval):
                resource, hold = approval.write.resource, holds.after_rejection(approval, payload.reason)
                earlier = self.memory.holds.get(resource, ())
                self._update_memory(holds=self.memory.holds | {resource: (*earlier, hold)})

    def _note(self, number: int, payload: Payload, change: Commit) -> None:
        lines = []
        if isinstance(payload, CustomerMessage) and payload.kind == "message":
            lines.append(TranscriptLine(role="customer", text=payload.text, input=number))
        elif isinstance(payload, OperatorReply) and change.stages.refusal is None:
            lines.append(TranscriptLine(role="operator", text=payload.text, input=number))
        if change.text:
            lines.append(
                TranscriptLine(role="assistant", text=change.text, input=number, choices=change.choices)
            )
        observed = {item.id: item.observation for item in change.evidence if isinstance(item, Observed)}
        self._update_memory(
            worked=number,
            handed=number if change.text else self.memory.handed,
            transcript=(*self.memory.transcript, *lines),
            observations=self.memory.observations | observed,
        )

    def _wake_times(self) -> list[datetime]:
        retries = (request.retry_at for request in self.state.requests if request.retry_at)
        return [*retries, *(approval.expires_at for approval in self.approvals)]

    def _update_memory(self, **changes: object) -> None:
        self.memory = self.memory.replace(**changes)


def _prepare(base: State, unsaved: Input, ports: Ports, conditions: FakeConditions) -> Commit:
    why = conditions.parked
    if why is None:
        try:
            run = InputRun(base, unsaved, ports)
            process(run)
            return commit_of(run, Result.COMMITTED, conditions.superseded)
        except Exception as error:
            why = f"{type(error).__name__}: {error}"
    run = InputRun(base, unsaved, ports)
    park(run, why)
    return commit_of(run, Result.PARKED, conditions.superseded)
