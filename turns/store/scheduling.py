"""Writes job rows, inside the transaction that makes them necessary."""

from collections.abc import Mapping
from datetime import datetime

from turns.store.models import Job


def job_key(kind: str, subject: str) -> str:
    return f"{kind}:{subject}"


def schedule(
    conversation_id: str, kind: Job.Kind, subject: str, due_at: datetime, now: datetime
) -> list[str]:
    """Set the job's time, taking it from any worker that holds it. Returns its key if it is due now."""
    job = _job(conversation_id, kind, subject, due_at, now)
    reset = ["due_at", "woken_at", "lease", "leased_until", "tries"]
    Job.objects.bulk_create([job], update_conflicts=True, unique_fields=["key"], update_fields=reset)
    return [job.key] if job.woken_at else []


def ensure(conversation_id: str, kind: Job.Kind, times: Mapping[str, datetime], now: datetime) -> list[str]:
    """Add a job for each subject that has none, leaving the others with their time and their worker."""
    jobs = [_job(conversation_id, kind, subject, due_at, now) for subject, due_at in times.items()]
    Job.objects.bulk_create(jobs, ignore_conflicts=True)
    return [job.key for job in jobs if job.woken_at]


def unschedule(kind: Job.Kind, subject: str) -> None:
    Job.objects.filter(key=job_key(kind, subject)).delete()


def _job(conversation_id: str, kind: Job.Kind, subject: str, due_at: datetime, now: datetime) -> Job:
    return Job(
        key=job_key(kind, subject),
        conversation_id=conversation_id,
        kind=kind,
        subject=subject,
        due_at=due_at,
        woken_at=now if due_at <= now else None,
    )
