"""Whatever the server does, a message is still read, and the record says what happened."""

import json
import logging

import pytest

from tests.adapters.llm.samples import LEADS, NEW, RETAIL, TODAY
from tests.adapters.llm.scripted_server import Reply, ScriptedServer, found, in_turn
from turns.adapters.llm import from_environment
from turns.adapters.llm.circuit_breaker import COOLDOWN_SECONDS, CircuitBreaker
from turns.adapters.llm.output import MAX_RAW_LENGTH
from turns.core.readers.default_reader import read_without_model
from turns.core.readers.interface import ReaderContext

MESSAGE = "The lamp is broken, so I want a refund on W1234567"
GOOD = found(("I want a refund", "wants_refund"))
GOOD_TEXT = json.dumps(GOOD)


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr("turns.adapters.llm.client.FIRST_RETRY_DELAY", 0)


def read(models, seconds=30):
    return models.read(ReaderContext(MESSAGE, NEW, RETAIL, TODAY), seconds)


def assert_read_without_model(extraction, why):
    assert why in extraction.fallback
    assert extraction.events
    assert extraction.replace(calls=(), fallback=None) == read_without_model(
        ReaderContext(MESSAGE, NEW, RETAIL, TODAY)
    )


RETRYABLE = [
    (Reply(status=429), "429"),
    (Reply(status=500), "500"),
    (Reply(status=503, body=b"<html>Bad gateway</html>"), "503"),
    (Reply(GOOD, hang_up=True), "connection"),
    (Reply(refusal="I can't help with that."), "refused"),
    (Reply(GOOD, finish_reason="content_filter"), "refused"),
    (Reply(GOOD_TEXT[:30], finish_reason="length"), "cut short"),
    (Reply(GOOD_TEXT[:-2]), "not one JSON object"),
    (Reply(""), "empty"),
    (Reply(None), "empty"),
    (Reply("The customer wants a refund."), "not one JSON object"),
    (Reply(GOOD_TEXT + GOOD_TEXT), "not one JSON object"),
    (Reply('{"found": ' + "[" * 5000 + "}"), "not one JSON object"),
    (Reply(f"<think>Perhaps {GOOD_TEXT}"), "never answered"),
    (Reply({"found": "refund"}), "schema at found"),
    (Reply(found(("refund", "refund_approved"))), "schema at found.0.label"),
    (Reply("x" * 1_100_000), "longer than"),
    *[
        (Reply(body=body), "not a chat completion")
        for body in (b"", b"\xff<html>", b"[]", b"null", b'{"choices": []}', b'{"choices": [{"message": 1}]}')
    ],
]


@pytest.mark.parametrize(("reply", "why"), RETRYABLE)
def test_two_retries_and_then_the_rules(serve, reply, why):
    server, models = serve(reply)
    extraction = read(models)
    assert_read_without_model(extraction, why)
    assert len(server.requests) == 3
    assert [why in call.error for call in extraction.calls] == [True] * 3


def test_a_retry_that_works_is_used_and_every_attempt_is_kept(serve):
    server, models = serve(Reply(status=500), "no idea", GOOD)
    extraction = read(models)
    assert extraction.fallback is None
    assert [call.raw for call in extraction.calls[1:]] == ["no idea", GOOD_TEXT]
    assert [call.error is None for call in extraction.calls] == [False, False, True]
    assert "not one JSON object" in server.requests[2].question


@pytest.mark.parametrize(
    "content",
    [
        f"```json\n{GOOD_TEXT}\n```",
        f"Here you are: {GOOD_TEXT} Anything else?",
        f'<think>Not {{"found": []}}, surely.</think>\n{GOOD_TEXT}',
        f'Not {{"found": []}}.</think>```\n{GOOD_TEXT}```',
    ],
)
def test_an_answer_is_found_inside_a_fence_or_after_thoughts(serve, content):
    extraction = read(serve(content)[1])
    assert [(call.raw, call.error) for call in extraction.calls] == [(content, None)]


