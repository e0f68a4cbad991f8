"""An OpenTelemetry trace for each turn. Import this only when traces are exported: the SDK is slow to load.

A span holds ids, names from the playbook, codes and counts. Never add a text, an argument or an error's
message, any of which can quote a customer.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import partialmethod
from time import time_ns
from typing import Any, ParamSpec, TypeVar

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.id_generator import RandomIdGenerator
from opentelemetry.trace import Span, SpanKind, StatusCode

from turns.adapters.llm.client import Post, token_count
from turns.adapters.llm.response import Response
from turns.core.contracts.base import digest
from turns.core.contracts.evidence import Observation
from turns.core.contracts.statuses import AttemptStatus
from turns.core.contracts.validation import Validation
from turns.core.engine.decide import PassResult
from turns.pipeline.ports import Ports, Tools
from turns.pipeline.tracer import Tracer
from turns.pipeline.version import WARRANT_VERSION
from turns.store.models import AttemptRecord, Input, Job

P = ParamSpec("P")
R = TypeVar("R")

_starting: ContextVar[str] = ContextVar("the turn whose root span is being started", default="")


class _TurnIds(RandomIdGenerator):
    """A root span's ids follow from its turn, so that every process adds to the same trace."""

    def generate_trace_id(self) -> int:
        return int(digest(_starting.get()), 16)

    def generate_span_id(self) -> int:
        turn = _starting.get()
        return int(digest("root", turn)[:16], 16) if turn else super().generate_span_id()


class OtlpTracer(Tracer):
    def __init__(self) -> None:
        service = Resource.create({"service.name": "warrant", "service.version": WARRANT_VERSION})
        # Not the global provider, through which libraries would export spans of their own making.
        self._provider = TracerProvider(
            resource=service.merge(OTELResourceDetector().detect()), id_generator=_TurnIds()
        )
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        self._tracer = self._provider.get_tracer("warrant", WARRANT_VERSION)

    def shutdown(self) -> None:
        self._provider.shutdown()

    @contextmanager
    def input(self, stored: Input) -> Iterator[None]:
        is_first = not Input.objects.filter(turn=stored.turn, number__lt=stored.number).exists()
        accepted = min(round(stored.accepted_at.timestamp() * 1e9), time_ns())
        with (
            self._turn(stored.turn, stored.conversation_id, accepted) as root,
            self.stage(f"input {stored.kind}"),
        ):
            yield
        # Only ended spans are exported, so the root goes once however often its input is tried.
        if is_first:
            root.end()

    @contextmanager
    def stage(self, name: str, kind: SpanKind = SpanKind.INTERNAL) -> Iterator[Span]:
        # Outside a turn, as in a replay or a dry run, nothing is exported.
        if not trace.get_current_span().is_recording():
            yield trace.INVALID_SPAN
            return
        options: dict[str, Any] = {"record_exception": False, "set_status_on_exception": False}
        with self._tracer.start_as_current_span(name, kind=kind, **options) as span:
            try:
                yield span
            except Exception as error:
                _mark_failed(span, type(error).__name__)
                raise

    @contextmanager
    def _turn(self, turn: str, conversation: str, start: int | None = None) -> Iterator[Span]:
        token = _starting.set(turn)
        try:
            ids = {"warrant.turn": turn, "gen_ai.conversation.id": conversation}
            root = self._tracer.start_span("turn", Context(), attributes=ids, start_time=start)
        finally:
            _starting.reset(token)
        with trace.use_span(root, record_exception=False, set_status_on_exception=False):
            yield root

    def instrument(self, ports: Ports) -> Ports:
        return replace(
            ports,
            tracer=self,
            tools=_TracedTools(ports.tools, self),
            read=self._timed("understand", ports.read),
            decide=self._timed("decide", ports.decide, _describe_pass),
            generate=ports.generate and self._timed("generate", ports.generate),
            validate=self._timed("validate", ports.validate, _describe_validation),
            judge=ports.judge and self._timed("judge", ports.judge),
        )

    def _timed(
        self, name: str, call: Callable[P, R], describe: Callable[[Span, R], None] | None = None
    ) -> Callable[P, R]:
        def timed(*args: P.args, **kwargs: P.kwargs) -> R:
            with self.stage(name) as span:
                result = call(*args, **kwargs)
                if describe:
                    describe(span, result)
                return result

        return timed

    def model_calls(self, post: Post) -> Post:
        """A span for each request, named by OpenTelemetry's conventions for generative AI."""

        def traced(request: Any, seconds: float) -> Response:
            with self.stage(f"chat {request['model']}", SpanKind.CLIENT) as span:
                span.set_attributes(
                    {"gen_ai.operation.name": "chat", "gen_ai.request.model": request["model"]}
                )
                response = post(request, seconds)
                usage = response.completion and response.completion.usage
                for name, field in (("input", "prompt_tokens"), ("output", "completion_tokens")):
                    if (count := token_count(usage, field)) is not None:
                        span.set_attribute(f"gen_ai.usage.{name}_tokens", count)
                if response.status >= 400:
                    _mark_failed(span, str(response.status))
                return response

        return traced

    def job(self, handler: Callable[[Job], R]) -> Callable[[Job], R]:
        """Some jobs call tools between a turn's inputs."""

        def traced(job: Job) -> R:
            turn = None
            if job.kind == Job.Kind.SEND_CODE:
                inputs = Input.objects.filter(conversation_id=job.owner_id, kind="message")
                turn = inputs.order_by("-number").values_list("turn", flat=True).first()
            elif job.kind in (Job.Kind.WRITE, Job.Kind.RESOLVE):
                turn = AttemptRecord.objects.filter(key=job.subject).values_list("turn", flat=True).first()
            if turn is None:
                return handler(job)
            with self._turn(turn, job.owner_id):
                return handler(job)

        return traced


@dataclass(frozen=True)
class _TracedTools:
    tools: Tools
    tracer: OtlpTracer

    def _through(self, method: str, name: str, *args: Any, **kwargs: Any) -> Observation:
        with self.tracer.stage(f"execute_tool {name}", SpanKind.CLIENT) as span:
            span.set_attributes(
                {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name, "warrant.via": method}
            )
            seen: Observation = getattr(self.tools, method)(name, *args, **kwargs)
            span.set_attribute("warrant.outcome", seen.status.value)
            if seen.http_status:
                span.set_attribute("http.response.status_code", seen.http_status)
            if seen.status in (AttemptStatus.FAILURE, AttemptStatus.UNKNOWN):
                _mark_failed(span, seen.status.value)
            return seen

    call = partialmethod(_through, "call")
    resend = partialmethod(_through, "resend")
    look_up = partialmethod(_through, "look_up")
    poll = partialmethod(_through, "poll")


def _describe_pass(span: Span, result: PassResult) -> None:
    if action := result.action:
        span.set_attributes({"warrant.action": action.type, "warrant.reason": action.reason})


def _describe_validation(span: Span, validation: Validation) -> None:
    span.set_attribute("warrant.vetoed_by", sorted({str(finding.check) for finding in validation.findings}))


def _mark_failed(span: Span, cause: str) -> None:
    span.set_attribute("error.type", cause)
    span.set_status(StatusCode.ERROR)
