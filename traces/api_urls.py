from django.urls import path

from traces.api import TurnView, WhyView

urlpatterns = [
    path("turns/<slug:id>/", TurnView.as_view()),
    path("messages/<slug:id>/why/", WhyView.as_view()),
]
