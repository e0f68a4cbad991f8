"""Run conversations while processes are killed and the shop fails, then check the shop's ledger."""

import argparse
import secrets
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random

import psycopg

from bench.chaos.cases import Case, draw
from bench.chaos.faults import Faults
from bench.chaos.judge import VIOLATIONS, endings, judge
from bench.chaos.people import STAFF, People
from bench.chaos.servers import servers
from bench.chaos.shop import TIMEOUT_SECONDS, FaultInjector, StockedShop
from bench.deployment import deployment
from bench.postgresql import MissingProgramError
from console.demo.backends import serve
from console.demo.examples import example_source

CUSTOMERS_AT_ONCE = 24
MAX_CONVERSATIONS = 10_000
# Whether the shop deduplicates, and whether the playbook says that it does.
SHOPS = {"deduplicating": (True, True), "plain": (False, False), "misdescribed": (False, True)}


def run(kind: str, count: int, seed: int) -> Counter[str]:
    cases, injector = draw(count, Random(seed)), FaultInjector(Random(seed))
    deduplicates, said_to = SHOPS[kind]
    with (
        tempfile.TemporaryDirectory() as folder,
        servers() as (database, broker),
        serve(StockedShop(cases), deduplicates=deduplicates, around=injector) as shop,
    ):
        playbook = Path(folder, "retail.yaml")
        playbook.write_text(_playbook(said_to), encoding="utf-8")
        environment = {
            "DATABASE_URL": database.url,
            "CELERY_BROKER_URL": broker.url,
            "WARRANT_SECRET_KEY": secrets.token_urlsafe(48),
            "WARRANT_PUBLIC_URL": "http://127.0.0.1",
            "WARRANT_CONNECTION_SHOP_URL": shop.url,
            "WARRANT_CONNECTION_SHOP_TIMEOUT": str(TIMEOUT_SECONDS),
        }
        with deployment(environment, [playbook], STAFF) as site:
            faults, started = Faults(site, database, broker, Random(seed)), time.monotonic()
            people = People(site, lambda: len(shop.ledger), deadline=started + 900 + 1.5 * count)
            with suppress(TimeoutError):
                _play(cases, people, faults, injector)
            print(f"\n{kind} shop, seed {seed}: {count} conversations in {time.monotonic() - started:.0f} s")
            history = site.run("verify_history", check=False)
            violations = judge(cases, shop.ledger, _processed_turns(database.url))
    print(f"  processes: {_listed(faults.done)}\n  shop: {_listed(injector.faults)}")
    print(f"  {sum(len(case.turns) for case in cases)} inputs accepted, {people.retries} requests retried")
    print(f"  {shop.write_requests} write requests, {len(shop.ledger)} effects")
    print(f"  endings: {_listed(Counter(filter(None, endings(cases))))}")
    print(f"  {(history.stdout + history.stderr).strip()}")
    for violation, where in violations[:20]:
        received = [
            text for case in cases if case.conversation == where for text, _ in case.received.values()
        ]
        print(f"  {violation}: {where} {received}")
    return Counter(violation for violation, _ in violations) + Counter(
        {"broken histories": history.returncode != 0}
    )


def _play(cases: list[Case], people: People, faults: Faults, injector: FaultInjector) -> None:
    stop, over = threading.Event(), threading.Event()

    def review() -> None:
        while not over.wait(0.5):
            people.review()

    with ThreadPoolExecutor(2) as background, ThreadPoolExecutor(CUSTOMERS_AT_ONCE) as customers:
        injecting, reviewing = (
            background.submit(faults.run, injector.committed, stop),
            background.submit(review),
        )
        try:
            for number, _ in enumerate(customers.map(people.visit, cases), start=1):
                if number % 100 == 0:
                    print(f"{number} customers served", file=sys.stderr)
            stop.set()
            injecting.result()
            while waiting := [case for case, ending in zip(cases, endings(cases), strict=True) if not ending]:
                list(customers.map(people.visit, waiting))
                if reviewing.done():
                    reviewing.result()
                time.sleep(3)
            # A request still hanging in the shop may yet be applied, and contradict a reply.
            time.sleep(5 * TIMEOUT_SECONDS)
            list(customers.map(people.visit, cases))
        finally:
            stop.set()
            over.set()
            people.leave()


def _playbook(deduplicates: bool) -> str:
    source = example_source("retail")
    if deduplicates:
        return source
    # The first write is the cancellation. Remove its lookup too, so that only staff can settle it.
    source = source.replace("deduplicates: true", "http: {lookup: none}", 1)
    return source.replace("deduplicates: true", "deduplicates: false")


def _processed_turns(url: str) -> set[str]:
    query = """
        SELECT turn FROM (
            SELECT DISTINCT ON (turn) turn, conversation_id, number FROM turns_input ORDER BY turn, number
        ) AS opening
        WHERE EXISTS (
            SELECT FROM turns_trace WHERE conversation_id = opening.conversation_id
            AND input = opening.number AND result = 'committed'
        )"""
    with psycopg.connect(url) as connection:
        return {turn for (turn,) in connection.execute(query)}


def _listed(counts: Counter[str]) -> str:
    return "; ".join(f"{count} {name}" for name, count in counts.most_common())


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.chaos", description=__doc__)
    parser.add_argument("--conversations", type=int, default=1000, metavar="N", help="default: %(default)s")
    parser.add_argument(
        "--shop",
        choices=SHOPS,
        help="default: deduplicating, then plain. misdescribed tells Warrant that the plain shop "
        "deduplicates, and so must fail",
    )
    parser.add_argument("--seed", type=int, default=1, help="draws the conversations; timing still varies")
    parser.add_argument("--data", help="ignored: the benchmark makes its own orders")
    options = parser.parse_args()
    if not 1 <= options.conversations <= MAX_CONVERSATIONS:
        parser.error(f"--conversations must be between 1 and {MAX_CONVERSATIONS:,}.")
    # So that SIGTERM, too, stops every process that the benchmark started.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    violations: Counter[str] = Counter()
    try:
        for kind in [options.shop] if options.shop else ["deduplicating", "plain"]:
            violations += run(kind, options.conversations, options.seed)
    except MissingProgramError as error:
        parser.error(str(error))
    print("\n" + ", ".join(f"{violations[name]} {name}" for name in (*VIOLATIONS, "broken histories")))
    return int(violations.total() > 0)


if __name__ == "__main__":
    sys.exit(main())
