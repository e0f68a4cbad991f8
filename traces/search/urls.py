from django.urls import path

from traces.search import views

app_name = "search"
urlpatterns = [path("turns/", views.turns, name="turns")]
