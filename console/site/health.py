"""`/healthz` and `/readyz`, for whatever restarts Warrant and whatever routes to it."""

import os
import shutil
from pathlib import Path
from time import monotonic

from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse

from console.site import database
from console.site.middleware import View
from console.site.write_probe import WriteProbe

# About what a turn stores. Rewriting a few bytes in place succeeds even on a full disk.
PROBE_BYTES = 8192
# Anyone may probe, so a write that succeeded stands for this long.
WRITE_EVERY_SECONDS = 2
# SQLite reuses its log, so small writes go on succeeding for a while after the file can no longer grow.
LEAST_FREE_BYTES = 8 * 2**20


def probes(get_response: View) -> View:
    """Middleware rather than views: a probe calls a container by an address that is no allowed host."""
    readiness = Readiness()

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method not in ("GET", "HEAD") or request.path not in ("/healthz", "/readyz"):
            return get_response(request)
        status = readiness.status() if request.path == "/readyz" else "ok"
        return JsonResponse(
            {"status": status}, status=200 if status == "ok" else 503, headers={"Cache-Control": "no-store"}
        )

    return middleware


class Readiness:
    def __init__(self) -> None:
        self._next_write = 0.0

    def status(self) -> str:
        try:
            if not database.is_migrated():
                return "unmigrated"
        except DatabaseError:
            return "database_unreachable"
        return "ok" if _has_room() and self._can_write() else "database_unwritable"

    def _can_write(self) -> bool:
        if monotonic() >= self._next_write:
            try:
                WriteProbe.objects.update_or_create(id=1, defaults={"filler": os.urandom(PROBE_BYTES)})
            except DatabaseError:
                return False
            self._next_write = monotonic() + WRITE_EVERY_SECONDS
        return True


def _has_room() -> bool:
    if connection.vendor != "sqlite":
        return True
    return shutil.disk_usage(Path(connection.settings_dict["NAME"]).parent).free >= LEAST_FREE_BYTES
