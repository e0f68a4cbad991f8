"""Build the commit for one input: read the message, decide, run lookups, and render the reply."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from importlib.metadata import version

from turns.core.contracts import events as e
from turns.core.contracts.actions import Action, Generate, Read, ReadResourceState, Reply, Violation, Wait
from turns.core.contracts.agent import AGENT_METHOD
from turns.core.contracts.articles import ArticleQuery
from turns.core.contracts.base import digest
from turns.core.contracts.evidence import Evidence, Observation, Observed, evidence_id
from turns.core.contracts.extraction import Understanding
from turns.core.contracts.inputs import AgentCall, AgentDraft, Compensation, CustomerMessage, RetryStep
from turns.core.contracts.messages import RecentMessage
from turns.core.contracts.state import ObservationRef, Output, State
from turns.core.contracts.statuses import AttemptStatus, ControlMode
from turns.core.contracts.trace import Pass, ReplyStatus, Result, Sentence, Stages
from turns.core.engine import control, input_events, invariants, unread
from turns.core.engine.agent.articles import query_of
from turns.core.engine.agent.draft_context import evidence_to_load
from turns.core.engine.agent.drafts import MAX_VETOES
from turns.core.engine.agent.worked_out import worked_out
from turns.core.engine.articles import article_query
from turns.core.engine.choices import read_choice
from turns.core.engine.context import MESSAGES_FOR_AGENTS, TurnContext
from turns.core.engine.message_events import events_for_message
from turns.core.engine.moves import InputEvents
from turns.core.engine.reply import plan_reply
from turns.core.engine.withheld_reply import withhold
from turns.core.grounding.evidence_check import check
from turns.core.playbook.model import Playbook
from turns.core.playbook.steps import Lookup
from turns.core.readers.interface import RECENT_MESSAGES, ReaderContext
from turns.core.reasons.tools import ToolReason
from turns.core.replies.message import compose
from turns.pipeline.agent_drafts import attempt_draft
from turns.pipeline.generate import generate
from turns.pipeline.ports import Ports
from turns.pipeline.render_retries import render_attempts
from turns.pipeline.stopwatch import Stopwatch
from turns.store.commit import Commit
from turns.store.models import Input, Pause

WARRANT_VERSION = version("warrant-console")
# Room for five requests to make their lookups, some for each entry of a list, and again before a write.
MAX_PASSES = 250
# Applied even when parked: they are never sent again, and the write would lock its resource forever.
_WRITE_RESULT_KINDS = ("outcome", "restored")


class CommitBuilder:
    """Keeps each stage's result as it runs, so that a crash is traced as fully as a commit."""

    def __init__(self, base: State, stored: Input, ports: Ports) -> None:
        self.base = base
        self.stored = stored
        self.ports = ports
        self.repository = ports.repository
        self.watch = Stopwatch()
        self.events: list[e.Event] = []
        self.evidence: list[Evidence] = []
        now, identity = ports.now(), ports.identity_check()
        self.stages = Stages(
            warrant=WARRANT_VERSION, playbook=base.playbook, planned_at=now, identity_check=identity
        )
        self.context = TurnContext(
            base, self.repository.playbook_of(base.playbook), {}, now, stored.number, identity
        )

    def run(self) -> None:
        self.context = replace(
            self.context,
            observations=self.repository.observations_of(self.base),
            load_closed=cache(partial(self.repository.closed_requests, self.base)),
            load_newer_playbook=self._load_newer_playbook,
        )
        self._apply_input()
        if isinstance(draft := self.stored.arrival.payload, AgentDraft) and not self.stages.refusal:
            self._validate_draft(draft)
            return
        action = self._decide()
        if isinstance(action, Reply) and not self._render(action):
            self.stages = self.stages.replace(fate=ReplyStatus.WITHHELD)
            self._add(withhold(self.context, self.base, action.parts, self.stages.tries[-1]))
            self._hand_over("REPLY_VETOED")

    def park(self, error: str) -> None:
        """Consume the input without the processing that keeps failing, and hand over to staff."""
        self.stages = self.stages.replace(error=error)
        if self.stored.kind in _WRITE_RESULT_KINDS:
            self._apply_input()
        elif self.stored.kind in ("message", "reread"):
            # Leave it to staff, because rereading it would fail again.
            given_up = self.base.unread[:1] if self.stored.kind == "reread" else (self.stored.number,)
            self._add(e.MarkRead(message=number, input=self.stored.number) for number in given_up)
        # The input may have been a "stop", so revoke consent for every write that has not started.
        self._add(control.revoke_all_consent(self.context.state, "INPUT_PARKED"))
        if self.stored.kind == "hand_back" and self.base.control is ControlMode.PERSON:
            # Whoever handed it back has left, so staff and the help desk must hear that it is theirs again.
            self._add(control.take_over(self.context.state, "INPUT_PARKED"))
        self._hand_over("INPUT_PARKED")

    def commit(self, result: Result, superseded: bool = False) -> Commit:
        stages, events, text = self.stages, list(self.events), ""
        sentences: tuple[Sentence, ...] = ()
        if stages.spoken and result in (Result.COMMITTED, Result.PARKED) and not superseded:
            reply, attempt = stages.spoken
            assert attempt.draft
            if violations := invariants.check_message(reply, attempt.validations):
                raise invariants.InvariantError(violations)
            if attempt.draft.method == AGENT_METHOD:
                values = tuple(worked_out(reply.parts, attempt.draft.passages, attempt.validations))
                events.append(e.SendDraft(input=self.stored.number, worked_out=values))
            else:
                events.append(e.SendReply(question=reply.question, standings=reply.standings))
            text, sentences = compose(attempt.draft, self.context.playbook.language)
            stages = stages.replace(fate=stages.fate or ReplyStatus.SENT)
        elif stages.spoken:
            events += [e.DropDraft()] if superseded else []
            stages = stages.replace(fate=ReplyStatus.DROPPED)
        return Commit(
            self.base,
            self.stored.turn,
            self.stored,
            result,
            stages,
            tuple(events),
            tuple(self.evidence),
            text,
            sentences,
        )

    def _add(self, events: Iterable[e.Event], evidence: Iterable[Evidence] = ()) -> None:
        events, evidence = list(events), list(evidence)
        self.events += events
        self.evidence += evidence
        observed = {item.id: item.observation for item in evidence if isinstance(item, Observed)}
        self.context = replace(
            self.context.after(events), observations={**self.context.observations, **observed}
        )

    def _seconds_left(self) -> float:
        return self.ports.model_seconds - self.watch.seconds

    def _apply_input(self) -> None:
        arrival = self.stored.arrival
        self._add(input_events.expire_approvals(self.base, arrival))
        if self.base.control is ControlMode.PERSON and not self.base.unread:
            # Release 0.1.0 skipped such messages without recording that they were unread.
            skipped = self.repository.messages_between(self.base, self.base.last_message, self.stored.number)
            self._add(unread.defer(self.context.state, skipped))
        if isinstance(arrival.payload, AgentCall | AgentDraft):
            self._prepare_for_agent()
        if isinstance(arrival.payload, AgentCall):
            self._search(query_of(self.context, arrival.payload))
        if isinstance(arrival.payload, CustomerMessage):
            taken = self._message_events(arrival.payload)
        else:
            taken = self.ports.events_for_input(self.context, arrival.payload)
        self._add(taken.events, taken.evidence)
        if isinstance(arrival.payload, Compensation | RetryStep):
            self.context = replace(
                self.context, observations=self.repository.observations_of(self.context.state)
            )
        self.stages = self.stages.replace(
            refusal=taken.refusal, intake_events=len(self.events), understand_microseconds=self.watch.lap()
        )

    def _message_events(self, message: CustomerMessage) -> InputEvents:
        number, is_new = self.stored.number, message.kind == "message"
        self._hand_over_if_paused()
        state = self.context.state
        # A new message waits behind older ones, so that they are read in the order they were written.
        if state.control is ControlMode.PERSON or (is_new and state.unread):
            return InputEvents(unread.defer(state, [number] if is_new else []))
        self._adopt_newer_playbook()
        taken = self._understand(message)
        taken.events += [e.MarkRead(message=first, input=number) for first in state.unread[:1]]
        return taken

    def _hand_over_if_paused(self) -> None:
        if self.base.control is ControlMode.ASSISTANT and self.repository.is_switched_off(Pause.ASSISTANT):
            self._add(control.hand_over(self.context.state, self.context.playbook, "ASSISTANT_PAUSED"))

    def _prepare_for_agent(self) -> None:
        self._hand_over_if_paused()
        self._adopt_newer_playbook()
        load = partial(self.repository.customer_messages, self.base, self.stored.number, MESSAGES_FOR_AGENTS)
        self.context = replace(self.context, load_messages=cache(load))

    def _validate_draft(self, draft: AgentDraft) -> None:
        assert self.base.agent
        seen = self.repository.observations_by_id(self.base.conversation, evidence_to_load(self.base.agent))
        context = replace(self.context, observations={**self.context.observations, **seen})
        reply, attempt = attempt_draft(draft.text, context, self.ports.validate)
        self.watch.lap()
        self._record(Pass(events=(len(self.events), len(self.events)), action=reply))
        self.stages = self.stages.replace(tries=(attempt,))
        if not attempt.passed:
            self.stages = self.stages.replace(fate=ReplyStatus.WITHHELD)
            self._add([e.VetoDraft()])
            if self.base.agent.vetoes + 1 >= MAX_VETOES:
                self._hand_over("REPLY_VETOED")

    @cached_property
    def _active_version(self) -> str:
        return self.repository.active_id(self.context.playbook.name)

    def _newer_version(self) -> str | None:
        if self._active_version != self.context.state.playbook:
            self.stages = self.stages.replace(newer_playbook=self._active_version)
        return self.stages.newer_playbook

    def _load_newer_playbook(self) -> Playbook | None:
        newer = self._newer_version()
        return self.repository.playbook_of(newer) if newer else None

    def _adopt_newer_playbook(self) -> None:
        old = self.context.playbook
        if self.base.requests or (newest := self._active_version) == self.base.playbook:
            return
        self.context = replace(self.context, playbook=self.repository.playbook_of(newest))
        self.stages = self.stages.replace(playbook=newest)
        self._add([input_events.adopt_playbook(newest, old, self.context.playbook)])

    def _understand(self, message: CustomerMessage) -> InputEvents:
        context = self.context
        if reading := read_choice(context, message):
            self.stages = self.stages.replace(extraction=reading[0], understanding=reading[1])
            return self._events_after_search(reading[1], message, tuple)
        state = context.state
        number = state.unread[0] if message.kind == "reread" and state.unread else context.input
        load_recent = partial(self.repository.messages_before, state, number, RECENT_MESSAGES)
        given = ReaderContext(
            message.text, state, context.playbook, context.today, load_recent, self.ports.encoder
        )
        try:
            extraction = self.ports.read(given, self._seconds_left())
        finally:
            self.stages = self.stages.replace(recent_messages=given.recent_references)
        self.stages = self.stages.replace(extraction=extraction)
        understanding = check(extraction, given.message, context.input)
        self.stages = self.stages.replace(understanding=understanding)
        return self._events_after_search(understanding, message, load_recent)

    def _events_after_search(
        self,
        understanding: Understanding,
        message: CustomerMessage,
        load_recent: Callable[[], Sequence[RecentMessage]],
    ) -> InputEvents:
        if self.ports.articles and (extraction := self.stages.extraction):
            self._search(article_query(self.context, extraction, understanding, message, load_recent))
        return events_for_message(self.context, understanding, message)

    def _search(self, query: ArticleQuery | None) -> None:
        if query and self.ports.articles:
            found = self.ports.articles.search(self.context.playbook.name, query, self._seconds_left())
            self.stages, self.context = self.stages.replace(search=found), replace(self.context, search=found)

    def _decide(self) -> Reply | Wait:
        for _ in range(MAX_PASSES):
            result = self.ports.decide(self.context)
            first = len(self.events)
            self.events += result.events
            self.context = result.context
            record = Pass(
                events=(first, len(self.events)),
                verdicts=tuple(result.verdicts),
                faults=tuple(result.faults),
                violations=result.violations,
                action=result.action,
            )
            try:
                if result.violations or result.action is None:
                    raise invariants.InvariantError(result.violations)
                if isinstance(result.action, Generate):
                    record = self._generate(result.action, record)
                else:
                    record = record.replace(observed=self._execute(result.action))
            finally:
                self._record(record)
            if isinstance(result.action, Reply | Wait):
                return result.action
        spent = Violation(invariant="a_turn_ends", point="action", why=f"{MAX_PASSES} passes")
        raise invariants.InvariantError((spent,))

    def _record(self, record: Pass) -> None:
        self.stages = self.stages.replace(
            passes=(*self.stages.passes, record.replace(microseconds=self.watch.lap()))
        )

    def _execute(self, action: Action) -> str | None:
        """Run a read now. Writes and approvals take effect only through the commit."""
        playbook, request = self.context.playbook, self.context.state.request(action.scope)
        if isinstance(action, Read) and request:
            observation = self._read(action)
            observed = Observed(id=self._next_evidence_id(), observation=observation)
            reading = ObservationRef(
                evidence=observed.id, arguments=digest(action.arguments), status=observation.status
            )
            self._add([e.Observe(scope=request.scope, step=action.step, reading=reading)], [observed])
            return observed.id
        if isinstance(action, ReadResourceState) and request:
            steps = list(enumerate(playbook.plans[request.task]))[request.floor :]
            stale = tuple(index for index, step in steps if isinstance(step, Lookup) and step.reread)
            look = self.repository.resource_state(action.resource, self.stored.number)
            look = look.replace(
                cautious=self.repository.is_approval_forced(action.tool), newer_playbook=self._newer_version()
            )
            self._add([e.RecordResourceState(scope=request.scope, look=look, stale=stale)])
        return None

    def _generate(self, action: Generate, record: Pass) -> Pass:
        self.repository.release()
        playbook, evidence = self.context.playbook, self._next_evidence_id()
        made, judged = generate(action, evidence, playbook, self.ports, self._seconds_left)
        material = digest(action.assignment.material)
        output = Output(evidence=evidence, material=material, values=made.output, problem=made.problem)
        self._add([e.RecordOutput(scope=action.scope, step=action.step, output=output)], [made])
        return record.replace(observed=evidence, judged=judged)

    def _read(self, read: Read) -> Observation:
        if self.repository.is_switched_off(read.tool):
            status, why = AttemptStatus.UNKNOWN, ToolReason.PAUSED()
            return Observation(tool=read.tool, arguments=read.arguments, status=status, error=why)
        self.repository.release()
        return self.ports.tools.call(read.tool, self.context.playbook.tools[read.tool], read.arguments)

    def _next_evidence_id(self) -> str:
        counts = (int(item.id.partition(".")[2]) for item in self.evidence)
        return evidence_id(self.stored.number, max(counts, default=0) + 1)

    def _render(self, reply: Reply) -> bool:
        for attempt in render_attempts(
            reply, len(self.stages.passes) - 1, self.context, self.ports, self._seconds_left
        ):
            self.stages = self.stages.replace(tries=(*self.stages.tries, attempt))
        self.watch.lap()
        return self.stages.tries[-1].passed

    def _hand_over(self, reason: str) -> None:
        """Hand over without running the policy, and tell the customer if that notice passes validation."""
        first = len(self.events)
        self._add(control.hand_over(self.context.state, self.context.playbook, reason))
        action = plan_reply(self.context, [])
        self._record(Pass(events=(first, len(self.events)), action=action))
        if isinstance(action, Reply) and not self._render(action):
            self._add([e.WithholdReply()])