@pytest.mark.parametrize(("status", "why"), [(401, "OPENAI_API_KEY"), (403, "403"), (404, "WARRANT_MODEL")])
def test_a_permanent_error_is_not_retried(serve, status, why):
    server, models = serve(Reply(status=status))
    assert_read_without_model(read(models), why)
    assert len(server.requests) == 1


def test_a_redirect_is_not_followed(serve):
    elsewhere, _ = serve(GOOD)
    _, models = serve(Reply(status=307, headers={"Location": f"{elsewhere.url}/chat/completions"}))
    assert_read_without_model(read(models), "307")
    assert elsewhere.requests == []


def test_a_server_that_has_stopped():
    with ScriptedServer(in_turn(GOOD)) as server:
        models = from_environment(server.environment)
    assert_read_without_model(read(models), "connection")


@pytest.mark.parametrize("reply", [Reply(GOOD, delay=20), Reply(GOOD, drip=0.05)])
def test_the_deadline_ends_a_call_that_would_have_succeeded_later(serve, reply):
    extraction = read(serve(reply)[1], seconds=0.5)
    assert_read_without_model(extraction, "deadline")
    assert len(extraction.calls) == 1


def test_no_call_is_made_after_the_deadline(serve):
    server, models = serve(GOOD)
    assert_read_without_model(read(models, seconds=-1), "deadline")
    assert server.requests == []


@pytest.mark.parametrize(("wait", "seconds"), [("4", 3), ("20", 30), ("Fri, 01 Jan 2100 00:00:00 GMT", 30)])
def test_a_long_retry_after_is_not_waited_for(serve, wait, seconds):
    server, models = serve(Reply(status=429, headers={"Retry-After": wait}), GOOD)
    assert_read_without_model(read(models, seconds), "429")
    assert len(server.requests) == 1


@pytest.mark.parametrize(("wait", "delay"), [("2", 2), ("1.5", 1.5), ("soon", 0), ("nan", 0)])
def test_a_short_retry_after_is_obeyed(serve, monkeypatch, wait, delay):
    pauses = []
    monkeypatch.setattr("turns.adapters.llm.client.sleep", pauses.append)
    _, models = serve(Reply(status=429, headers={"Retry-After": wait}), GOOD)
    assert read(models).fallback is None
    assert pauses == [delay]


@pytest.mark.parametrize("status", [400, 422])
def test_json_mode_is_kept_once_schema_mode_is_refused(serve, status):
    refusal = Reply("This response_format type is unavailable now", status=status)
    server, models = serve(lambda request: refusal if request.format == "json_schema" else GOOD)
    assert [read(models).fallback, read(models).fallback] == [None, None]
    assert [request.format for request in server.requests] == ["json_schema", "json_object", "json_object"]
    assert "JSON" in server.requests[-1].body["messages"][0]["content"]


def test_one_refused_message_does_not_cost_the_others_their_schema(serve):
    too_long = Reply("The request exceeds the context size", status=400)
    server, models = serve(too_long, too_long, GOOD)
    assert_read_without_model(read(models), "400")
    assert read(models).fallback is None
    assert server.requests[-1].format == "json_schema"


def test_a_refusal_that_names_nothing_turns_the_schema_off_for_one_call_only(serve):
    server, models = serve(Reply("Upstream error", status=400), GOOD)
    assert [read(models).fallback, read(models).fallback] == [None, None]
    assert [request.format for request in server.requests] == ["json_schema", "json_object", "json_schema"]


def test_one_refused_schema_leaves_other_prompts_strict(serve):
    server, models = serve(Reply("Invalid schema: too many enum values", status=400), GOOD, found())
    read(models)
    models.read(ReaderContext("在吗，想问个事", NEW, LEADS, TODAY), 30)
    assert [request.format for request in server.requests] == ["json_schema", "json_object", "json_schema"]


REFUSALS = {
    "temperature": "`temperature` is deprecated for this model.",
    "max_tokens": "max_tokens is too large: 8000. This model supports at most 4096 completion tokens.",
    "response_format": "response_format is not available",
}


