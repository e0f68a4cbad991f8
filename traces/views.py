from django.contrib.auth.decorators import login_required, permission_required
from django.http import Http404, HttpRequest, HttpResponse


@login_required
@permission_required("turns.view_trace", raise_exception=True)
def why(request: HttpRequest, message_id: str, index: int) -> HttpResponse:
    raise Http404


@login_required
@permission_required("turns.view_trace", raise_exception=True)
def turn(request: HttpRequest, turn_id: str) -> HttpResponse:
    raise Http404
