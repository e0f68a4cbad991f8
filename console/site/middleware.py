"""What every response needs, so that no view has to remember it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.urls import is_valid_path, reverse
from django.utils.cache import add_never_cache_headers, patch_vary_headers
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from console.site import errors

View = Callable[[HttpRequest], HttpResponse]
_AnyView = TypeVar("_AnyView", bound=Callable[..., HttpResponse])

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


@dataclass(frozen=True)
class LargeBody:
    """Decorates a view that takes more than the site's limit."""

    limit: int
    refusal: View

    def __call__(self, view: _AnyView) -> _AnyView:
        vars(view)["large_body"] = self
        return view


def largest_body(path: str) -> int:
    allowed = _large_body_of(path)
    return allowed.limit if allowed else int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)


def _large_body_of(path: str) -> LargeBody | None:
    route = is_valid_path(path)
    return getattr(route.func, "large_body", None) if route else None


def body_limit(get_response: View) -> View:
    """Django's own limit spares file uploads, and a parser that reads the stream."""

    def middleware(request: HttpRequest) -> HttpResponse:
        declared = str(request.META.get("CONTENT_LENGTH") or "0")
        length = int(declared) if declared.isdecimal() else 0
        if length <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return get_response(request)
        allowed = _large_body_of(request.path_info)
        if allowed is None:
            return errors.too_large(request)
        if length > allowed.limit:
            return allowed.refusal(request)
        if request.content_type == "application/x-www-form-urlencoded":
            # Django would hold the form to the site's limit, which it has no way to lift for one request.
            request.POST = QueryDict(request.read())
        return get_response(request)

    return middleware


def _to_sign_in(page: str) -> HttpResponseRedirect:
    return redirect_to_login(urlsplit(page)._replace(scheme="", netloc="").geturl())


def private_pages(get_response: View) -> View:
    """Keeps customers' text out of caches, and the sign-in page out of htmx fragments."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        htmx = HtmxDetails(request)
        target = urlsplit(response.get("Location", ""))
        if target.path == reverse(settings.LOGIN_URL):
            # Come back to the page that the person was on, not to the fragment or action that it asked for.
            if htmx:
                response = HttpResponseClientRedirect(_to_sign_in(htmx.current_url or "/").url)
            elif request.method == "POST" and QueryDict(target.query).get("next") == request.get_full_path():
                response = _to_sign_in(request.headers.get("Referer", request.get_full_path()))
        patch_vary_headers(response, ["HX-Request"])
        if "Cache-Control" not in response:
            add_never_cache_headers(response)
        return response

    return middleware