@pytest.mark.parametrize("refused", [*([name] for name in REFUSALS), list(REFUSALS)])
def test_only_the_parameters_that_a_server_refuses_are_left_out(serve, refused):
    def script(request):
        return next((Reply(REFUSALS[name], status=400) for name in refused if name in request.body), GOOD)

    server, models = serve(script)
    assert read(models).fallback is None
    assert len(read(models).calls) == 1
    assert set(REFUSALS) - set(server.requests[-1].body) == set(refused)


def test_a_reasoning_model_gets_the_parameters_that_it_takes(serve):
    refusal = Reply("Unsupported parameter: 'max_tokens' is not supported with this model.", status=400)
    server, models = serve(
        lambda request: refusal if {"max_tokens", "temperature"} & {*request.body} else GOOD
    )
    assert [len(read(models).calls), len(read(models).calls)] == [2, 1]
    assert server.requests[-1].format == "json_schema"


@pytest.mark.parametrize("reply", [Reply(status=503), Reply(status=401), Reply(GOOD, delay=20)])
def test_a_server_that_is_down_is_not_called(serve, reply):
    _, models = serve(reply, WARRANT_MODEL_DEADLINE="1")
    *tried, spared = (read(models, models.deadline) for _ in range(3))
    assert all(extraction.calls for extraction in tried)
    assert_read_without_model(spared, "not being called")
    assert spared.calls == ()


@pytest.mark.parametrize(("reply", "seconds"), [("nonsense", 30), (Reply(GOOD, delay=20), 0.05)])
def test_bad_answers_and_short_deadlines_do_not_count_as_an_outage(serve, reply, seconds):
    _, models = serve(reply)
    assert all(read(models, seconds).calls for _ in range(3))


def test_after_the_cooldown_one_successful_call_closes_the_circuit_breaker():
    now = [0.0]
    breaker = CircuitBreaker(lambda: now[0])
    breaker.record_failure("503")
    breaker.record_failure("503")
    assert "503" in breaker.open_reason(10)
    now[0] = COOLDOWN_SECONDS
    assert [breaker.open_reason(10) is None for _ in range(2)] == [True, False]
    breaker.record_success()
    assert [breaker.open_reason(10) for _ in range(2)] == [None, None]


def test_the_record_of_a_call(serve):
    kept = {}
    (call,) = read(serve(GOOD, store_prompt=kept.__setitem__)[1]).calls
    assert (call.model, call.raw, call.input_tokens, call.output_tokens) == ("scripted", GOOD_TEXT, 120, 15)
    assert call.milliseconds > 0
    assert "wants_refund" in kept[call.prompt]
    assert "additionalProperties" in kept[call.prompt]
    assert "lamp" not in kept[call.prompt]


def test_odd_token_counts_do_not_lose_the_answer(serve):
    body = {"choices": [{"message": {"content": GOOD_TEXT}}], "usage": {"prompt_tokens": "many"}}
    (call,) = read(serve(Reply(body=json.dumps(body).encode()))[1]).calls
    assert (call.error, call.input_tokens) == (None, None)


@pytest.mark.parametrize("content", ["a\0b\ud800" * 9000, found(("a\0b\ud800", "gives_email", "\0\udfff"))])
def test_whatever_the_model_writes_can_be_stored(serve, content):
    extraction = read(serve(content)[1])
    assert "\\u0000" not in extraction.model_dump_json().replace("\\\\", "")
    assert 0 < len(extraction.calls[0].raw) < MAX_RAW_LENGTH + 50


def test_neither_the_key_nor_the_message_reaches_an_error_or_the_log(serve, caplog):
    caplog.set_level(logging.WARNING, "turns.adapters.llm")
    _, models = serve(Reply("Bad key sk-secret, for the lamp", status=401), OPENAI_API_KEY="sk-secret")
    extraction = read(models)
    assert "sk-secret" not in extraction.model_dump_json()
    assert "401" in caplog.text
    assert "lamp" not in extraction.fallback + extraction.calls[0].error + caplog.text


def test_no_call_is_made_under_a_prompt_that_could_not_be_kept(serve):
    def broken(fingerprint, text):
        raise OSError("disk full")

    server, models = serve(GOOD, store_prompt=broken)
    assert_read_without_model(read(models), "OSError")
    assert server.requests == []
