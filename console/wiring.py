"""Builds the ports from the environment, and maps job kinds to their handlers."""

import os
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import cache, partial

from django.conf import settings

from console.notices.wording import compose_notice
from console.wakeups import Publisher
from turns import llm
from turns.channels.code_mail import send_code
from turns.channels.composing import compose_event, compose_late_outcome
from turns.channels.delivering import deliver
from turns.channels.rationing import RationedWorker
from turns.jobs.threads import EmbeddedWorker
from turns.jobs.worker import Worker
from turns.privacy.erasing import erase_when_settled
from turns.runner.ports import Ports
from turns.runner.unknown_outcomes import resolve_unknown
from turns.runner.working import work_inputs
from turns.runner.writing import send_write, wake_conversation
from turns.store.models import Destination, Job
from turns.store.prompts import keep_prompt
from turns.tools import HttpTools

_COMPOSERS = {
    Destination.Audience.PROGRAM.value: compose_event,
    Destination.Audience.STAFF.value: compose_notice,
    Destination.Audience.CUSTOMER.value: compose_late_outcome,
}

_HANDLERS: dict[str, Callable[..., timedelta | None]] = {
    Job.Kind.WORK: work_inputs,
    Job.Kind.WRITE: send_write,
    Job.Kind.RESOLVE: resolve_unknown,
    Job.Kind.WAKE: wake_conversation,
    Job.Kind.SEND_CODE: send_code,
    Job.Kind.ERASE: erase_when_settled,
    Job.Kind.DELIVER: partial(deliver, composers=_COMPOSERS),
}

_embedded: EmbeddedWorker | None = None


@cache
def ports() -> Ports:
    wake = Publisher(settings.CELERY_BROKER_URL).wake if settings.CELERY_BROKER_URL else _wake
    wired = Ports(tools=HttpTools(os.environ), wake=wake)
    if models := llm.from_environment(os.environ, keep_prompt):
        return replace(
            wired,
            extract=models.extract,
            render=models.render,
            generate=models.generate,
            judge=models.judge,
            model_seconds=models.deadline,
        )
    return wired


def worker_on(ports: Ports) -> Worker:
    handlers = {kind: partial(handler, ports=ports) for kind, handler in _HANDLERS.items()}
    return RationedWorker(handlers, ports.now, ports.wake)


def start_embedded_worker() -> EmbeddedWorker | None:
    """With a broker, `warrant worker` runs the jobs instead."""
    global _embedded
    if not settings.CELERY_BROKER_URL:
        _embedded = EmbeddedWorker(worker_on(ports()))
    return _embedded


def _wake(key: str) -> None:
    if _embedded:
        _embedded.wake(key)
