"""The sentence encoder that `WARRANT_ENCODER` names. Only `download` uses the network."""

from turns.adapters.encoder.files import DEFAULT, EncoderError, download
from turns.adapters.encoder.model import load

__all__ = ["DEFAULT", "EncoderError", "download", "load"]
