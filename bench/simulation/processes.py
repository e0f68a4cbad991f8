"""Runs seeds in several processes, each with a database of its own."""

import gc
import multiprocessing
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from multiprocessing.util import Finalize

from bench.scratch_site import scratch_site
from bench.simulation.report import SeedResult

BATCH = 1000  # seeds, after which new processes start on empty databases


def run_seeds(seeds: range, steps: int, processes: int) -> Iterator[SeedResult]:
    for start in range(0, len(seeds), BATCH):
        pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _set_up)
        try:
            yield from pool.map(partial(_run, steps=steps), seeds[start : start + BATCH])
        finally:
            pool.shutdown(cancel_futures=True)


def _set_up() -> None:
    site = ExitStack()
    site.enter_context(scratch_site())
    Finalize(None, site.close, exitpriority=0)  # a pool's process runs no `atexit` function
    # Otherwise each full collection walks all that Django has imported.
    gc.freeze()
    gc.set_threshold(5000)  # as in the server


def _run(seed: int, steps: int) -> SeedResult:
    # Models can be imported only once Django is set up.
    from bench.simulation.checks import BrokenPromiseError
    from bench.simulation.run import simulate

    started = time.process_time()
    try:
        counts = simulate(seed, steps=steps)
    except BrokenPromiseError as error:
        return SeedResult(seed, time.process_time() - started, broken=str(error))
    except Exception as error:  # in setting up or counting, which must not end a long run
        return SeedResult(seed, time.process_time() - started, broken=f"seed {seed}: {error!r}")
    return SeedResult(seed, time.process_time() - started, counts)
