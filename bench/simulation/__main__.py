import argparse
import gc
import sys
import time
from collections import Counter

from django.db import connection

from bench.scratch_site import scratch_site


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench.simulation", description="Simulate faults, seed by seed.")
    parser.add_argument("--seeds", type=int, default=300, help="how many to run")
    parser.add_argument("--first", type=int, default=0, help="the seed to start from")
    options = parser.parse_args()
    if options.seeds < 1 or options.first < 0:
        parser.error("--seeds must be 1 or more, and --first 0 or more")
    with scratch_site():
        return _run(range(options.first, options.first + options.seeds))


def _run(seeds: range) -> int:
    # Models can be imported only once Django is set up.
    from bench.simulation.checks import BrokenPromiseError
    from bench.simulation.run import simulate

    # One connection uses this database, and nothing needs it afterwards.
    for setting in ("journal_mode=MEMORY", "locking_mode=EXCLUSIVE"):
        connection.cursor().execute(f"PRAGMA {setting}")
    # Otherwise each full collection walks all that Django has imported.
    gc.freeze()
    totals: Counter[str] = Counter()
    failed, started = 0, time.process_time()
    for seed in seeds:
        try:
            totals.update(simulate(seed))  # unlike +=, this keeps the faults that were never drawn
        except BrokenPromiseError as error:
            failed += 1
            print(error, flush=True)
    for name, count in sorted(totals.items()):
        print(f"{count:>9,}  {name}")
    print(f"{(time.process_time() - started) / len(seeds):.2f} s of CPU a seed")
    print(f"{failed} of {len(seeds)} seeds broke a promise (target: 0)")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
