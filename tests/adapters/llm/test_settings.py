import subprocess
import sys

import pytest

from tests import ROOT
from tests.adapters.llm.samples import NEW, RETAIL, TODAY
from tests.adapters.llm.scripted_server import found
from turns.adapters.llm import from_environment
from turns.adapters.llm.settings import read_settings
from turns.core.readers.interface import ReaderContext


@pytest.mark.parametrize("environment", [{}, {"WARRANT_MODEL": " "}, {"OPENAI_API_KEY": "sk-1"}])
def test_there_are_no_models_until_one_is_named(environment):
    assert from_environment(environment) is None


def test_the_sdk_is_not_imported_without_a_model():
    program = (
        "import sys, turns.adapters.llm as llm; llm.from_environment({}); print('openai' in sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True)
    assert run.stdout.strip() == b"False"


def test_empty_settings_mean_the_defaults():
    empty = {"OPENAI_BASE_URL": "", "WARRANT_MODEL_DEADLINE": ""}
    settings = read_settings({"WARRANT_MODEL": "m", "OPENAI_API_KEY": "sk-1", **empty})
    assert (settings.url, settings.key, settings.deadline) == ("https://api.openai.com/v1", "sk-1", 45)


def test_a_model_with_neither_a_server_nor_a_key_is_refused():
    with pytest.raises(ValueError, match="needs OPENAI_BASE_URL for your own server"):
        read_settings({"WARRANT_MODEL": "llama"})


def test_a_local_server_needs_no_key(serve):
    server, models = serve(found(), OPENAI_API_KEY="")
    assert models.read(ReaderContext("it broke", NEW, RETAIL, TODAY), 30).fallback is None
    assert server.requests[0].path == "/v1/chat/completions"


def test_the_settings_reach_the_server(serve):
    server, models = serve(found(), OPENAI_API_KEY="sk-1\n", WARRANT_MODEL="m2", WARRANT_MODEL_DEADLINE="7.5")
    models.read(ReaderContext("it broke", NEW, RETAIL, TODAY), 30)
    assert server.requests[0].headers["authorization"] == "Bearer sk-1"
    assert (server.requests[0].body["model"], models.deadline) == ("m2", 7.5)


@pytest.mark.parametrize(("given", "limit"), [("", 8000), ("20000", 20000)])
def test_a_thinking_model_has_room_to_think(serve, given, limit):
    server, models = serve(found(), WARRANT_MODEL_TOKENS=given)
    models.read(ReaderContext("it broke", NEW, RETAIL, TODAY), 30)
    assert server.requests[0].body["max_tokens"] == limit


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("WARRANT_MODEL_DEADLINE", value) for value in ("soon", "0", "-1", "nan", "inf")],
        *[("WARRANT_MODEL_TOKENS", value) for value in ("many", "0", "-1", "1.5", "9" * 5000)],
        *[("OPENAI_BASE_URL", value) for value in ("localhost:11434", "http://", "http://u:secret@h:x/v1")],
        ("OPENAI_API_KEY", "“secret”"),
    ],
)
def test_a_mistaken_setting_is_named_and_not_repeated(name, value):
    with pytest.raises(ValueError, match=name) as raised:
        read_settings({"WARRANT_MODEL": "m", name: value})
    assert "secret" not in str(raised.value)
