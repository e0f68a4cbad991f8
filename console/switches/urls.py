from django.urls import path

from console.switches import views

app_name = "switches"
urlpatterns = [
    path("switches/", views.board, name="switches"),
    path("switches/set/", views.change, name="set"),
]
