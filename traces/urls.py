from django.urls import path

from traces import views

app_name = "traces"

urlpatterns = [
    path("messages/<slug:message_id>/why/<int:index>/", views.why, name="why"),
    path("turns/<slug:turn_id>/", views.turn, name="turn"),
    path("turns/<slug:turn_id>/export/", views.export, name="export"),
]
