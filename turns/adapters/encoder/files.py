"""Find an encoder's files, in a folder or in Hugging Face's cache, and download those that are missing."""

import hashlib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

DEFAULT = "Xenova/all-MiniLM-L6-v2"
_PINNED_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_PINNED_SHA256 = (
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
)
_MODELS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"


class EncoderError(Exception):
    """Why the encoder cannot be used, in one line for the operator."""


@dataclass(frozen=True)
class EncoderFiles:
    name: str
    model: Path
    tokenizer: Path


def source_of(environment: Mapping[str, str]) -> str | None:
    source = environment.get("WARRANT_ENCODER", "").strip() or DEFAULT
    return None if source.lower() == "none" else source


def download(environment: Mapping[str, str]) -> None:
    """Fetch the encoder, with a progress bar, unless it is here already. Raises EncoderError."""
    if source := source_of(environment):
        try:
            find(source)
        except EncoderError:
            if _is_folder(source):
                raise
            _checked(source, lambda file: _from_hub(source, file, online=True))


def find(source: str) -> EncoderFiles:
    """The files as they are on this machine. Raises EncoderError."""
    if _is_folder(source):
        folder = Path(source).expanduser()
        return _checked(source, lambda file: folder / file if (folder / file).is_file() else None)
    return _checked(source, lambda file: _from_hub(source, file, online=False))


def _is_folder(source: str) -> bool:
    return source.startswith((".", "~")) or Path(source).is_absolute() or Path(source).is_dir()


def _checked(source: str, fetch: Callable[[str], Path | None]) -> EncoderFiles:
    tokenizer = fetch(_TOKENIZER)
    model = next(filter(None, map(fetch, _MODELS)), None) if tokenizer else None
    if not tokenizer or not model:
        raise EncoderError(f"{source} has no {'model.onnx' if tokenizer else _TOKENIZER}.")
    digests = (_sha256(model), _sha256(tokenizer))
    if source == DEFAULT and digests != _PINNED_SHA256:
        raise EncoderError(f"The files of {source} do not match their pinned hashes.")
    name = Path(source).name if _is_folder(source) else source
    return EncoderFiles(
        f"{name}@{hashlib.sha256(''.join(digests).encode()).hexdigest()[:8]}", model, tokenizer
    )


def _from_hub(name: str, file: str, *, online: bool) -> Path | None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # Imported late: most commands need no encoder.
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    revision = _PINNED_REVISION if name == DEFAULT else None
    try:
        if not online:
            cached = try_to_load_from_cache(name, file, revision=revision)
            return Path(cached) if isinstance(cached, str) else None
        return Path(hf_hub_download(name, file, revision=revision))
    except errors.RemoteEntryNotFoundError:
        return None
    except errors.HFValidationError:
        raise EncoderError(f"{name} is neither a folder nor a Hugging Face name.") from None
    except Exception as error:  # the client raises its own errors, its HTTP library's and the system's
        raise EncoderError(f"{name} could not be downloaded ({type(error).__name__}).") from error


def _sha256(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise EncoderError(f"{path} cannot be read: {error.strerror}.") from None
