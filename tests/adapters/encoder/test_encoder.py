import shutil

import huggingface_hub
import numpy as np
import pytest
from django.core.exceptions import ImproperlyConfigured

from console.site import encoder as site
from turns.adapters.encoder import DEFAULT, EncoderError, download, files, load


@pytest.fixture
def no_hub(monkeypatch):
    """An empty cache, and a hub that cannot be reached. Lists the files asked for."""
    asked = []

    def refuse(name, file, revision):
        asked.append(file)
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *given, revision: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    return asked


def test_paraphrases_are_closer_than_other_sentences(encoder):
    parcel, package, soup = encoder.encode(["Where is my parcel?", "My package has not come", "I like soup"])
    assert parcel @ package > parcel @ soup + 0.3
    assert np.linalg.norm(parcel) == pytest.approx(1)


def test_a_vector_does_not_depend_on_the_other_texts(encoder):
    assert (encoder.encode(["refund", "word " * 5000, ""])[0] == encoder.encode(["refund"])[0]).all()
    assert encoder.encode([]).shape == (0, 384)


def test_the_default_knows_english_and_not_chinese(encoder):
    assert encoder.knows("Where is my parcel?")
    assert not encoder.knows("我想咨询一下服务器的价格")


def test_a_folder_serves_as_well_as_a_name(encoder, tmp_path):
    found = files.find(DEFAULT)
    shutil.copy(found.model, tmp_path / "model.onnx")
    shutil.copy(found.tokenizer, tmp_path / "tokenizer.json")
    assert (load({"WARRANT_ENCODER": str(tmp_path)}).encode(["hi"]) == encoder.encode(["hi"])).all()


def test_none_turns_it_off(no_hub):
    download({"WARRANT_ENCODER": "none"})
    assert (load({"WARRANT_ENCODER": "None"}), no_hub) == (None, [])


def test_loading_never_downloads(no_hub):
    with pytest.raises(EncoderError):
        load({"WARRANT_ENCODER": "example/absent"})
    assert no_hub == []


def test_other_files_under_the_default_name_are_refused(no_hub, monkeypatch, tmp_path):
    (tmp_path / "other").write_text("other")
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *given, revision: tmp_path / "other")
    with pytest.raises(EncoderError, match="pinned hashes"):
        download({})


def test_without_the_hub_the_default_gives_a_warning(no_hub, monkeypatch, capsys):
    monkeypatch.delenv("WARRANT_ENCODER")
    site.prepare()
    assert "n-grams alone" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("held", "why"),
    [
        ((), "has no tokenizer.json"),
        (("tokenizer.json",), "has no model.onnx"),
        (("tokenizer.json", "model.onnx"), "not a sentence encoder"),
    ],
)
def test_a_named_folder_that_is_unusable_stops_the_command(held, why, monkeypatch, tmp_path):
    for name in held:
        (tmp_path / name).write_text("broken")
    monkeypatch.setenv("WARRANT_ENCODER", str(tmp_path))
    with pytest.raises(ImproperlyConfigured, match=why):
        site.installed()
