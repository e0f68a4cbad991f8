"""Splits one stored trace into stages, including those that did not run."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from traces.descriptions import (
    describe_action,
    describe_call,
    describe_event,
    describe_reason,
    describe_step,
    readable,
)
from traces.highlights import HighlightedText
from traces.state_diff import diff
from traces.turn.generation_stage import generation_stage
from traces.turn.queries import TurnRecords
from traces.turn.report import Stage, StageName, StageStatus
from traces.turn.search_stage import search_stage
from traces.why.answers import describe_block
from turns.core.contracts import events as e
from turns.core.contracts.actions import AwaitApproval, Generate, Read, Reply, StartWrite, Wait
from turns.core.contracts.agent import AGENT_METHOD
from turns.core.contracts.inputs import CustomerMessage, Payload
from turns.core.contracts.statuses import AttemptStatus, ControlMode
from turns.core.contracts.trace import Pass, RenderAttempt, ReplyStatus, Result
from turns.store.models import Trace
from turns.translation import translate_reason

_STOP_EVENTS = e.WithdrawIntent | e.EndApproval | e.CancelConfirmation | e.ChangeControl


def stages_of(records: TurnRecords, trace: Trace, payload: Payload | None) -> tuple[Stage, ...]:
    builder = _StageBuilder(records, trace)
    stages = builder.of_input(payload) if payload else [builder.start()]
    return tuple(stage.replace(anchor=f"stage-{trace.id}-{n}") for n, stage in enumerate(stages, 1))


class _StageBuilder:
    def __init__(self, records: TurnRecords, trace: Trace) -> None:
        self.records = records
        self.trace = trace
        self.stored = trace.stages
        self.events = records.events_of(trace)
        self.base = records.versions.get(trace.base_version)
        # A crash is assigned to the first stage whose record is missing.
        self.crash_unassigned = trace.result == Result.CRASHED

    def of_input(self, payload: Payload) -> Iterator[Stage]:
        yield from self._reading_stages(payload)
        if self.stored.search:
            yield search_stage(self.stored.search)
        yield self._intake()
        for index, record in enumerate(self.stored.passes):
            yield self._pass(index, record)
            if isinstance(record.action, Generate):
                yield self._generation(record, record.action)
            yield from (self._try(attempt) for attempt in self.stored.tries if attempt.of_pass == index)
        last = self.stored.passes[-1].action if self.stored.passes else None
        if not self.stored.passes or (self.crash_unassigned and not isinstance(last, Reply | Wait)):
            yield self._not_run("decide", _("Decide"))
        if not self.stored.tries:
            why = _("No reply was planned.") if isinstance(last, Wait) else ""
            yield self._not_run("word", _("Render and validate"), why)
        yield self._commit()

    def start(self) -> Stage:
        if self.trace.result == Result.PARKED:
            return self._stopped_start()
        says = _("The confirmation was still valid and nothing blocked the write, so it was started.")
        return Stage(name="start", title=_("Start"), status="ran", says=says, detail=self._changes())

    def _stopped_start(self) -> Stage:
        reasons = (event.reason for event in self.events if isinstance(event, _STOP_EVENTS))
        says = " ".join(map(describe_reason, dict.fromkeys(reasons)))
        detail = {**self._changes(), "error": self.stored.error}
        return Stage(name="start", title=_("Start"), status="blocked", says=says, detail=detail)

    def _not_run(self, name: StageName, title: str, skip_reason: str = "") -> Stage:
        if self.crash_unassigned and not skip_reason:
            return self._crashed(Stage(name=name, title=title, status="crashed"))
        return Stage(name=name, title=title, status="skipped", says=skip_reason)

    def _crashed(self, stage: Stage) -> Stage:
        self.crash_unassigned = False
        error = self.stored.error or ""
        last_line = error.strip().rpartition("\n")[2]
        return stage.replace(status="crashed", says=last_line, detail={**stage.detail, "error": error})

    def _reading_stages(self, payload: Payload) -> Iterator[Stage]:
        extraction, understanding, skip_reason = self.stored.extraction, self.stored.understanding, ""
        if not isinstance(payload, CustomerMessage):
            skip_reason = _("Only a customer's message needs it.")
        elif self.base and self.base.state.control is ControlMode.PERSON:
            skip_reason = _("A person had the conversation, so the message was for them.")
        if extraction is None:
            yield self._not_run("understand", _("Understand"), skip_reason)
        else:
            count = len(extraction.events)
            says = ngettext(
                "%(count)d candidate, by %(method)s.", "%(count)d candidates, by %(method)s.", count
            )
            quotes = {quote.id: quote.text for quote in extraction.quotes}
            yield Stage(
                name="understand",
                title=_("Understand"),
                status="ran",
                says=says % {"count": count, "method": extraction.method},
                microseconds=self.stored.understand_microseconds or None,
                detail={
                    "candidates": [{"event": x, "quote": quotes.get(x.quote)} for x in extraction.events],
                    "unresolved": extraction.unresolved,
                    "classification": extraction.classification,
                    "calls": extraction.calls,
                    "fallback": extraction.fallback,
                },
            )
        if understanding is None or extraction is None or not isinstance(payload, CustomerMessage):
            yield self._not_run("evidence", _("Check evidence"), skip_reason)
            return
        words = {item.id: item for item in understanding.evidence}
        counts = {
            "accepted": len(understanding.signals),
            "rejected": len(understanding.rejections),
            "unresolved": len(understanding.unresolved),
        }
        yield Stage(
            name="evidence",
            title=_("Check evidence"),
            status="blocked" if understanding.rejections or understanding.unresolved else "ran",
            says=_("%(accepted)d accepted, %(rejected)d rejected, %(unresolved)d unresolved.") % counts,
            detail={
                "message": HighlightedText(
                    text=payload.text, spans=tuple(item.span for item in words.values())
                ),
                "accepted": [{"event": x, "words": words.get(x.evidence)} for x in understanding.signals],
                "rejected": [
                    {"rejection": x, "quote": quotes.get(x.candidate.quote)} for x in understanding.rejections
                ],
                "unresolved": understanding.unresolved,
            },
        )

    def _intake(self) -> Stage:
        stored, title = self.stored, _("Merge")
        if not (stored.understand_microseconds or stored.intake_events or stored.refusal):
            return self._not_run("intake", title)
        count = stored.intake_events
        says = ngettext(
            "%(count)d event came from the input.", "%(count)d events came from the input.", count
        )
        return Stage(
            name="intake",
            title=title,
            status="blocked" if stored.refusal else "ran",
            says=describe_reason(stored.refusal.code) if stored.refusal else says % {"count": count},
            microseconds=None if stored.extraction else stored.understand_microseconds,
            detail={"events": self.events[:count], "refusal": stored.refusal},
        )

    def _pass(self, index: int, record: Pass) -> Stage:
        action = record.action
        observation = self.records.observation(record.observed, self.stored.lost_evidence)
        blocks = [describe_block(v) for v in record.verdicts if (v.kind, v.verdict) == ("gate", "BLOCK")]
        if not blocks:
            own = self.events[slice(*record.events)]
            blocks += [describe_event(event) for event in own if isinstance(event, e.BlockCall)]
        blocks += [describe_reason(fault.code) for fault in record.faults]
        if observation and observation.status is not AttemptStatus.SUCCESS:
            blocks.append(describe_call(observation))
        if isinstance(action, AwaitApproval):
            blocks.append(describe_action(action))
        says = describe_action(action) if action else ""
        if isinstance(action, Reply | Wait | StartWrite):
            says += f" {describe_reason(action.reason)}"
        stage = Stage(
            name="decide",
            title=_("Decide, pass %(number)d") % {"number": index + 1},
            status="blocked" if blocks else "ran",
            says=" ".join(blocks) or says,
            microseconds=record.microseconds,
            detail={
                "gates": record.verdicts,
                "approved": isinstance(action, StartWrite),
                "faults": record.faults,
                "violations": record.violations,
                "invariants_ran": not self._is_forced_hand_over(index),
                "events": self.events[slice(*record.events)],
                "action": action,
                "observation": observation,
            },
        )
        failed = record.violations or (isinstance(action, Read) and record.observed is None)
        return self._crashed(stage) if failed and self.crash_unassigned else stage

    def _generation(self, record: Pass, action: Generate) -> Stage:
        generated = self.records.generated(record.observed, self.stored.lost_evidence)
        title = _("Generate %(name)s") % {"name": readable(action.name)}
        if generated is None:
            return self._not_run("generate", title)
        return generation_stage(title, action, generated, record.judged)

    def _is_forced_hand_over(self, index: int) -> bool:
        """A hand-over after a veto or a crash is planned without the policy and its invariants."""
        return self.trace.result == Result.PARKED or any(each.of_pass < index for each in self.stored.tries)

    def _try(self, attempt: RenderAttempt) -> Stage:
        titles = {
            "first": _("Render and validate, first draft"),
            "again": _("Render and validate, second draft"),
            "template": _("Render and validate, fixed wording"),
        }
        passages, draft = [], attempt.draft
        for index, passage in enumerate(draft.passages if draft else ()):
            verdict = attempt.validations[index] if index < len(attempt.validations) else None
            spans = tuple(finding.span for finding in verdict.findings) if verdict else ()
            # Highlighting the whole passage would hide the findings about specific words.
            spans = tuple(span for span in spans if span != (0, len(passage.text))) or spans
            passages.append({"words": HighlightedText(text=passage.text, spans=spans), "validation": verdict})
        findings = [finding for verdict in attempt.validations for finding in verdict.findings]
        if findings:
            says = _("Vetoed: “%(quote)s”") % {"quote": findings[0].quote}
        elif blocked := [translate_reason(each.judgement.why) for each in attempt.judged if each.blocked]:
            says = _("Stopped by the judge: %(why)s") % {"why": blocked[0]}
        else:
            says = attempt.error or _("Every check passed.")
        return Stage(
            name="word",
            title=_("Validate the agent's draft")
            if draft and draft.method == AGENT_METHOD
            else titles[attempt.rung],
            status="ran" if attempt.passed else "crashed" if attempt.error else "vetoed",
            says=says,
            microseconds=attempt.render_microseconds + attempt.validate_microseconds,
            detail={
                "passages": passages,
                "calls": draft.calls if draft else (),
                "fallback": draft.fallback if draft else None,
                "judged": attempt.judged,
                "error": attempt.error,
                "render_microseconds": attempt.render_microseconds,
                "validate_microseconds": attempt.validate_microseconds,
            },
        )

    def _commit(self) -> Stage:
        trace, stored, title = self.trace, self.stored, _("Commit")
        if trace.result == Result.CRASHED:
            return self._not_run("commit", title)
        if trace.result == Result.CONFLICT:
            says = _("Another commit came first, so nothing of this try was kept.")
            return Stage(
                name="commit", title=title, status="conflict", says=says, detail={"error": stored.error}
            )
        says = _("Version %(number)d was saved.") % {"number": trace.version} if trace.version else ""
        says = says or _("The state did not change.")
        status: StageStatus = "ran"
        if stored.fate is ReplyStatus.DROPPED:
            status, says = "blocked", f"{says} {describe_event(e.DropDraft())}"
        elif trace.result == Result.PARKED:
            status, says = "blocked", f"{says} {describe_reason('INPUT_PARKED')}"
        return Stage(
            name="commit",
            title=title,
            status=status,
            says=says,
            detail={**self._changes(), "error": stored.error, "plans": list(self._plans())},
        )

    def _changes(self) -> dict[str, Any]:
        after = self.records.state_after(self.trace)
        return {
            "events": self.events,
            "differences": diff(self.base.state, after) if self.base and after else None,
        }

    def _plans(self) -> Iterator[dict[str, Any]]:
        after, playbook = (
            self.records.state_after(self.trace),
            self.records.playbooks.get(self.stored.playbook),
        )
        scopes = [event.scope for event in self.events if isinstance(event, e.Close)]
        for scope in [*scopes, *(request.scope for request in (after.requests if after else ()))]:
            request = self.records.request(scope, self.trace.version or self.trace.base_version)
            if request is None or playbook is None:
                continue
            steps = zip(playbook.playbook.plans[request.task], request.steps, strict=True)
            yield {
                "scope": scope,
                "task": readable(request.task),
                "standing": request.phase if request.lifecycle == "open" else request.lifecycle,
                "steps": [
                    {
                        "says": describe_step(step),
                        "when": step.when,
                        "status": status,
                        "stop": request.stop.reason if request.stop and request.stop.step == index else None,
                    }
                    for index, (step, status) in enumerate(steps)
                ],
            }
