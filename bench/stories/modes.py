"""The two ways to play: a model does it all, or an outside player sends one step at a time."""

import argparse
import json
import os
import random
import socket
import sys
import traceback
from contextlib import AbstractContextManager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from bench.data_files import folder_in
from bench.stories.data_set import DataSet
from bench.stories.run import Run, StepError, running
from console.demo.backends import DataError

EXAMPLES = ("retail", "airline")  # each has a module in this package
SAMPLE = 40
IDLE_SECONDS = 3600


def _running(options: argparse.Namespace) -> AbstractContextManager[Run]:
    if options.example not in EXAMPLES:
        sys.exit(f"The examples with stories are: {', '.join(EXAMPLES)}.")
    folder = folder_in(options.data, options.example)
    try:
        data: DataSet = import_module(f"bench.stories.{options.example}").load(folder)
    except DataError as error:
        sys.exit(str(error))
    count = len(data.stories)
    sample = random.Random(0).sample(range(count), min(SAMPLE, count))
    stories = [story for at, story in enumerate(data.stories) if (at in sample) != options.others]
    return running(data, stories, options.example)


def play(options: argparse.Namespace) -> int:
    if not (os.environ.get("STORIES_MODEL") and os.environ.get("STORIES_BASE_URL")):
        sys.exit("Set STORIES_MODEL and STORIES_BASE_URL, or play the stories yourself: see --help.")
    from openai import APIError  # importing the SDK takes half a second

    from bench.stories.player import ModelPlayer

    player = ModelPlayer()
    with _running(options) as run:
        try:
            for number in range(1, len(run.stories) + 1):
                player.play(run, number)
        except APIError as error:  # the stories that were played are still scored
            print(f"The player's model failed in story {number}: {error}", file=sys.stderr)
        status, figures = _answer(run, options.run, "score")
    print(figures)
    return status


def serve(options: argparse.Namespace) -> int:
    """Until `stop`, or an hour without a step."""
    path = options.run / "socket"
    with socket.socket(socket.AF_UNIX) as probe:
        if probe.connect_ex(str(path)) == 0:
            sys.exit(f"A run is open in {options.run} already. Stop it, or name another folder with --run.")
    path.unlink(missing_ok=True)
    with _running(options) as run, socket.socket(socket.AF_UNIX) as listener, suppress(TimeoutError):
        listener.bind(str(path))
        listener.listen()
        listener.settimeout(IDLE_SECONDS)
        print(f"{len(run.stories)} stories are ready in {options.run}.", flush=True)
        command = None
        while command != ["stop"]:
            with listener.accept()[0] as connection, suppress(ConnectionError):
                if line := connection.makefile("rb").readline():
                    command = json.loads(line)
                    connection.sendall(json.dumps(_answer(run, options.run, *command)).encode())
    return 0


def _answer(run: Run, folder: Path, name: str, *arguments: Any) -> tuple[int, str]:
    """The exit status and the output of a step. No error ends the run, which may have taken hours."""
    try:
        if name == "score":
            figures, is_met = run.score(folder)
            return int(not is_met), figures
        return 0, "Stopped." if name == "stop" else getattr(run, name)(*arguments)
    except StepError as error:
        return 2, str(error)
    except Exception:
        return 3, traceback.format_exc()
