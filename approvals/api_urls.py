from django.urls import path

from approvals.api import Approvals, Decide

urlpatterns = [
    path("approvals/", Approvals.as_view()),
    path("approvals/<slug:id>/decision/", Decide.as_view()),
]
