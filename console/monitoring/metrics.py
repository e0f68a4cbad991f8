"""Metrics, read from the database at each scrape, so that every process reports the same figures."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.db.models import Count, F, Min, QuerySet
from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, SummaryMetricFamily
from prometheus_client.registry import Collector

from traces.search.tag_names import CHECKS, OUTCOMES, STAGES
from traces.tags import HOUR, MODEL_CALLS, MODEL_ERRORS, TOKENS_IN, TOKENS_OUT, WRITES, TagKind
from traces.totals.queries import Sums, lifetime_sums
from turns.core.contracts.statuses import ApprovalStatus, AttemptStatus
from turns.store.models import ApprovalRecord, AttemptRecord, Input, Job, Pause

_WRITE_OUTCOMES = (AttemptStatus.SUCCESS, AttemptStatus.FAILURE, AttemptStatus.UNKNOWN, "contradicted")


class DatabaseCollector(Collector):
    def __init__(self, now: datetime) -> None:
        self._now = now
        self._sums = lifetime_sums()

    def collect(self) -> Iterator[Metric]:
        yield from self._turns()
        yield from self._models()
        yield from self._queues()

    def _of(self, kind: str, value: str) -> Sums:
        return self._sums[kind].get(value, Sums())

    def _turns(self) -> Iterator[Metric]:
        """Known labels start at zero, since `increase` misses the first step of a series that was absent."""
        turns = sum(each.turns for each in self._sums[HOUR].values())
        yield CounterMetricFamily("warrant_turns", "Turns processed.", turns)
        outcomes = {name: self._of(TagKind.OUTCOME, name).turns for name in OUTCOMES}
        yield _counter(
            "warrant_turn_outcomes", "Turns with this outcome. One can have several.", "outcome", outcomes
        )
        vetoes = {name: self._of(TagKind.CHECK, name).turns for name in (*CHECKS, *self._sums[TagKind.CHECK])}
        yield _counter("warrant_vetoes", "Turns in which this check vetoed a draft.", "check", vetoes)
        writes = {str(name): self._of(WRITES, name).amount for name in _WRITE_OUTCOMES}
        yield _counter(
            "warrant_writes",
            "Outcomes of writes. An unknown one counts again when settled.",
            "outcome",
            writes,
        )
        times = SummaryMetricFamily(
            "warrant_stage_seconds", "Time in a stage, for each turn.", labels=["stage"]
        )
        for stage in STAGES:
            sums = self._of(TagKind.STAGE, stage)
            times.add_metric([stage], sums.turns, sums.amount / 1e6)
        yield times
        slow = {stage: self._of(TagKind.SLOW, stage).turns for stage in STAGES}
        yield _counter("warrant_slow_stages", "Turns in which a stage took over a second.", "stage", slow)

    def _models(self) -> Iterator[Metric]:
        for name, about, kind in (
            ("warrant_model_calls", "Requests to a model, retries included.", MODEL_CALLS),
            ("warrant_model_errors", "Requests that gave no usable answer.", MODEL_ERRORS),
            ("warrant_model_input_tokens", "Input tokens, as the model's server reported.", TOKENS_IN),
            ("warrant_model_output_tokens", "Output tokens, as the model's server reported.", TOKENS_OUT),
        ):
            yield _counter(
                name,
                about,
                "model",
                {model: self._of(kind, model).amount for model in self._sums[TagKind.MODEL]},
            )

    def _queues(self) -> Iterator[Metric]:
        approvals = ApprovalRecord.objects.filter(status=ApprovalStatus.PENDING)
        yield from self._queue("approval", "approvals that are pending", approvals, "created_at")
        with_work = Job.objects.filter(kind=Job.Kind.WORK).values("conversation")
        inputs = Input.objects.filter(conversation__in=with_work, number__gt=F("conversation__worked"))
        yield from self._queue("input", "inputs that are not yet processed", inputs, "accepted_at")
        jobs = Job.objects.filter(due_at__lte=self._now).exclude(leased_until__gt=self._now)
        yield from self._queue("job", "jobs that are due and that no worker holds", jobs, "due_at")
        unknown = AttemptRecord.objects.filter(status=AttemptStatus.UNKNOWN)
        yield from self._queue("unknown_write", "writes whose outcome is unknown", unknown, "intended_at")
        yield GaugeMetricFamily("warrant_pauses", "Switches that are set to paused.", Pause.objects.count())

    def _queue(self, name: str, what: str, rows: QuerySet[Any], since: str) -> Iterator[Metric]:
        found = rows.aggregate(count=Count("pk"), oldest=Min(since))
        age = max((self._now - (found["oldest"] or self._now)).total_seconds(), 0)
        yield GaugeMetricFamily(f"warrant_waiting_{name}s", f"The number of {what}.", found["count"])
        yield GaugeMetricFamily(
            f"warrant_oldest_{name}_age_seconds", f"The greatest age of {what}, or 0.", age
        )


def _counter(name: str, about: str, label: str, values: dict[str, int]) -> Metric:
    family = CounterMetricFamily(name, about, labels=[label])
    for value, number in values.items():
        family.add_metric([value], number)
    return family
