"""Loads a conversation's commits for replay."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property

from pydantic import ValidationError

from turns.core.contracts import events as e
from turns.core.contracts.actions import Generate, ReadResourceState
from turns.core.contracts.evidence import Evidence, Generated, Observation, Observed, input_number_of
from turns.core.contracts.generation import Generation, GenerationRequest
from turns.core.contracts.inputs import AcceptedInput, CustomerMessage
from turns.core.contracts.state import State
from turns.core.contracts.trace import ReplyStatus, Result
from turns.core.playbook.errors import PlaybookError
from turns.core.playbook.model import Playbook
from turns.pipeline.dry_run.fakes import FakeConditions
from turns.store.commit import Commit
from turns.store.models import EvidenceRecord, Input, Message, Pause, Trace, Version
from turns.store.models.personal import masked_by
from turns.store.playbooks import playbook_of
from turns.store.queries import known_values


class UnreadableError(Exception):
    """Part of the record is gone, or this release cannot read it."""


@dataclass(frozen=True)
class RecordedCommit:
    commit: Commit
    arrival: AcceptedInput | None  # None when a write starts or is stopped
    playbook: Playbook
    now: datetime

    @cached_property
    def lookups(self) -> list[Observation]:
        read = {step.observed for step in self.commit.stages.passes}
        evidence = self.commit.evidence
        return [item.observation for item in evidence if isinstance(item, Observed) and item.id in read]

    @cached_property
    def generations(self) -> list[tuple[GenerationRequest, Generation | None]]:
        """Each try in order, with None where no model was set."""
        made = {item.id: item.tries for item in self.commit.evidence if isinstance(item, Generated)}
        asked = ((step.action, step.observed) for step in self.commit.stages.passes)
        return [
            (action.assignment, each)
            for action, ref in asked
            if isinstance(action, Generate) and ref
            for each in made[ref] or (None,)
        ]

    @property
    def had_a_model(self) -> bool:
        extraction = self.commit.stages.extraction
        return bool(extraction and (extraction.calls or extraction.fallback))

    @cached_property
    def conditions(self) -> FakeConditions:
        """The effect of switches and other conversations on this input, as far as its record shows."""
        assert self.arrival
        stages, events, payload = self.commit.stages, self.commit.events, self.arrival.payload
        looks = {
            event.look.resource: event.look for event in events if isinstance(event, e.RecordResourceState)
        }
        looked = (step.action for step in stages.passes if isinstance(step.action, ReadResourceState))
        paused = any(
            isinstance(each, e.ChangeControl) and each.reason == "ASSISTANT_PAUSED" for each in events
        )
        named = (look.newer_playbook for look in looks.values() if look.newer_playbook)
        newer = next(named, stages.newer_playbook)
        return FakeConditions(
            newer=(newer, playbook_of(newer)) if newer else None,
            accepted_at=self.arrival.accepted_at,
            seen=payload.seen if isinstance(payload, CustomerMessage) else None,
            ahead_of_writes=True,  # write starts are recorded as separate commits
            superseded=stages.fate is ReplyStatus.DROPPED,
            parked=(stages.error or "") if self.commit.result is Result.PARKED else None,
            switched_off=frozenset([Pause.ASSISTANT] if paused else []),
            cautious=frozenset(each.tool for each in looked if looks[each.resource].cautious),
            judge_blocks=any(each.binding for each in stages.judged),
            looks=looks,
            identity_check=stages.identity_check,
        )


@dataclass(frozen=True)
class Recording:
    first: State
    records: tuple[RecordedCommit, ...]
    personal: list[str]  # the values that pages mask

    @cached_property
    def versions(self) -> dict[str, Playbook]:
        """The playbook versions that the conversation ran under, in order."""
        later = {record.commit.stages.playbook: record.playbook for record in self.records}
        return {self.first.playbook: playbook_of(self.first.playbook)} | later


def read_recording(conversation_id: str) -> Recording:
    """Always reads unmasked, because masked values would lead to different decisions."""
    try:
        with masked_by(None):
            return _read(conversation_id)
    except (KeyError, ValidationError) as error:
        raise UnreadableError from error


@cache
def _is_loadable(version: str) -> bool:
    """Cached, so that a playbook which this release rejects is not parsed for every conversation."""
    try:
        playbook_of(version)
    except PlaybookError:
        return False
    return True


def _read(conversation_id: str) -> Recording:
    own = {"conversation_id": conversation_id}
    # Read traces first. The conversation may still be active, and the rows that a trace refers to were
    # committed with it.
    kept = Trace.objects.filter(**own).exclude(result__in=(Result.CONFLICT, Result.CRASHED))
    traces = list(kept.order_by("link"))
    versions = {row.number: row for row in Version.objects.filter(**own)}
    inputs = {row.number: row for row in Input.objects.filter(**own)}
    replies = {row.input: row.text for row in Message.objects.filter(**own, role=Message.Role.ASSISTANT)}
    evidence: dict[int | None, list[Evidence]] = defaultdict(list)
    for row in EvidenceRecord.objects.filter(**own).order_by("link"):
        evidence[input_number_of(row.ref)].append(row.evidence)

    def record_of(trace: Trace) -> RecordedCommit:
        stored = None if trace.input is None else inputs[trace.input]
        commit = Commit(
            versions[trace.base_version].state,
            trace.turn,
            stored,
            Result(trace.result),
            trace.stages,
            () if trace.version is None else versions[trace.version].events,
            tuple(evidence[trace.input]),
            replies.get(stored.number, "") if stored else "",
        )
        arrival = stored.arrival if stored else None
        now = trace.stages.planned_at or trace.created_at
        return RecordedCommit(commit, arrival, playbook_of(trace.stages.playbook), now)

    if not all(map(_is_loadable, {versions[0].state.playbook, *(each.stages.playbook for each in traces)})):
        raise UnreadableError
    return Recording(versions[0].state, tuple(map(record_of, traces)), known_values(conversation_id))
