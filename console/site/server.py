"""Runs the site on Granian: this process supervises, and one child serves."""

import errno
import gc
import multiprocessing
import os
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.core.management.base import CommandError
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels
from granian.server.mp import MPServer

from console.site import database

LOOPBACK = "127.0.0.1"
PORT = 8000
# An API call holds its thread while it waits for its turn, so there are far more threads than cores.
THREADS = 128
DRAIN_SECONDS = 60
# Each thread of a request or a job may hold a socket and two of SQLite's files. Defaults are 256 or 1,024.
OPEN_FILES = 8192


def serve(port: int, host: str = LOOPBACK, ready: Callable[[str], None] = lambda url: None) -> None:
    """Serve until SIGTERM or SIGINT, and call `ready` with the site's URL once it answers.

    Call this on the main thread, while no other thread holds a database connection: it may fork.
    """
    address = free_address(port, host)
    require_database()
    database.disconnect()
    allow_open_files()
    # The collector writes to each object that it visits, which would give the child its own copy of them all.
    gc.freeze()

    class Server(MPServer):
        def startup(self, *args: Any) -> None:
            super().startup(*args)  # type: ignore[no-untyped-call]
            threading.Thread(target=_announce, args=(address, ready), daemon=True).start()

    Server(
        "console.site.wsgi:application",
        *address,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        blocking_threads=THREADS,
        workers_kill_timeout=DRAIN_SECONDS,
        log_level=LogLevels.error,
        # With no handlers of its own, Granian logs through ours.
        log_dictconfig={"handlers": {}, "loggers": {}},
    ).serve(spawn_target=_run_child)


def require_database() -> None:
    """Stop a long-running command at start if the database is unusable, rather than failing each job."""
    if problem := database.problem():
        raise CommandError(problem)


def allow_open_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def free_address(port: int, host: str = LOOPBACK, option: str = "--port") -> tuple[str, int]:
    """Refuse a port in use, which Granian would silently share with another Warrant. Port 0 picks one."""
    if not 0 <= port <= 65535:
        raise CommandError(f"The port must be between 0 and 65535, not {port}.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            host, port = probe.getsockname()[:2]
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is already in use. Choose another with {option}.") from None
        raise CommandError(f"Cannot listen on {host}: {error.strerror}") from None
    return host, port


def _announce(address: tuple[str, int], ready: Callable[[str], None]) -> None:
    host, port = address
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    while True:
        with suppress(OSError), socket.create_connection((host, port), timeout=1):
            break
        time.sleep(0.05)
    ready(f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/")


def _run_child(*args: Any) -> None:
    threading.Thread(target=_die_with_parent, daemon=True).start()
    # A transaction gives the interpreter up at each statement, and would wait 5 ms for it with its lock held.
    sys.setswitchinterval(0.0005)
    # Importing it starts the embedded worker, which belongs in the child alone.
    from console.site import wsgi
    from console.site.wiring import ports

    try:
        MPServer._spawn_wsgi_worker(*args)
    finally:
        if wsgi.worker:
            wsgi.worker.stop()
            # A forked child runs no exit handlers.
            ports().tracer.shutdown()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        # The supervisor was killed outright. So is this process, and jobs recover as after any crash.
        os._exit(1)
