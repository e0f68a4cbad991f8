"""Writes job rows, inside the transaction that makes them necessary."""

from collections.abc import Mapping
from datetime import datetime

from turns.store import statements
from turns.store.models import Job

_RESET = "(key) DO UPDATE SET " + ", ".join(
    f"{column} = excluded.{column}" for column in ("due_at", "woken_at", "lease", "leased_until", "tries")
)


def job_key(kind: str, subject: str) -> str:
    return f"{kind}:{subject}"


def schedule(
    conversation_id: str, kind: Job.Kind, subject: str, due_at: datetime, now: datetime
) -> list[str]:
    """Set the job's time, taking it from any worker that holds it. Returns its key if it is due now."""
    job = _job(conversation_id, kind, subject, due_at, now)
    statements.insert(job, on_conflict=_RESET)
    return [job.key] if job.woken_at else []


def ensure(conversation_id: str, kind: Job.Kind, times: Mapping[str, datetime], now: datetime) -> list[str]:
    """Add a job for each subject that has none, leaving the others with their time and their worker."""
    jobs = [_job(conversation_id, kind, subject, due_at, now) for subject, due_at in times.items()]
    Job.objects.bulk_create(jobs, ignore_conflicts=True)
    return [job.key for job in jobs if job.woken_at]


def unschedule(kind: Job.Kind, subject: str) -> None:
    statements.run("DELETE FROM turns_job WHERE key = %s", job_key(kind, subject))


def _job(conversation_id: str, kind: Job.Kind, subject: str, due_at: datetime, now: datetime) -> Job:
    return Job(
        key=job_key(kind, subject),
        conversation_id=conversation_id,
        kind=kind,
        subject=subject,
        due_at=due_at,
        woken_at=now if due_at <= now else None,
    )
