from django.urls import path

from traces.finding import views

app_name = "finding"
urlpatterns = [path("turns/", views.turns, name="turns")]
