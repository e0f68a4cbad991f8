"""Supplies what the lower layers need from above: the ports, the trace index and the job handlers."""

import os
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import cache, partial
from typing import TYPE_CHECKING

from django.conf import settings

from console.chatwoot.notes import compose_note
from console.destinations.notices import compose_notice
from console.site import encoder
from console.site.wakeups import Publisher
from traces.cases.erasure import remove_cases_with_its_words
from traces.index.update import erase_from_index, index_trace
from turns.adapters import llm
from turns.adapters.tools import HttpTools
from turns.channels.chatwoot import outbound as chatwoot
from turns.channels.delivery.concurrency import ConcurrencyLimitedWorker
from turns.channels.delivery.payloads import Composer, compose_event, compose_late_outcome
from turns.channels.delivery.send import deliver
from turns.channels.mail.one_time_code import send_code
from turns.pipeline.article_loads import continue_load
from turns.pipeline.article_search import StoredArticles
from turns.pipeline.jobs.threads import EmbeddedWorker
from turns.pipeline.jobs.worker import Worker
from turns.pipeline.ports import Ports, site_ports
from turns.pipeline.run import wake_conversation, work_inputs
from turns.pipeline.unknown_outcomes import resolve_unknown
from turns.pipeline.write import send_write
from turns.privacy.erasure import erase_when_settled, remove_copies
from turns.store.commit import TraceIndex, trace_index
from turns.store.models import Destination, Job
from turns.store.prompts import store_prompt

if TYPE_CHECKING:
    from console.monitoring.tracing import OtlpTracer

_COMPOSERS: dict[str, Composer] = {
    Destination.Audience.PROGRAM.value: compose_event,
    Destination.Audience.STAFF.value: compose_notice,
    Destination.Audience.CUSTOMER.value: compose_late_outcome,
    Destination.Audience.HELP_DESK.value: partial(chatwoot.compose, note=compose_note),
}

_HANDLERS: dict[str, Callable[..., timedelta | None]] = {
    Job.Kind.WORK: work_inputs,
    Job.Kind.WRITE: send_write,
    Job.Kind.RESOLVE: resolve_unknown,
    Job.Kind.WAKE: wake_conversation,
    Job.Kind.SEND_CODE: send_code,
    Job.Kind.ERASE: erase_when_settled,
    Job.Kind.ARTICLES: continue_load,
    Job.Kind.DELIVER: partial(deliver, composers=_COMPOSERS),
}

_embedded: EmbeddedWorker | None = None


def install() -> None:
    """Django calls this once in every process, when the apps are loaded."""
    site_ports.provider = ports
    remove_copies.provider = lambda: remove_cases_with_its_words
    trace_index.provider = lambda: TraceIndex(add=index_trace, remove_conversation=erase_from_index)


@cache
def tracer() -> "OtlpTracer | None":
    if not settings.EXPORTS_TRACES:
        return None
    from console.monitoring.tracing import OtlpTracer

    return OtlpTracer()


@cache
def ports() -> Ports:
    if exporting := tracer():
        return exporting.instrument(_adapters(exporting.model_calls))
    return _adapters(lambda post: post)


def _adapters(wrap_post: Callable[[llm.client.Post], llm.client.Post]) -> Ports:
    wake = Publisher(settings.CELERY_BROKER_URL).wake if settings.CELERY_BROKER_URL else _wake
    wired = Ports(tools=HttpTools(os.environ), wake=wake, encoder=encoder.installed())
    if models := llm.from_environment(os.environ, store_prompt, wrap_post=wrap_post):
        return replace(
            wired,
            read=models.read,
            render=models.render,
            generate=models.generate,
            judge=models.judge,
            articles=StoredArticles(wired.encoder, models.choose_passage),
            model_seconds=models.deadline,
        )
    return replace(wired, articles=StoredArticles(wired.encoder))


def worker_on(ports: Ports) -> Worker:
    handlers = {kind: ports.tracer.job(partial(handler, ports=ports)) for kind, handler in _HANDLERS.items()}
    return ConcurrencyLimitedWorker(handlers, ports.now, ports.wake)


def start_embedded_worker() -> EmbeddedWorker | None:
    """With a broker, `warrant worker` runs the jobs instead."""
    global _embedded
    if not settings.CELERY_BROKER_URL:
        _embedded = EmbeddedWorker(worker_on(ports()))
    return _embedded


def _wake(key: str) -> None:
    if _embedded:
        _embedded.wake(key)
