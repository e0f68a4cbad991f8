"""CPU and bytes of Warrant's whole turn, beside LangGraph and bare SQL, on SQLite and PostgreSQL."""

import argparse
import sys

from bench.measurements import print_table, print_verdict
from bench.postgresql import MissingProgramError
from bench.scratch_site import in_own_process
from bench.turn.databases import on_postgresql, on_sqlite
from bench.turn.results import EXIT, PLAIN, SYNC, TOOLS, Results

MAX_CPU = 1.0  # of LangGraph's, when that saves every stage
MAX_GROWTH = 1.1
MAX_BYTES = 8000


def report(found: dict[str, Results]) -> int:
    print_table(
        ("Database", "Turn", "CPU, ms", "× `sync`", "× `exit`", "Stored, kB"),
        (
            (
                database,
                name,
                f"{results.cpu(name) * 1000:.1f}",
                *(f"{results.ratio(name, peer):.2f}" for peer in (SYNC, EXIT)),
                f"{results.stored(name) / 1000:.1f}",
            )
            for database, results in found.items()
            for name in results.samples
        ),
    )
    print_table(
        ("Database", "CPU at turn 500 against turn 10", "Bytes at turn 500 against turn 10"),
        ((name, f"{each.growth.cpu:.2f} ×", f"{each.growth.stored:.2f} ×") for name, each in found.items()),
    )
    cpu = max(each.ratio(name, SYNC) for each in found.values() for name in (PLAIN, TOOLS))
    growth = max(max(each.growth.cpu, each.growth.stored) for each in found.values())
    stored = max(each.stored(name) for each in found.values() for name in (PLAIN, TOOLS))
    return print_verdict(
        f"at worst, CPU {cpu:.2f} × LangGraph sync (target {MAX_CPU}), "
        f"growth {growth:.2f} × ({MAX_GROWTH}), {stored / 1000:.1f} kB a turn ({MAX_BYTES // 1000})",
        cpu <= MAX_CPU and growth <= MAX_GROWTH and stored <= MAX_BYTES,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="not used")
    parser.add_argument(
        "--rounds", type=int, default=60, help="conversations for each (default: %(default)s)"
    )
    rounds = parser.parse_args().rounds
    if rounds < 1:
        parser.error("--rounds must be at least 1")
    comparisons = {"SQLite": on_sqlite, "PostgreSQL": on_postgresql}
    try:
        return report({name: in_own_process(compare, rounds) for name, compare in comparisons.items()})
    except MissingProgramError as error:
        parser.error(str(error))


if __name__ == "__main__":
    sys.exit(main())
