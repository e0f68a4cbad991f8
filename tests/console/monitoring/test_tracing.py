"""Spans as an OTLP receiver on loopback gets them."""

import asyncio
import os
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone
from oteltap import OtelTapHttpProtobufReceiver, OtelTapHttpProtobufReceiverSettings

from console.monitoring.environment import exports_traces
from console.monitoring.tracing import OtlpTracer
from console.site.server import free_address
from tests.adapters.llm.scripted_server import ScriptedServer, found
from tests.world import ADA
from turns.adapters import llm
from turns.store.models import Input


@pytest.fixture
def exporting(monkeypatch):
    """A tracer, and a function that gives its spans as one list for each trace."""
    _, port = free_address(0)
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "600000")
    tracer = OtlpTracer()

    async def receive():
        traces = defaultdict(list)
        async with OtelTapHttpProtobufReceiver(
            OtelTapHttpProtobufReceiverSettings(http_port=port)
        ) as receiver:

            async def collect():
                async for span in receiver.stream_traces():
                    if span.name == "input last":
                        return
                    traces[span.trace_id].append(span)

            collecting = asyncio.create_task(collect())
            await asyncio.to_thread(tracer.shutdown)
            await asyncio.wait_for(collecting, 20)
        return list(traces.values())

    def received():
        with tracer.input(
            Input(turn="last", number=1, kind="last", conversation_id="", accepted_at=timezone.now())
        ):
            pass
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, receive()).result()

    return tracer, received


def test_each_turn_is_one_trace_with_its_stages_and_calls_and_no_customer_text(world, exporting):
    tracer, received = exporting
    reading = found(("Refund", "task:refund"))
    with ScriptedServer(lambda request: reading) as server:
        models = llm.from_environment(server.environment, wrap_post=tracer.model_calls)
        plain = world.ports
        world.swap(read=models.read, model_seconds=10)
        world.ports = tracer.instrument(world.ports)
        world.chat().say("Refund my purple umbrella, please")
    world.ports = tracer.instrument(plain)
    world.chat().say(f"Refund $25 on order W1000003, {ADA}", "yes")
    with_model, summary, refund = traces = received()

    for spans in traces:
        [root] = [span for span in spans if not span.parent_span_id]
        assert root.name == "turn"
        assert {span.parent_span_id for span in spans} - {span.span_id for span in spans} == {b""}
    stages = {"turn", "input message", "understand", "decide", "render", "validate", "commit"}
    assert {span.name for span in summary} > stages | {"execute_tool get_order_details"}
    assert {span.name for span in refund} > {"execute_tool issue_refund", "input outcome"}
    by_name = {span.name: span for span in with_model}
    call = by_name["chat scripted"]
    assert call.parent_span_id == by_name["understand"].span_id
    assert {each.key: each.value.int_value for each in call.attributes}["gen_ai.usage.input_tokens"] == 120
    sent = b"".join(span.SerializeToString() for spans in traces for span in spans).lower()
    assert not [word for word in (b"umbrella", b"ada.park", b"w1000003", b"$25") if word in sent]


def test_a_crash_is_exported_by_its_type_and_a_replay_not_at_all(world, exporting):
    def crash(context, seconds):
        raise ValueError(f"cannot read {ADA}")

    tracer, received = exporting
    world.swap(read=crash)
    world.ports = tracer.instrument(world.ports)
    with pytest.raises(ValueError, match="cannot read"):
        world.ports.read(None, 0)
    world.chat().say("hello")
    world.wait(hours=1)
    [spans] = received()
    assert [span.name for span in spans].count("turn") == 1
    sent = b"".join(span.SerializeToString() for span in spans)
    assert b"ValueError" in sent
    assert ADA.encode() not in sent


@pytest.mark.parametrize(
    ("more", "is_on"),
    [
        ({}, True),
        ({"OTEL_SDK_DISABLED": "TRUE"}, False),
        ({"OTEL_TRACES_EXPORTER": "none"}, False),
        ({"OTEL_EXPORTER_OTLP_ENDPOINT": ""}, False),
    ],
)
def test_the_standard_settings_turn_it_on_and_off(monkeypatch, more, is_on):
    for name, value in ({"OTEL_EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1:4318"} | more).items():
        monkeypatch.setenv(name, value)
    assert exports_traces() is is_on


def test_grpc_is_refused_and_not_silently_sent_as_http(monkeypatch):
    monkeypatch.setenv("OTEL_TRACES_EXPORTER", "otlp")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")
    with pytest.raises(ImproperlyConfigured, match="4318"):
        exports_traces()


@pytest.mark.processes
def test_optional_libraries_are_not_loaded_while_their_features_are_off():
    script = (
        "import sys, django; django.setup(); import console.site.urls; console.site.wiring.ports(); "
        "print(*{'opentelemetry', 'prometheus_client', 'authlib', 'pyotp', 'segno'} & set(sys.modules))"
    )
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "console.site.settings"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).strip() == ""
