from django.urls import path

from traces.labels import views

app_name = "labels"

urlpatterns = [
    path("judge/", views.outputs, name="outputs"),
    path("judge/outputs/<int:output_id>/", views.output, name="output"),
]
