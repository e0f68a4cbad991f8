"""Writes job rows, inside the transaction that makes them necessary."""

from datetime import datetime

from turns.store.models import Job


def job_key(kind: str, subject: str) -> str:
    return f"{kind}:{subject}"


def schedule(
    conversation_id: str, kind: Job.Kind, subject: str, due_at: datetime, now: datetime
) -> list[str]:
    """Set the job's time, taking it from any worker that holds it. Returns its key if it is due now."""
    due = due_at <= now
    job = Job(
        key=job_key(kind, subject),
        conversation_id=conversation_id,
        kind=kind,
        subject=subject,
        due_at=due_at,
        woken_at=now if due else None,
    )
    reset = ["due_at", "woken_at", "lease", "leased_until", "tries"]
    Job.objects.bulk_create([job], update_conflicts=True, unique_fields=["key"], update_fields=reset)
    return [job.key] if due else []


def unschedule(kind: Job.Kind, subject: str) -> None:
    Job.objects.filter(key=job_key(kind, subject)).delete()
