"""Runs a recording's inputs as a dry run, and stops at the first divergence."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace

from django.db import DatabaseError
from django.db.models import Q, QuerySet

from traces.replay.comparison import Difference, first_difference
from traces.replay.effects import Effects
from traces.replay.readings import changed_readings
from traces.replay.recorded_ports import RecordedPorts
from traces.replay.recording import RecordedCommit, Recording, UnreadableError, read_recording
from traces.replay.results import Divergence, DivergenceKind, ReplayResult
from turns.core.contracts.inputs import Correction, RetryStep
from turns.core.playbook.model import Playbook
from turns.pipeline.dry_run.conversation import DryRun, Memory
from turns.store import playbooks
from turns.store.commit import Commit
from turns.store.models import Conversation

logger = logging.getLogger(__name__)

DEFAULT_LIMIT = 1000


@dataclass(frozen=True)
class ReplayStep:
    record: RecordedCommit
    replayed: Commit
    playbook: Playbook
    missing: tuple[DivergenceKind, str] | None


def recorded_count(playbook: str) -> int:
    return _conversations(playbook).count()


def replay(
    candidate: Playbook, limit: int = DEFAULT_LIMIT, after: str | None = None
) -> Iterator[ReplayResult]:
    """The latest conversations of the playbook that has the candidate's name, one at a time.

    `after` is the last conversation of the batch before. If that has been erased since, nothing follows.
    """
    rows = _conversations(candidate.name).order_by("-created_at", "id")
    if after:
        created_at = Conversation.objects.filter(id=after).values("created_at")[:1]
        rows = rows.filter(Q(created_at__lt=created_at) | Q(created_at=created_at, id__gt=after))
    for conversation_id in list(rows.values_list("id", flat=True)[:limit]):
        yield replay_one(conversation_id, candidate)


def replay_one(conversation_id: str, candidate: Playbook | None) -> ReplayResult:
    """With no candidate, each input runs under the version that it was recorded under."""
    try:
        recording = read_recording(conversation_id)
        result = _compare(conversation_id, recording, candidate)
        if candidate is None:
            return result
        active = playbooks.playbook_of(playbooks.active_id(candidate.name))
        return result.replace(readings=tuple(changed_readings(recording, active, candidate)))
    except UnreadableError:
        return ReplayResult(conversation=conversation_id, obstacle="unreadable")
    except DatabaseError:
        raise
    except Exception:
        # One bad record must not stop the replay of the others.
        logger.exception("replay failed", extra={"conversation": conversation_id})
        return ReplayResult(conversation=conversation_id, obstacle="crashed")


def _compare(conversation_id: str, recording: Recording, candidate: Playbook | None) -> ReplayResult:
    found = _divergence(recording, candidate)
    if found is None:
        return ReplayResult(conversation=conversation_id)
    # Do not blame the candidate for a difference caused by a fault or by another release of Warrant.
    own = _divergence(recording, None, found.input)
    if own and (own.kind.changes_flow or not found.kind.changes_flow):
        return ReplayResult(conversation=conversation_id, divergence=own, obstacle="own_version")
    assert candidate
    active = playbooks.playbook_of(playbooks.active_id(candidate.name))
    is_older = any(version != active for version in recording.versions.values())
    already = is_older and (candidate == active or _divergence(recording, active, found.input) == found)
    return ReplayResult(conversation=conversation_id, divergence=found, already=already)


def play(recording: Recording, candidate: Playbook | None) -> Iterator[ReplayStep]:
    """The caller must stop at a change of flow, because later recorded inputs no longer fit."""
    versions = dict.fromkeys(recording.versions, candidate) if candidate else recording.versions
    records, first = recording.records, recording.first
    dry_run: DryRun | None = None
    for index, record in enumerate(records):
        recorded_ports = RecordedPorts(records, index)
        dry_run = dry_run or DryRun(versions[first.playbook], recorded_ports.ports, Memory(state=first))
        if record.arrival is None:
            dry_run.apply(record.commit.events)
            continue
        payload, conditions, version = (
            record.arrival.payload,
            record.conditions,
            record.commit.stages.playbook,
        )
        if version != record.commit.base.playbook:
            conditions = replace(conditions, newer=(version, versions[version]))
        if isinstance(payload, Correction):
            # The candidate may have made more or fewer versions, and a stale correction must stay stale.
            lag = record.commit.base.version - payload.base_version
            payload = payload.replace(base_version=dry_run.state.version - lag)
        elif isinstance(payload, RetryStep) and payload.closed:
            # The request in the payload numbers its steps by the recorded version, so rebuild it.
            payload = payload.replace(closed=dry_run.retry_of(payload.scope, payload.by).closed)
        dry_run.ports = recorded_ports.ports
        change = dry_run.take(payload, conditions)
        yield ReplayStep(record, change, dry_run.playbook, recorded_ports.missing)


def _conversations(playbook: str) -> QuerySet[Conversation]:
    return Conversation.objects.filter(playbook=playbook, worked__gt=0)


def _divergence(
    recording: Recording, candidate: Playbook | None, until: int | None = None
) -> Divergence | None:
    """The first change of flow or, if there is none, the first change of wording or deadline."""
    minor = None
    for step in play(recording, candidate):
        assert step.record.arrival
        number = step.record.arrival.number
        was, now = Effects(step.record.commit, step.record.playbook), Effects(step.replayed, step.playbook)
        if found := _missing_from_record(step) or first_difference(was, now):
            amounts = was.amounts(recording.personal)
            divergence = Divergence(
                turn=step.record.commit.turn,
                input=number,
                kind=found.kind,
                task=now.task_label(found.scope) or was.task_label(found.scope),
                language=step.playbook.language,
                detail=found.detail,
                recorded=was.describe(amounts),
                replayed="" if step.missing else now.describe(amounts),
            )
            if found.kind.changes_flow:
                return divergence
            minor = minor or divergence
        if number == until:
            break
    return minor


def _missing_from_record(step: ReplayStep) -> Difference | None:
    return Difference(step.missing[0], detail=step.missing[1]) if step.missing else None
