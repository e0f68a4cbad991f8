from django.urls import path

from console.not_understood import views

app_name = "not_understood"

urlpatterns = [
    path("not-understood/", views.message_list, name="list"),
    path("not-understood/<slug:message_id>/", views.add_example, name="add_example"),
]
