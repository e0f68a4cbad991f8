import argparse
import signal
import sys
from contextlib import suppress

from bench.simulation.faults import STEPS
from bench.simulation.processes import run_seeds
from bench.simulation.report import Report


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench.simulation", description="Simulate faults, seed by seed.")
    parser.add_argument("--seeds", type=int, default=300, help="how many to run")
    parser.add_argument("--first", type=int, default=0, help="the seed to start from")
    parser.add_argument("--steps", type=int, default=STEPS, help="for each conversation in a seed")
    parser.add_argument("--processes", type=int, default=1, help="how many seeds to run at a time")
    options = parser.parse_args()
    if min(options.seeds, options.steps, options.processes) < 1 or options.first < 0:
        parser.error("--seeds, --steps and --processes must be 1 or more, and --first 0 or more")
    report = Report(options.seeds)
    seeds = range(options.first, options.first + options.seeds)
    # A run that is stopped still reports on the seeds that have run.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        for result in run_seeds(seeds, options.steps, options.processes):
            for line in report.add(result):
                print(line, flush=True)
    print(*report.summary(), sep="\n")
    return 0 if report.passed else 1


if __name__ == "__main__":
    sys.exit(main())
