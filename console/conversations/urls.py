from django.http import HttpRequest, HttpResponse
from django.urls import path


def _unbuilt(request: HttpRequest, **_: object) -> HttpResponse:
    return HttpResponse(status=501)


app_name = "conversations"
urlpatterns = [
    path("conversations/", _unbuilt, name="list"),
    path("conversations/<slug:id>/", _unbuilt, name="detail"),
    path("conversations/<slug:id>/versions/<int:number>/", _unbuilt, name="version"),
    path("conversations/<slug:id>/correct/", _unbuilt, name="correct"),
    path("chat/", _unbuilt, name="chat_start"),
    path("chat/<slug:id>/", _unbuilt, name="chat"),
]
