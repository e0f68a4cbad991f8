from django.urls import path

from traces import views
from traces.diagnosis import views as diagnosis

app_name = "traces"

urlpatterns = [
    path("messages/<slug:message_id>/why/<int:index>/", views.why, name="why"),
    path("turns/<slug:turn_id>/", views.turn, name="turn"),
    path("turns/<slug:turn_id>/export/", views.export, name="export"),
    path("messages/<slug:message_id>/why/<int:index>/flag/", diagnosis.raise_flag, name="flag"),
    path("flags/", diagnosis.list_flags, name="flags"),
    path("flags/<int:flag_id>/", diagnosis.diagnosis, name="diagnosis"),
    path("flags/<int:flag_id>/answer/", diagnosis.answer, name="answer"),
    path("flags/<int:flag_id>/look-up/", diagnosis.look_up, name="look_up"),
    path("flags/<int:flag_id>/verdict/", diagnosis.verdict, name="verdict"),
]
