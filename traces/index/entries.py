"""The search terms and amounts of one trace. Only stored history is read, so a rebuild matches."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from pydantic import ValidationError

from traces.index.tokenizer import terms_of_text
from traces.tags import MODEL_CALLS, MODEL_ERRORS, TOKENS_IN, TOKENS_OUT, WAIT_SECONDS, WRITES, TagKind, tag
from traces.totals.waits import rounded_wait
from turns.core.contracts import actions as a
from turns.core.contracts import events as e
from turns.core.contracts import inputs as i
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Generated
from turns.core.contracts.model_calls import ModelCall
from turns.core.contracts.statuses import ApprovalStatus, ControlMode
from turns.core.contracts.trace import Pass, RenderAttempt, ReplyStatus, Result
from turns.store.commit import Commit
from turns.store.models import ApprovalRecord

SLOW_MICROSECONDS = 1_000_000
# Upper limits. A wait falls in the first band whose limit it is under.
WAIT_BANDS = {
    "under_1m": timedelta(minutes=1),
    "under_5m": timedelta(minutes=5),
    "under_30m": timedelta(minutes=30),
    "under_2h": timedelta(hours=2),
    "longer": timedelta.max,
}


class TraceTerms:
    def __init__(self, change: Commit) -> None:
        self.terms: set[str] = set()
        self.amounts: Counter[str] = Counter()
        self._change = change
        self._microseconds: Counter[str] = Counter()
        self._payload: i.Payload | None = None
        # An unreadable payload may be why the input crashed or was parked. Its turn must still be indexed.
        with suppress(ValidationError):
            self._payload = change.input.arrival.payload if change.input else None

        self._note_input()
        self._note_understanding()
        for step in change.stages.passes:
            self._note_pass(step)
        for attempt in change.stages.tries:
            self._note_try(attempt)
        for event in change.events:
            self._note_event(event)
            self._note_write(event)
        self._note_generation()
        self._note_ending()

    def _tag(self, kind: TagKind, *values: str) -> None:
        self.terms.update(tag(kind, value) for value in values if value)

    def _words(self, *values: Value) -> None:
        for value in values:
            if isinstance(value, dict):
                self._words(*value.values())
            elif isinstance(value, list):
                self._words(*value)
            elif isinstance(value, str | int) and not isinstance(value, bool):
                self.terms |= terms_of_text(str(value))

    def _note_input(self) -> None:
        if self._change.input:
            self._tag(TagKind.INPUT, self._change.input.kind)
        match self._payload:
            case i.CustomerMessage(text=text) | i.OperatorReply(text=text) | i.AgentDraft(text=text):
                self._words(text)
            case i.AgentCall(tool=tool, arguments=arguments):
                self._words(tool, arguments)
                if refusal := self._change.stages.refusal:
                    self._note_block(refusal.code)
            case i.Decision(approval=name) | i.Settlement(key=name) | i.WriteDelay(key=name):
                self._words(name)
            case i.WriteOutcome(observation=observation):
                self._tag(TagKind.TOOL, observation.tool)
                self._words(observation.key, observation.arguments)
                self._microseconds["write"] += observation.milliseconds * 1000

    def _note_block(self, code: str) -> None:
        self._tag(TagKind.GATE, code)
        self._tag(TagKind.OUTCOME, "blocked")

    def _is_agents_read(self, scope: str) -> bool:
        """Such a request is a lookup, and would count as resolved."""
        calls = [x.call for x in self._change.events if isinstance(x, e.OpenCall) and x.scope == scope]
        calls += [each.call for each in self._change.base.requests if each.scope == scope and each.call]
        return any(not call.is_write for call in calls)

    def _note_understanding(self) -> None:
        stages = self._change.stages
        if stages.extraction:
            self._microseconds["understand"] += stages.understand_microseconds
            self._note_calls(stages.extraction.calls)
        if stages.understanding:
            self._tag(TagKind.REASON, *(rejection.reason for rejection in stages.understanding.rejections))
        if stages.search:
            self._note_calls(stages.search.calls)

    def _note_generation(self) -> None:
        stages = self._change.stages
        for item in (*self._change.evidence, *stages.lost_evidence):
            for generation in item.tries if isinstance(item, Generated) else ():
                self._note_calls(generation.calls)
                for finding in generation.findings or ():
                    self._tag(TagKind.OUTCOME, "vetoed")
                    self._tag(TagKind.CHECK, finding.check)
                    self._words(finding.quote)
        self._note_calls(call for each in stages.judged for call in each.judgement.calls)

    def _note_calls(self, calls: Iterable[ModelCall]) -> None:
        for call in calls:
            self._tag(TagKind.MODEL, call.model)
            self.amounts[tag(MODEL_CALLS, call.model)] += 1
            if call.error:
                self.amounts[tag(MODEL_ERRORS, call.model)] += 1
            for kind, tokens in ((TOKENS_IN, call.input_tokens), (TOKENS_OUT, call.output_tokens)):
                # The count comes from the model server, and a huge one must not overflow a total.
                if tokens and 0 < tokens < 2**31:
                    self.amounts[tag(kind, call.model)] += tokens

    def _note_pass(self, step: Pass) -> None:
        action = step.action
        stage = action.type if isinstance(action, a.Read | a.Generate) else "decide"
        self._microseconds[stage] += step.microseconds
        self._tag(TagKind.REASON, action.reason if action else "", *(fault.code for fault in step.faults))
        if isinstance(action, a.Read | a.AwaitApproval | a.StartWrite):
            self._tag(TagKind.TOOL, action.tool)
            self._words(action.arguments)
        elif isinstance(action, a.Reply):
            self._tag(TagKind.REASON, *(part.reason for part in action.parts))
        for verdict in step.verdicts:
            if verdict.verdict == "BLOCK":
                self._tag(TagKind.REASON, verdict.reason, *verdict.blockers)
                if verdict.kind == "gate":
                    self._note_block(verdict.reason)

    def _note_try(self, attempt: RenderAttempt) -> None:
        self._microseconds["word"] += attempt.render_microseconds
        if attempt.draft:
            self._microseconds["validate"] += attempt.validate_microseconds
            self._note_calls(attempt.draft.calls)
        if not attempt.passed:
            self._tag(TagKind.OUTCOME, "vetoed")
        if attempt.error:
            self._tag(TagKind.CHECK, "error")
        for finding in (finding for validation in attempt.validations for finding in validation.findings):
            self._tag(TagKind.CHECK, finding.check)
            self._words(finding.quote)

    def _note_event(self, event: e.Event) -> None:
        fields = vars(event)
        self._tag(TagKind.REASON, fields.get("reason", ""))
        self._words(fields.get("value"), fields.get("key"))
        match event:
            case e.OpenCall():
                self._tag(TagKind.TOOL, event.call.tool)
            case e.BlockCall(failed=False):
                self._note_block(event.reasons[0].code)
            case e.Close() if not self._is_agents_read(event.scope):
                self._tag(TagKind.OUTCOME, "ended", event.lifecycle)
            case e.ChangeControl(mode=ControlMode.PERSON):
                taken = isinstance(self._payload, i.ControlChange)
                self._tag(TagKind.OUTCOME, "ended", "taken_over" if taken else "handed_over")
            case e.Propose():
                self._tag(TagKind.OUTCOME, "awaiting_approval")
                self._words(event.approval.id)
            case e.EndApproval():
                self._note_approval(event)
            case e.CreateIntent():
                self._words(event.attempt.key)
            case e.MarkOutcomeUnknown():
                self._tag(TagKind.OUTCOME, "unknown")

    def _note_write(self, event: e.Event) -> None:
        if isinstance(event, e.Settle):
            self.amounts[tag(WRITES, event.status)] += 1
        elif isinstance(event, e.Contradict):
            self.amounts[tag(WRITES, "contradicted")] += 1
        elif isinstance(event, e.MarkOutcomeUnknown) and self._is_first_outcome():
            self.amounts[tag(WRITES, "unknown")] += 1

    def _is_first_outcome(self) -> bool:
        """Each resend or lookup that learns nothing marks the write as unknown again."""
        return not isinstance(self._payload, i.WriteOutcome) or self._payload.observation.via not in (
            "resend",
            "lookup",
        )

    def _note_approval(self, event: e.EndApproval) -> None:
        self._words(event.approval)
        if event.status is ApprovalStatus.EXPIRED:
            self._tag(TagKind.WAIT, "expired")
        stored, decision = self._change.input, self._payload
        decided = event.status in (ApprovalStatus.APPROVED, ApprovalStatus.REJECTED)
        if not (decided and stored and isinstance(decision, i.Decision)):
            return
        proposed_at, tool = ApprovalRecord.objects.values_list("created_at", "tool").get(id=event.approval)
        wait = max(stored.accepted_at - proposed_at, timedelta())
        self._tag(TagKind.TOOL, tool)
        self._tag(TagKind.WAIT, "decided", next(band for band, limit in WAIT_BANDS.items() if wait < limit))
        seconds = round(wait.total_seconds())
        self.amounts[tag(TagKind.WAIT, "decided")] += seconds
        self.amounts[tag(WAIT_SECONDS, str(rounded_wait(seconds)))] += 1
        if event.status is ApprovalStatus.REJECTED:
            self._tag(TagKind.REJECTION, decision.reason or "other")

    def _note_ending(self) -> None:
        change, stages = self._change, self._change.stages
        self._tag(TagKind.PLAYBOOK, stages.playbook)
        if change.text:
            self._tag(TagKind.OUTCOME, "replied")
            self._words(change.text)
        if stages.refusal:
            self._tag(TagKind.OUTCOME, "not_applied")
            self._tag(TagKind.REASON, stages.refusal.code)
        if change.result in (Result.CONFLICT, Result.CRASHED, Result.PARKED):
            self._tag(TagKind.OUTCOME, change.result)
        elif stages.fate in (ReplyStatus.DROPPED, ReplyStatus.WITHHELD):
            self._tag(TagKind.OUTCOME, stages.fate)
        for stage, microseconds in self._microseconds.items():
            self._tag(TagKind.STAGE, stage)
            self.amounts[tag(TagKind.STAGE, stage)] += microseconds
            if microseconds > SLOW_MICROSECONDS:
                self._tag(TagKind.SLOW, stage)
