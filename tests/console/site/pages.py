"""The site's URLs behind a few stand-in views, so that the frame is tested apart from any app's pages."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.template import RequestContext, Template
from django.urls import include, path
from rest_framework.decorators import api_view
from rest_framework.response import Response

from console.site import urls
from console.site.urls import handler400, handler403, handler404, handler500  # noqa: F401

PAGE = """{% extends "base.html" %}{% block content %}
<ul class="rows">
  <li data-row><a data-open href="?row=1">One</a></li><li data-row><a data-open href="?row=2">Two</a></li>
</ul>
<input aria-label="Note">
<button hx-post="/stand-in/conflict/" hx-target="#answer">Conflict</button>
<button hx-post="/stand-in/crash/" hx-target="#answer">Crash</button>
<button hx-post="/stand-in/missing/" hx-target="#answer">Missing</button>
<div id="answer">Untouched</div>
{% endblock %}"""


@login_required
def page(request):
    return HttpResponse(Template(PAGE).render(RequestContext(request)))


@login_required
def conflict(request):
    return HttpResponse("<p>Already decided</p>", status=409)


def crash(request):
    raise ValueError(request.GET.get("words"))


@api_view(["GET", "POST"])
def caller(request):
    return Response({"user": request.user.get_username(), "key": request.auth.pk})


conversations = [path("", page, name="list"), path("chat/", page, name="chat_start")]
approvals = [path("", page, name="queue"), path("attention/", page, name="attention")]
urlpatterns = [
    path("stand-in/", include((conversations, "conversations"))),
    path("stand-in/queue/", include((approvals, "approvals"))),
    path("stand-in/conflict/", conflict),
    path("stand-in/crash/", crash),
    path("api/v1/crash/", crash),
    path("api/v1/caller/", caller),
    *urls.urlpatterns,
]
