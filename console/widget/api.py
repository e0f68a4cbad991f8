"""The three calls that the script makes from another origin.

Each is a POST of plain text with its session in the body. That needs no cookie and no preflight, and keeps
the session out of proxies' logs. None of them waits, so an open chat holds no thread.
"""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from pydantic import BaseModel, Field, ValidationError

from console.site.rate_limits.addresses import client_address
from console.site.rate_limits.rates import Limit, OverLimitError
from console.widget import chat, sessions
from console.widget.errors import RefusedError
from console.widget.identity import identity_in
from console.widget.models import Site
from turns.pipeline.submit import MAX_TEXT, BacklogError, BadTextError, check_text
from turns.store.playbooks import active_id, playbook_of

CALLS_OF_AN_ADDRESS = Limit("widget calls", 1200, shared=False)

Random = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
Number = Annotated[int, Field(ge=0, lt=2**31)]
Token = Annotated[str, Field(max_length=8192)]


class Opening(BaseModel):
    thread: Random
    identity: Token = ""
    session: Token = ""  # whose identity carries over to a new thread, once the site's token has expired


class Asking(BaseModel):
    session: Token
    after: Number = 0
    seen: Number = 0
    unsent: Annotated[list[Random], Field(max_length=100)] = []


class Sending(BaseModel):
    session: Token
    key: Random
    text: str
    seen: Number = 0


Body = TypeVar("Body", bound=BaseModel)
Answer = Callable[[Site, Body, str], dict[str, Any]]


def _call(shape: type[Body]) -> Callable[[Answer[Body]], Callable[..., HttpResponse]]:
    def as_view(answer: Answer[Body]) -> Callable[..., HttpResponse]:
        @csrf_exempt
        @require_POST
        def view(request: HttpRequest, id: str) -> HttpResponse:
            address = client_address(request)
            try:
                CALLS_OF_AN_ADDRESS.spend(address)
                response = JsonResponse(answer(_site(request, id), _read(shape, request), address))
            except RefusedError as refused:
                response = JsonResponse(
                    {"code": refused.code, "detail": refused.detail}, status=refused.status
                )
            except OverLimitError as over:
                response = JsonResponse({"code": "wait"}, status=429, headers={"Retry-After": over.wait})
            # Any page may read a refusal, so that its developer learns why. `_site` guards all else.
            response["Access-Control-Allow-Origin"] = (
                request.headers["Origin"] if response.status_code == 200 else "*"
            )
            response["Access-Control-Expose-Headers"] = "Retry-After"
            return response

        return view

    return as_view


def _site(request: HttpRequest, id: str) -> Site:
    site = Site.objects.filter(id=id, is_on=True).first()
    if site is None:
        raise RefusedError(404, "site", "No site with this `data-site` is switched on.")
    if request.headers.get("Origin") not in site.allowed_origins:
        raise RefusedError(403, "site", "This page's origin is not among the site's allowed origins.")
    return site


def _read(shape: type[Body], request: HttpRequest) -> Body:
    try:
        return shape.model_validate_json(request.body)
    except ValidationError as error:
        first = error.errors()[0]
        field = str(first["loc"][0]) if first["loc"] else "body"
        raise RefusedError(400, field, f"{field}: {first['msg']}") from None


@_call(Opening)
def open_session(site: Site, body: Opening, address: str) -> dict[str, Any]:
    if body.session:
        session = sessions.verify(body.session, site).replace(thread=body.thread)
    else:
        session = sessions.begin(site, body.thread, identity_in(body.identity, site) if body.identity else {})
    return {
        "session": sessions.sign(session, site),
        "customer": session.customer,
        "title": site.name,
        "language": playbook_of(active_id(site.playbook)).language,
        "longest": MAX_TEXT,
    }


@_call(Asking)
def news(site: Site, body: Asking, address: str) -> dict[str, Any]:
    return chat.news(sessions.verify(body.session, site), body.after, body.seen, body.unsent)


@_call(Sending)
def send(site: Site, body: Sending, address: str) -> dict[str, Any]:
    session = sessions.verify(body.session, site)
    try:
        chat.send(site, session, address, body.key, check_text(body.text), body.seen)
    except BadTextError as error:
        raise RefusedError(400, "text", str(error)) from None
    except BacklogError:
        raise OverLimitError(wait=5) from None
    return {}
