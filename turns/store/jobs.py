"""Writes job rows, inside the transaction that makes them necessary.

Every turn schedules, claims and deletes a job, so those statements are SQL: see `statements`.
"""

from collections.abc import Mapping
from datetime import datetime

from turns.store import statements
from turns.store.models import Job

_RESET = "(key) DO UPDATE SET " + ", ".join(
    f"{column} = excluded.{column}" for column in ("due_at", "woken_at", "lease", "leased_until", "tries")
)
# An outage can lose the response to a successful claim, which would then count as a dead worker. So the same
# lease may claim again, and is counted once.
_CLAIM = (
    "UPDATE turns_job "
    "SET tries = tries + CASE lease WHEN %s THEN 0 ELSE 1 END, lease = %s, leased_until = %s "
    "WHERE key = %s AND (lease = %s OR due_at <= %s AND (leased_until IS NULL OR leased_until <= %s)) "
    f"RETURNING {statements.columns_of(Job)}"
)


def job_key(kind: str, subject: str) -> str:
    return f"{kind}:{subject}"


def schedule(
    conversation_id: str | None, kind: Job.Kind, subject: str, due_at: datetime, now: datetime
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


def take_lease(key: str, lease: str, now: datetime, until: datetime) -> Job | None:
    """The job, if it is due and no other lease holds it."""
    return next(iter(statements.fetch(Job, _CLAIM, lease, lease, until, key, lease, now, now)), None)


def reset_tries(job: Job) -> bool:
    """False if another lease holds the job."""
    sql = "UPDATE turns_job SET tries = 1 WHERE key = %s AND lease = %s RETURNING key"
    return bool(statements.run(sql, job.key, job.lease))


def delete_leased(job: Job) -> None:
    statements.run("DELETE FROM turns_job WHERE key = %s AND lease = %s", job.key, job.lease)


def _job(conversation_id: str | None, kind: Job.Kind, subject: str, due_at: datetime, now: datetime) -> Job:
    return Job(
        key=job_key(kind, subject),
        conversation_id=conversation_id,
        kind=kind,
        subject=subject,
        due_at=due_at,
        woken_at=now if due_at <= now else None,
    )
