"""Splits one stored trace into stages, including those that did not run."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from traces.descriptions import describe_action, describe_call, describe_event, describe_reason, readable
from traces.turn.commit_stages import commit_stage, start_stage
from traces.turn.generation_stage import generation_stage
from traces.turn.queries import TurnRecords
from traces.turn.reading_stages import evidence_stage, understanding_stage
from traces.turn.report import Stage, StageName
from traces.turn.search_stage import search_stage
from traces.turn.wording_stage import wording_stage
from traces.why.answers import describe_block
from turns.core.contracts import events as e
from turns.core.contracts.actions import AwaitApproval, Generate, Read, Reply, StartWrite, Wait
from turns.core.contracts.inputs import CustomerMessage, Payload
from turns.core.contracts.statuses import AttemptStatus, ControlMode
from turns.core.contracts.trace import Pass, Result
from turns.store.models import Trace


def stages_of(records: TurnRecords, trace: Trace, payload: Payload | None) -> tuple[Stage, ...]:
    stages = _StageBuilder(records, trace).of_input(payload) if payload else [start_stage(records, trace)]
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
            yield from (wording_stage(attempt) for attempt in self.stored.tries if attempt.of_pass == index)
        last = self.stored.last_action
        if not self.stored.passes or (self.crash_unassigned and not isinstance(last, Reply | Wait)):
            yield self._not_run("decide", _("Decide"))
        if not self.stored.tries:
            why = _("No reply was planned.") if isinstance(last, Wait) else ""
            yield self._not_run("word", _("Render and validate"), why)
        if self.trace.result == Result.CRASHED:
            yield self._not_run("commit", _("Commit"))
        else:
            yield commit_stage(self.records, self.trace)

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
        if extraction:
            yield understanding_stage(extraction, self.stored.understand_microseconds)
        else:
            yield self._not_run("understand", _("Understand"), skip_reason)
        if extraction and understanding and isinstance(payload, CustomerMessage):
            yield evidence_stage(payload.text, extraction, understanding)
        else:
            yield self._not_run("evidence", _("Check evidence"), skip_reason)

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
