from django.urls import path

from approvals.views import amending, attending, desk, holds, voting

app_name = "approvals"
urlpatterns = [
    path("approvals/", desk.queue, name="queue"),
    path("approvals/<slug:id>/", desk.detail, name="detail"),
    path("approvals/<slug:id>/next/", desk.following, name="next"),
    path("approvals/<slug:id>/decide/", voting.decide, name="decide"),
    path("approvals/<slug:id>/claim/", voting.claim, name="claim"),
    path("approvals/<slug:id>/edit/", amending.edit, name="edit"),
    path("approvals/<slug:id>/ask/", amending.ask, name="ask"),
    path("holds/", holds.listing, name="holds"),
    path("holds/<slug:id>/lift/", holds.lift, name="lift_hold"),
    path("attention/", attending.needs_attention, name="attention"),
    path("attention/writes/<slug:key>/", attending.write, name="write"),
    path("attention/writes/<slug:key>/settle/", attending.settle, name="settle"),
    path("attention/dismiss/<slug:kind>/<slug:subject>/", attending.dismiss, name="dismiss"),
]
