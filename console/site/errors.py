"""Errors that no view answered: a page for a person, a problem document under /api/."""

import sys
from http import HTTPStatus
from typing import NamedTuple

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.template.loader import render_to_string
from django.urls import is_valid_path
from django.utils.http import escape_leading_slashes, url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from approvals.htmx import is_htmx
from turns.pipeline.jobs.outages import RETRY_AFTER_SECONDS, is_outage
from turns.store.models import Tombstone


class Link(NamedTuple):
    url: str
    label: str


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        detail = _("Warrant does not answer to this host name. Set WARRANT_PUBLIC_URL to this address.")
        return _error_response(request, 400, _("Unknown address"), detail)
    return _error_response(request, 400, _("Bad request"), _("The request could not be read."))


def too_large(request: HttpRequest) -> HttpResponse:
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 1024
    detail = _("The request's body is larger than the limit of %(limit)d kB.") % {"limit": limit}
    response = _error_response(request, 413, _("Too large"), detail)
    # The body stays unread, so the connection closes. A client that is not told loses its next request.
    response["Connection"] = "close"
    return response


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = _("Your role does not allow this. An admin can change your role.")
    return _error_response(request, 403, _("Not allowed"), detail)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = _("Nothing was changed. Reload the page and try again, with cookies allowed.")
    return _error_response(request, 403, _("This form is out of date"), detail)


def already_sent(request: HttpRequest) -> HttpResponse:
    detail = _("Nothing was done a second time. Open the page again to see the result.")
    return _error_response(request, 409, _("This form was already sent"), detail)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = _("There is nothing at this address.")
    if not request.path.endswith("/") and is_valid_path(f"{request.path}/"):
        if request.method in ("GET", "HEAD"):
            return HttpResponseRedirect(request.get_full_path(force_append_slash=True))
        detail = _("The address must end with a slash: %(path)s/") % {"path": request.path}
    route = request.resolver_match
    if route and Tombstone.objects.filter(conversation__in=map(str, route.kwargs.values())).exists():
        detail = _("This conversation has been erased.")
    response = _error_response(request, 404, _("Not found"), detail)
    if route and request.method == "GET" and is_htmx(request):
        # What an open page shows is gone, so it must stop showing it.
        response["HX-Refresh"] = "true"
    return response


def locked_out(request: HttpRequest, original: object, credentials: object) -> HttpResponse:
    wait = settings.AXES_COOLOFF_TIME.seconds
    detail = _("The password was wrong too many times. Try again in %(minutes)d minutes.")
    response = _error_response(request, 429, _("Too many attempts"), detail % {"minutes": wait // 60})
    response["Retry-After"] = wait
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    only_reads = request.method in ("GET", "HEAD")
    if (error := sys.exception()) and is_outage(error):
        detail = (
            _("The database is busy or unreachable. Try again in a moment.")
            if only_reads
            else _("The database is busy or unreachable. Check whether your action took effect, then retry.")
        )
        response = _error_response(request, 503, _("Temporarily unavailable"), detail, _way_back(request))
        response["Retry-After"] = RETRY_AFTER_SECONDS
        return response
    detail = (
        _("The error is in the server's log.")
        if only_reads
        else _("The error is in the server's log. Check whether your action took effect before repeating it.")
    )
    return _error_response(request, 500, _("Something went wrong"), detail, _way_back(request))


def _way_back(request: HttpRequest) -> Link | None:
    """To the page that was asked for, or the one whose form was sent. It never sends the form again."""
    if request.method in ("GET", "HEAD"):
        return Link(escape_leading_slashes(request.get_full_path()), _("Try again"))
    page = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(page, request.headers.get("Host"))
    return Link(page, _("Back to the page")) if is_ours else None


def _error_response(
    request: HttpRequest, status: int, title: str, detail: str, link: Link | None = None
) -> HttpResponse:
    if request.path.startswith("/api/"):
        problem = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
        return JsonResponse(
            problem | {"detail": detail}, status=status, content_type="application/problem+json"
        )
    if is_htmx(request):
        # Plain text is shown in the page's alert and never swapped in, so what was typed stays.
        return HttpResponse(detail, status=status, content_type="text/plain; charset=utf-8")
    # The page layout needs the session, and so the database, which may be the very thing that failed.
    with_layout = request if status in (403, 404, 409) and hasattr(request, "user") else None
    context = {"status": status, "title": title, "detail": detail, "link": link}
    page = render_to_string("error.html", context, with_layout)
    return HttpResponse(page, status=status)
