"""Feeds a recording's inputs to a rehearsal, and stops where the two part."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace

from django.db import DatabaseError
from django.db.models import Q, QuerySet

from traces.replay.comparison import Difference, first_difference
from traces.replay.effects import Effects
from traces.replay.recorded_ports import RecordedPorts
from traces.replay.recording import Moment, Recording, UnreadableError, read_recording
from traces.replay.results import Divergence, Kind, Replayed
from turns.core.contracts.inputs import Correction, RetryStep
from turns.core.playbook.model import Playbook
from turns.pipeline.dry_run.conversation import DryRun, Memory
from turns.store import playbooks
from turns.store.commit import Commit
from turns.store.models import Conversation

logger = logging.getLogger(__name__)

DEFAULT_LIMIT = 1000


@dataclass(frozen=True)
class Step:
    moment: Moment
    replayed: Commit
    playbook: Playbook
    missing: tuple[Kind, str] | None


def recorded_count(playbook: str) -> int:
    return _conversations(playbook).count()


def replay(candidate: Playbook, limit: int = DEFAULT_LIMIT, after: str | None = None) -> Iterator[Replayed]:
    """The latest conversations of the playbook that has the candidate's name, one at a time.

    `after` is the last conversation of the batch before. If that has been erased since, nothing follows.
    """
    rows = _conversations(candidate.name).order_by("-created_at", "id")
    if after:
        begun = Conversation.objects.filter(id=after).values("created_at")[:1]
        rows = rows.filter(Q(created_at__lt=begun) | Q(created_at=begun, id__gt=after))
    for conversation_id in list(rows.values_list("id", flat=True)[:limit]):
        yield replay_one(conversation_id, candidate)


def replay_one(conversation_id: str, candidate: Playbook | None) -> Replayed:
    """With no candidate, each input runs under the version that it was recorded under."""
    try:
        return _compare(conversation_id, read_recording(conversation_id), candidate)
    except UnreadableError:
        return Replayed(conversation=conversation_id, obstacle="unreadable")
    except DatabaseError:
        raise
    except Exception:
        # One odd record must not hide what the others show.
        logger.exception("replay failed", extra={"conversation": conversation_id})
        return Replayed(conversation=conversation_id, obstacle="crashed")


def _compare(conversation_id: str, recording: Recording, candidate: Playbook | None) -> Replayed:
    found = _divergence(recording, candidate)
    if found is None:
        return Replayed(conversation=conversation_id)
    # The candidate is not blamed for what a fault, or another release of Warrant, did to the record.
    own = _divergence(recording, None, found.input)
    if own and (own.kind.changes_course or not found.kind.changes_course):
        return Replayed(conversation=conversation_id, divergence=own, obstacle="own_version")
    assert candidate
    active = playbooks.playbook_of(playbooks.active_id(candidate.name))
    is_older = any(version != active for version in recording.versions.values())
    already = is_older and (candidate == active or _divergence(recording, active, found.input) == found)
    return Replayed(conversation=conversation_id, divergence=found, already=already)


def play(recording: Recording, candidate: Playbook | None) -> Iterator[Step]:
    """Past a difference of course the recorded inputs mean nothing, so the caller must stop there."""
    versions = _standing_in(recording, candidate)
    moments, first = recording.moments, recording.first
    rehearsal: DryRun | None = None
    for index, moment in enumerate(moments):
        served = RecordedPorts(moments, index)
        rehearsal = rehearsal or DryRun(versions[first.playbook], served.ports, Memory(state=first))
        if moment.arrival is None:
            rehearsal.apply(moment.commit.events)
            continue
        payload, around, version = moment.arrival.payload, moment.circumstances, moment.commit.stages.playbook
        if version != moment.commit.base.playbook:
            around = replace(around, newer=(version, versions[version]))
        if isinstance(payload, Correction):
            # The candidate may have made more or fewer versions on the way, and stale must stay stale.
            behind = moment.commit.base.version - payload.base_version
            payload = payload.replace(base_version=rehearsal.state.version - behind)
        elif isinstance(payload, RetryStep) and payload.closed:
            # The request that it carries counts its steps as the recorded version did.
            payload = payload.replace(closed=rehearsal.retry_of(payload.scope, payload.by).closed)
        rehearsal.ports = served.ports
        change = rehearsal.take(payload, around)
        yield Step(moment, change, rehearsal.playbook, served.missing)


def _conversations(playbook: str) -> QuerySet[Conversation]:
    return Conversation.objects.filter(playbook=playbook, worked__gt=0)


def _standing_in(recording: Recording, candidate: Playbook | None) -> dict[str, Playbook]:
    """A conversation that moved to the candidate keeps the versions by which it got there."""
    versions = dict(recording.versions)
    if candidate is None:
        return versions
    reached = candidate not in versions.values()
    for name, playbook in recording.versions.items():
        if playbook == candidate:
            reached = True
        elif reached:
            versions[name] = candidate
    return versions


def _divergence(
    recording: Recording, candidate: Playbook | None, until: int | None = None
) -> Divergence | None:
    """The first change of course. Failing that, the first change of wording or of a deadline."""
    slight = None
    for step in play(recording, candidate):
        assert step.moment.arrival
        number = step.moment.arrival.number
        was, now = Effects(step.moment.commit, step.moment.playbook), Effects(step.replayed, step.playbook)
        if found := _lacking(step) or first_difference(was, now):
            amounts = was.amounts(recording.personal)
            divergence = Divergence(
                turn=step.moment.commit.turn,
                input=number,
                kind=found.kind,
                task=now.task_label(found.scope) or was.task_label(found.scope),
                language=step.playbook.language,
                detail=found.detail,
                recorded=was.describe(amounts),
                replayed="" if step.missing else now.describe(amounts),
            )
            if found.kind.changes_course:
                return divergence
            slight = slight or divergence
        if number == until:
            break
    return slight


def _lacking(step: Step) -> Difference | None:
    return Difference(step.missing[0], detail=step.missing[1]) if step.missing else None
