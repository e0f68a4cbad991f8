"""The cross-origin endpoints that the widget calls.

Each is a plain-text POST with the session in the body. That needs no cookie or preflight, and keeps the
session out of proxy logs. None of them blocks, so an open chat holds no thread.
"""

from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeVar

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
from turns.core.contracts.inputs import CustomerMessage
from turns.pipeline.submit import MAX_TEXT, BacklogError, BadTextError, check_text
from turns.store.choices import UnknownChoiceError
from turns.store.playbooks import active_id, playbook_of

CALLS_PER_ADDRESS = Limit("widget calls", 1200, shared=False)

Random = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
Number = Annotated[int, Field(ge=0, lt=2**31)]
Token = Annotated[str, Field(max_length=8192)]


class OpenRequest(BaseModel):
    thread: Random
    identity: Token = ""
    session: Token = ""  # carries its identity to a new thread after the site's token expires


class PollRequest(BaseModel):
    session: Token
    after: Number = 0
    seen: Number = 0
    unsent: Annotated[list[Random], Field(max_length=100)] = []


class SendRequest(BaseModel):
    session: Token
    key: Random
    text: str
    choice: Annotated[str, Field(pattern=r"^[\w-]{1,32}$")] | None = None
    seen: Number = 0


class RateRequest(BaseModel):
    session: Token
    number: Number
    rating: Literal["up", "down"]


Body = TypeVar("Body", bound=BaseModel)
Handler = Callable[[Site, Body, str], dict[str, Any]]


def _endpoint(shape: type[Body]) -> Callable[[Handler[Body]], Callable[..., HttpResponse]]:
    def as_view(answer: Handler[Body]) -> Callable[..., HttpResponse]:
        @csrf_exempt
        @require_POST
        def view(request: HttpRequest, id: str) -> HttpResponse:
            address = client_address(request)
            try:
                CALLS_PER_ADDRESS.spend(address)
                response = JsonResponse(answer(_site(request, id), _read(shape, request), address))
            except RefusedError as refused:
                response = JsonResponse(
                    {"code": refused.code, "detail": refused.detail}, status=refused.status
                )
            except OverLimitError as over:
                response = JsonResponse({"code": "wait"}, status=429, headers={"Retry-After": over.wait})
            # Any origin may read an error, so that developers can debug. `_site` checks the origin otherwise.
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


@_endpoint(OpenRequest)
def open_session(site: Site, body: OpenRequest, address: str) -> dict[str, Any]:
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


@_endpoint(PollRequest)
def poll(site: Site, body: PollRequest, address: str) -> dict[str, Any]:
    return chat.poll(sessions.verify(body.session, site), body.after, body.seen, body.unsent)


@_endpoint(SendRequest)
def send(site: Site, body: SendRequest, address: str) -> dict[str, Any]:
    session = sessions.verify(body.session, site)
    try:
        message = CustomerMessage(text="" if body.choice else check_text(body.text), choice=body.choice)
        chat.send(site, session, address, body.key, message, body.seen)
    except UnknownChoiceError as error:
        raise RefusedError(400, "choice", str(error)) from None
    except BadTextError as error:
        raise RefusedError(400, "text", str(error)) from None
    except BacklogError:
        raise OverLimitError(wait=5) from None
    return {}


@_endpoint(RateRequest)
def rate(site: Site, body: RateRequest, address: str) -> dict[str, Any]:
    chat.rate(sessions.verify(body.session, site), body.number, body.rating == "up")
    return {}
