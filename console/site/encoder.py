"""The deployment's sentence encoder: fetched when a command starts, and never during a turn."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured

from console.site.environment import setting
from turns.adapters import encoder
from turns.core.contracts.encoder import Encoder


def prepare() -> None:
    """Download it if need be. Warrant can do without the default, but not without one that was named."""
    try:
        encoder.download(os.environ)
    except encoder.EncoderError as error:
        _raise_if_named(error)
        print(
            f"Warning: {error} Messages will be read by n-grams alone, which understand less. "
            "Set WARRANT_ENCODER to a folder that holds the model, or to none.",
            file=sys.stderr,
        )


def installed() -> Encoder | None:
    try:
        return encoder.load(os.environ)
    except encoder.EncoderError as error:
        _raise_if_named(error)
        return None


def _raise_if_named(error: encoder.EncoderError) -> None:
    if setting("WARRANT_ENCODER"):
        raise ImproperlyConfigured(f"WARRANT_ENCODER cannot be used: {error}") from None
