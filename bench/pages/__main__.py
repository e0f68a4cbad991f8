"""Times the console's pages on PostgreSQL with a million turns stored, against ten thousand."""

import argparse
import hashlib
import re
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import httpx2
import psycopg

from bench.deployment import Deployment
from bench.measurements import cpu_seconds, print_table, print_verdict, process_tree
from bench.pages import database
from bench.postgresql import MissingProgramError, PostgreSQL, postgresql
from bench.scratch_site import in_own_process

SMALL = 10_000
MAX_RATIO = 2
MAX_SECONDS = 0.15
WARM_UP = 1
READER = "lee"
# These make filling cheaper, and do not bear on reading.
FOR_FILLING = (
    "-c fsync=off -c wal_level=minimal -c max_wal_senders=0 -c full_page_writes=off -c autovacuum=off"
)
_HIDDEN_FIELD = re.compile(r'<input type="hidden" name="(csrfmiddlewaretoken|search)" value="([^"]*)"')


@dataclass(frozen=True)
class Cost:
    seconds: float  # to the last byte
    cpu: float


@dataclass(frozen=True)
class Console:
    browser: httpx2.Client
    pages: dict[str, tuple[str, str]]
    processes: tuple[int, int]  # the first of Warrant's, and of PostgreSQL's

    def load(self, name: str) -> Cost:
        return self._request(*self.pages[name])[0]

    def erasure_steps(self) -> list[Cost]:
        """The requests that the erasure page goes on to make, up to the one that lists the conversations."""
        address, wanted = self.pages[database.ERASURE]
        steps, (_, page) = [], self._request(address, wanted)
        while "<progress" in page:
            cost, page = self._request(address, "<form", dict(_HIDDEN_FIELD.findall(page)))
            steps.append(cost)
        if f'value="{address.split("/")[1]}" checked' not in page:
            raise RuntimeError(f"{address} should list its own conversation")
        return steps

    def _request(self, address: str, wanted: str, form: dict[str, str] | None = None) -> tuple[Cost, str]:
        before = cpu_seconds(pid for first in self.processes for pid in process_tree(first))
        started = time.perf_counter()
        if form:
            page = self.browser.post(address, data=form, headers={"HX-Request": "true"})
        else:
            page = self.browser.get(address)
        seconds = time.perf_counter() - started
        if page.status_code != 200 or wanted not in page.text:
            raise RuntimeError(f"{address} answered {page.status_code}, and should show {wanted}")
        return Cost(seconds, sum(now - before[pid] for pid, now in cpu_seconds(before).items())), page.text


def database_of(turns: int, server: PostgreSQL) -> str:
    """Its URL. A kept database is used again for as long as the migrations stay the same."""
    migrations = sorted(Path(__file__).parents[2].glob("*/migrations/0*.py"))
    schema = hashlib.sha256(b"".join(file.read_bytes() for file in migrations)).hexdigest()[:8]
    seed, name = f"seed_{schema}", f"turns_{turns}_{schema}"
    for outdated in (each for each in server.databases() if not each.endswith(schema)):
        server.drop(outdated)
    if seed not in server.databases():
        url = server.create("unfinished")
        with _installed(url) as site:
            site.prepare((), {READER: "supervisor"})
        in_own_process(database.seed, url)
        server.rename("unfinished", seed)
    if name not in server.databases():
        print(f"Filling a database with {turns:,} turns.", flush=True)
        in_own_process(database.fill, server.create("unfinished", template=seed), turns)
        server.rename("unfinished", name)
    return server.url_of(name)


@contextmanager
def _installed(url: str) -> Iterator[Deployment]:
    with (
        tempfile.TemporaryDirectory(prefix="warrant-") as folder,
        closing(Deployment(Path(folder), {"DATABASE_URL": url})) as site,
    ):
        yield site


def _describe(url: str) -> str:
    with psycopg.connect(url) as connection:
        sizes = "SELECT count(*), pg_database_size(current_database()) FROM traces_entry"
        [(turns, size)] = connection.execute(sizes).fetchall()
    return f"{turns:,} turns take {size / 1e9:.2f} GB."


def _measure(name: str, consoles: list[Console], rounds: int) -> list[Cost]:
    """The median cost on each console, loaded alternately."""
    laps = [[console.load(name) for console in consoles] for _ in range(WARM_UP + rounds)][WARM_UP:]
    return [_median(costs) for costs in zip(*laps, strict=True)]


def _median(costs: Sequence[Cost]) -> Cost:
    return Cost(median(cost.seconds for cost in costs), median(cost.cpu for cost in costs))


def compare(server: PostgreSQL, turns: int, rounds: int) -> int:
    with ExitStack() as stack:
        consoles = []
        for url in [database_of(size, server) for size in (SMALL, turns)]:
            pages, site = (
                in_own_process(database.prepare_pages, url),
                stack.enter_context(_installed(url)),
            )
            serving = site.servers[site.serve()]
            browser = stack.enter_context(site.signed_in(READER))
            consoles.append(Console(browser, pages, (serving.pid, server.pid)))
            print(_describe(url), flush=True)
        costs = {name: _measure(name, consoles, rounds) for name in consoles[0].pages}
        searches = [console.erasure_steps() for console in consoles]
    costs[f"{database.ERASURE}, a further step"] = [_median(steps) for steps in searches]
    print_table(
        ("Page", f"{SMALL:,} turns, ms", f"{turns:,} turns, ms", "Ratio", "CPU of each, ms"),
        (
            (
                name,
                *(f"{cost.seconds * 1e3:.0f}" for cost in (small, large)),
                f"{large.seconds / small.seconds:.1f}",
                f"{small.cpu * 1e3:.0f}, {large.cpu * 1e3:.0f}",
            )
            for name, (small, large) in costs.items()
        ),
    )
    for size, steps in zip((SMALL, turns), searches, strict=True):
        seconds = [step.seconds for step in steps]
        print(
            f"At {size:,} turns, the erasure page lists the conversations after {len(steps)} further steps, "
            f"in {sum(seconds):.1f} s. The slowest took {max(seconds) * 1e3:.0f} ms."
        )
    ratio = max(large.seconds / small.seconds for small, large in costs.values())
    slowest = max(large.seconds for _, large in costs.values())
    return print_verdict(
        f"at {turns:,} turns, at worst {ratio:.1f} × the time (target {MAX_RATIO}) "
        f"and {slowest * 1e3:.0f} ms ({MAX_SECONDS * 1e3:.0f})",
        ratio <= MAX_RATIO and slowest <= MAX_SECONDS,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="not used")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="keep the databases here for the next run"
    )
    parser.add_argument("--turns", type=int, default=1_000_000, help="the larger size (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=7, help="loads of each page (default: %(default)s)")
    given = parser.parse_args()
    if not SMALL < given.turns <= 5_000_000 or given.rounds < 1:
        parser.error(f"--turns must be above {SMALL} and at most 5000000, and --rounds at least 1")
    try:
        with postgresql(given.keep and given.keep.resolve(), FOR_FILLING) as server:
            return compare(server, given.turns, given.rounds)
    except MissingProgramError as error:
        parser.error(str(error))


if __name__ == "__main__":
    sys.exit(main())
