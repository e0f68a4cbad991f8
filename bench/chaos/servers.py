"""A throwaway PostgreSQL and Redis on loopback, which can be crashed and started again."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import redis

from bench.deployment import eventually
from bench.postgresql import PostgreSQL, free_port, program


class Redis:
    def __init__(self, folder: Path) -> None:
        self._folder, self._port = folder, free_port()
        self._process: subprocess.Popen[bytes] | None = None
        self.url = f"redis://127.0.0.1:{self._port}/0"

    def start(self) -> None:
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self._port), "--save", ""]
        self._process = subprocess.Popen(command, cwd=self._folder, stdout=subprocess.DEVNULL)
        eventually(self._answers, "Redis")

    def crash(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()

    def flush(self) -> None:
        with redis.Redis.from_url(self.url) as client:
            client.flushall()

    def _answers(self) -> bool:
        with suppress(redis.RedisError), redis.Redis.from_url(self.url) as client:
            return bool(client.ping())
        return False


@contextmanager
def servers() -> Iterator[tuple[PostgreSQL, Redis]]:
    with tempfile.TemporaryDirectory(prefix="warrant-servers-") as folder:
        database, broker = PostgreSQL(Path(folder)), Redis(Path(folder))
        try:
            database.start()
            broker.start()
            yield database, broker
        finally:
            broker.crash()
            database.crash()
