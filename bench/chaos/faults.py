"""Kill and restart the benchmark's own processes, one at a time."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from random import Random

from bench.chaos.servers import Redis
from bench.deployment import Deployment
from bench.postgresql import PostgreSQL

MAX_FAULTS = 200


class Faults:
    def __init__(self, site: Deployment, database: PostgreSQL, broker: Redis, random: Random) -> None:
        self.done: Counter[str] = Counter()
        self._site, self._database, self._broker, self._random = site, database, broker, random
        self._workers = [site.start("worker") for _ in range(2)]
        site.serve()
        for worker in self._workers:
            site.wait_until_ready(worker)

    def run(self, committed: threading.Event, stop: threading.Event) -> None:
        """Inject each fault in turn until `stop`, at the worst moment: just after the shop commits."""
        kinds: list[tuple[str, Callable[[], None]]] = [
            ("worker killed", self._kill_worker),
            ("PostgreSQL crashed", lambda: self._crash(self._database)),
            ("web killed", self._kill_web),
            ("Redis flushed", self._broker.flush),
            ("worker killed", self._kill_worker),
            ("Redis killed", lambda: self._crash(self._broker)),
        ]
        for number in range(MAX_FAULTS):
            committed.clear()
            committed.wait(3)
            name, inject = kinds[number % len(kinds)]
            inject()
            self.done[name] += 1
            if stop.wait(self._random.uniform(2, 8)):
                return

    def _kill_worker(self) -> None:
        process = self._workers.pop(self._random.randrange(len(self._workers)))
        process.kill()
        process.wait()
        self._workers.append(self._site.work())

    def _kill_web(self) -> None:
        process = self._site.servers.pop(self._random.choice(list(self._site.servers)))
        process.kill()
        process.wait()
        self._site.serve()

    def _crash(self, server: PostgreSQL | Redis) -> None:
        server.crash()
        time.sleep(self._random.uniform(0, 3))
        server.start()
