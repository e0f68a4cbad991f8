"""Run a sentence encoder under ONNX Runtime."""

import os
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from turns.adapters.encoder.files import EncoderError, EncoderFiles, find, source_of
from turns.core.contracts.encoder import Encoder, Vectors

MAX_TOKENS = 256
_UNKNOWN_TOKENS = ("[UNK]", "<unk>")
_MAX_UNKNOWN_SHARE = 0.1


class OnnxEncoder:
    def __init__(self, files: EncoderFiles) -> None:
        # ONNX Runtime reports its use to Microsoft unless this is set before it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        # Turns already run in parallel, and an arena would keep the memory of the longest text.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self.name = files.name
        self._session = onnxruntime.InferenceSession(files.model, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        tokenizer = Tokenizer.from_file(files.tokenizer)
        tokenizer.padding, tokenizer.truncation = None, Truncation(MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._unknown = {self._tokenizer.token_to_id(token) for token in _UNKNOWN_TOKENS}
        self._width = len(self._vector("hello"))

    def knows(self, text: str) -> bool:
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        return sum(each in self._unknown for each in ids) <= _MAX_UNKNOWN_SHARE * len(ids)

    def encode(self, texts: Sequence[str]) -> Vectors:
        # One at a time: a quantised model scales a batch as a whole, so its texts would affect each other.
        return np.array([self._vector(text) for text in texts], np.float32).reshape(len(texts), self._width)

    def _vector(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        mean = np.atleast_2d(tokens).mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), np.float32)


def load(environment: Mapping[str, str]) -> Encoder | None:
    """The encoder, from files already here, or None if it is turned off. Raises EncoderError."""
    source = source_of(environment)
    return _load(source) if source else None


@cache
def _load(source: str) -> Encoder:
    files = find(source)
    try:
        return OnnxEncoder(files)
    except Exception as error:  # both libraries raise plain subclasses of Exception
        raise EncoderError(f"{source} is not a sentence encoder: {str(error).splitlines()[0]}") from error
