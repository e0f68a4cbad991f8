from django.urls import path

from approvals.views import attention, edits, holds, queue, votes

app_name = "approvals"
urlpatterns = [
    path("approvals/", queue.queue_page, name="queue"),
    path("approvals/<slug:id>/", queue.detail, name="detail"),
    path("approvals/<slug:id>/next/", queue.next_approval, name="next"),
    path("approvals/<slug:id>/decide/", votes.decide, name="decide"),
    path("approvals/<slug:id>/withdraw-vote/", votes.withdraw, name="withdraw_vote"),
    path("approvals/<slug:id>/claim/", votes.claim, name="claim"),
    path("approvals/<slug:id>/edit/", edits.edit, name="edit"),
    path("approvals/<slug:id>/ask/", edits.ask, name="ask"),
    path("holds/", holds.hold_list, name="holds"),
    path("holds/<slug:id>/lift/", holds.lift, name="lift_hold"),
    path("attention/", attention.needs_attention, name="attention"),
    path("attention/writes/<slug:key>/", attention.write, name="write"),
    path("attention/writes/<slug:key>/settle/", attention.settle, name="settle"),
    path("attention/dismiss/<slug:kind>/<slug:subject>/", attention.dismiss, name="dismiss"),
]
