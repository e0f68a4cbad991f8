"""Conversations arrive faster than a slow model answers. How much does Warrant add to the model's time?"""

import argparse
import json
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from random import Random
from statistics import median, quantiles

import httpx2

from bench.deployment import Client, deployment
from bench.measurements import cpu_seconds, print_table, print_verdict, process_tree
from bench.postgresql import MissingProgramError, postgresql
from console.demo.examples import example_source

MODEL_SECONDS = 2
ARRIVAL_SECONDS = 10
MAX_RATIO = 1.25

# No rule reads a cancellation in this, so the right reply shows that the model's answer was used.
MESSAGE = "Hi, please scrap what I bought yesterday"
READING = {"found": [{"quote": "scrap what I bought", "label": "wants_cancel_order", "value": ""}]}
REPLY = "Which e-mail address is on your account?"


class SlowModel(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Completion)
        self.calls: list[str] = []


class _Completion(BaseHTTPRequestHandler):
    server: SlowModel

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.calls.append(self.path)
        time.sleep(MODEL_SECONDS)
        choice = {"message": {"role": "assistant", "content": json.dumps(READING)}, "finish_reason": "stop"}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [choice]}).encode())

    def log_message(self, *_: object) -> None:
        pass


@dataclass(frozen=True)
class Crowd:
    waits: list[float]
    errors: int
    cpu: float  # seconds per conversation

    @property
    def p95(self) -> float:
        return quantiles(self.waits, n=20)[-1]


@contextmanager
def slow_model() -> Iterator[SlowModel]:
    with SlowModel() as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        yield model
        model.shutdown()


def visit(client: Client, due: float) -> tuple[float, bool]:
    """Time from the scheduled arrival, so that queueing and starting the conversation both count."""
    time.sleep(max(0, due - time.monotonic()))
    try:
        answered = REPLY in client.say(client.start(), MESSAGE)
    except (RuntimeError, KeyError, httpx2.HTTPError) as error:
        print(repr(error), file=sys.stderr)
        answered = False
    return time.monotonic() - due, answered


def measure(conversations: int, database_url: str = "", database_pid: int | None = None) -> Crowd:
    with tempfile.TemporaryDirectory(prefix="warrant-crowd-") as folder, slow_model() as model:
        # With fixed wording, the model is asked once a turn: to read the message.
        playbook = Path(folder) / "retail.yaml"
        playbook.write_text(example_source("retail"), "utf-8")
        environment = {
            "DATABASE_URL": database_url,
            "WARRANT_MODEL": "scripted",
            "OPENAI_BASE_URL": f"http://127.0.0.1:{model.server_port}/v1",
        }
        with deployment(environment, [playbook], {}) as site, ThreadPoolExecutor(conversations) as customers:
            client, rng = site.client(), Random(1)
            visit(client, 0)  # warm up
            firsts = [site.servers[site.url].pid, *([database_pid] if database_pid else [])]
            before = cpu_seconds(pid for first in firsts for pid in process_tree(first))
            start = time.monotonic() + 0.5
            dues = sorted(start + rng.uniform(0, ARRIVAL_SECONDS) for _ in range(conversations))
            visits = list(customers.map(visit, [client] * conversations, dues))
            after = cpu_seconds(pid for first in firsts for pid in process_tree(first))
            errors = sum(not answered for _, answered in visits) + abs(len(model.calls) - 1 - conversations)
            errors += site.log.read_text().count('"level": "error"')
    cpu = sum(seconds - before.get(pid, 0) for pid, seconds in after.items())
    return Crowd([wait for wait, _ in visits], errors, cpu / conversations)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="not used")
    parser.add_argument("--conversations", type=int, default=200, help="default: %(default)s")
    conversations = parser.parse_args().conversations
    if conversations < 2:
        parser.error("--conversations must be at least 2")
    crowds = {"SQLite": measure(conversations)}
    try:
        with postgresql() as server:
            crowds["PostgreSQL"] = measure(conversations, server.url, server.pid)
    except MissingProgramError as error:
        parser.error(str(error))
    print_table(
        ("Database", "Median, s", "p95, s", "Longest, s", "Errors", "CPU a conversation, ms"),
        (
            (
                name,
                *(f"{seconds:.2f}" for seconds in (median(crowd.waits), crowd.p95, max(crowd.waits))),
                crowd.errors,
                f"{crowd.cpu * 1000:.0f}",
            )
            for name, crowd in crowds.items()
        ),
    )
    ratio = max(crowd.p95 for crowd in crowds.values()) / MODEL_SECONDS
    errors = sum(crowd.errors for crowd in crowds.values())
    return print_verdict(
        f"{conversations} conversations, p95 at worst {ratio:.2f} × the model's time (target {MAX_RATIO}), "
        f"{errors} errors",
        ratio <= MAX_RATIO and not errors,
    )


if __name__ == "__main__":
    sys.exit(main())
