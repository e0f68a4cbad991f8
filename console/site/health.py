"""`/healthz` and `/readyz`, for whatever restarts Warrant and whatever routes to it."""

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse

from console.site import database
from console.site.middleware import View


def probes(get_response: View) -> View:
    """Middleware rather than views: a probe calls a container by an address that is no allowed host."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method not in ("GET", "HEAD") or request.path not in ("/healthz", "/readyz"):
            return get_response(request)
        status = _readiness() if request.path == "/readyz" else "ok"
        return JsonResponse(
            {"status": status}, status=200 if status == "ok" else 503, headers={"Cache-Control": "no-store"}
        )

    return middleware


def _readiness() -> str:
    try:
        return "ok" if database.is_migrated() else "unmigrated"
    except DatabaseError:
        return "database_unreachable"
