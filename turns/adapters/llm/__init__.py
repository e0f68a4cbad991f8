"""The language model's adapters: reader, renderer, generator and judge. None of them decides anything."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from turns.adapters.llm.client import ModelClient, Post
from turns.adapters.llm.generator import ModelGenerator
from turns.adapters.llm.judge import ModelJudge
from turns.adapters.llm.passage_chooser import ModelPassageChooser
from turns.adapters.llm.reader.model_reader import ModelReader
from turns.adapters.llm.renderer import ModelRenderer
from turns.adapters.llm.settings import read_settings
from turns.core.readers.default_reader import read_without_model
from turns.core.readers.interface import Reader


@dataclass(frozen=True)
class Models:
    read: ModelReader
    render: ModelRenderer
    generate: ModelGenerator
    judge: ModelJudge
    choose_passage: ModelPassageChooser
    deadline: float  # seconds for all the model calls of one input


def from_environment(
    environment: Mapping[str, str] = os.environ,
    store_prompt: Callable[[str, str], object] = lambda fingerprint, text: None,
    default_reader: Reader = read_without_model,
    wrap_post: Callable[[Post], Post] = lambda post: post,
) -> Models | None:
    """Build this once for a process: it remembers what the server refuses, and when it is down.

    `store_prompt` is the last use of the database before each call, and releases the connection.
    `default_reader` reads exact answers, and every message while the model is down.
    """
    settings = read_settings(environment)
    if settings is None:
        return None
    # The SDK takes half a second to import, which a deployment without a model should not pay.
    from turns.adapters.llm.transport import Transport

    client = ModelClient(settings, wrap_post(Transport(settings).post), store_prompt)
    return Models(
        ModelReader(client, default_reader),
        ModelRenderer(client),
        ModelGenerator(client),
        ModelJudge(client),
        ModelPassageChooser(client),
        settings.deadline,
    )
