"""Conversations arrive faster than a slow model answers. How much does Warrant add to the model's time?"""

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from random import Random
from statistics import median, quantiles

import httpx2

from bench.deployment import Client, deployment
from bench.measurements import cpu_seconds, print_table, print_verdict, process_tree
from bench.postgresql import MissingProgramError, postgresql
from bench.scripted_model import scripted_model

MODEL_SECONDS = 2
ARRIVAL_SECONDS = 10
MAX_RATIO = 1.25

# No rule reads a cancellation in this, so the right reply shows that the model's answer was used.
MESSAGE = "Hi, please scrap what I bought yesterday"
READING = {"found": [{"quote": "scrap what I bought", "label": "wants_cancel_order", "value": ""}]}
REPLY = "Which e-mail address is on your account?"


@dataclass(frozen=True)
class Crowd:
    waits: list[float]
    errors: int
    cpu: float  # seconds per conversation

    @property
    def p95(self) -> float:
        return quantiles(self.waits, n=20)[-1]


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
    # With fixed wording, the model is asked once a turn: to read the message.
    with (
        scripted_model({"extraction": READING}, MODEL_SECONDS) as model,
        deployment({"DATABASE_URL": database_url, **model.environment}, ["example:retail"], {}) as site,
        ThreadPoolExecutor(conversations) as customers,
    ):
        client, rng = site.client(), Random(1)
        visit(client, 0)  # warm up
        firsts = [site.servers[site.url].pid, *([database_pid] if database_pid else [])]
        before = cpu_seconds(pid for first in firsts for pid in process_tree(first))
        start = time.monotonic() + 0.5
        dues = sorted(start + rng.uniform(0, ARRIVAL_SECONDS) for _ in range(conversations))
        visits = list(customers.map(visit, [client] * conversations, dues))
        after = cpu_seconds(pid for first in firsts for pid in process_tree(first))
        errors = Counter(line for line in site.log.read_text().splitlines() if '"level": "error"' in line)
    errors["wrong or missing replies"] = sum(not answered for _, answered in visits)
    errors["model calls too many or too few"] = abs(len(model.requests) - 1 - conversations)
    for error, count in (+errors).most_common(10):
        print(f"{count} × {error}", file=sys.stderr)
    cpu = sum(seconds - before.get(pid, 0) for pid, seconds in after.items())
    return Crowd([wait for wait, _ in visits], errors.total(), cpu / conversations)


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
