"""Plays customers' stories against an example playbook, and compares the back end with what each wanted.

With no command, the model in STORIES_MODEL plays them all. The commands let an outside player do it.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

# A step runs once for every message, so this module imports only the standard library.
STEPS = {
    "story": (("number",), "print what the customer knows, and begin their conversation"),
    "say": (("number", "text"), "send a message, and print the replies"),
    "press": (("number", "choice"), "press a choice by its id, and print the replies"),
    "end": (("number",), "finish a story"),
    "score": ((), "print the figures, and save the transcripts"),
    "stop": ((), "stop the server"),
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m bench.stories", description=__doc__)
    parser.add_argument("--data", type=Path, help="the data set's folder, or the folder above it")
    parser.add_argument("--example", default="retail")
    parser.add_argument("--others", action="store_true", help="the stories outside the measured sample")
    default = os.environ.get("STORIES_RUN") or Path(tempfile.gettempdir(), f"warrant-stories-{os.getuid()}")
    parser.add_argument("--run", type=Path, default=default, help="the run's folder (STORIES_RUN)")
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("start", help="start a run in the background, for the other commands")
    commands.add_parser("serve", help="the same in the foreground")
    for name, (arguments, description) in STEPS.items():
        command = commands.add_parser(name, help=description)
        for argument in arguments:
            command.add_argument(argument, type=int if argument == "number" else str)
    return parser


def _step(folder: Path, command: list[object]) -> int:
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.connect(str(folder / "socket"))
        except OSError:
            sys.exit(f"No run is open in {folder}. Begin one with `start`.")
        connection.sendall(json.dumps(command).encode() + b"\n")
        status, text = json.loads(connection.makefile("rb").read())
    print(text)
    return int(status)


def _start(options: argparse.Namespace) -> int:
    arguments = ["--data", str(options.data), "--example", options.example, "--run", str(options.run)]
    log = options.run / "run.log"
    with log.open("w") as errors:
        server = subprocess.Popen(
            [sys.executable, "-m", "bench.stories", *arguments, *["--others"] * options.others, "serve"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
            start_new_session=True,
        )
    ready = server.stdout.readline() if server.stdout else ""
    print(ready.strip() or log.read_text())
    return int(not ready)


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    if options.command in STEPS:
        given = [getattr(options, name) for name in STEPS[options.command][0]]
        return _step(options.run, [options.command, *given])
    if options.data is None:
        parser.error("Name the stories with --data.")
    options.run.mkdir(mode=0o700, parents=True, exist_ok=True)
    if options.command == "start":
        return _start(options)
    from bench.stories import modes

    return (modes.serve if options.command == "serve" else modes.play)(options)


if __name__ == "__main__":
    sys.exit(main())
