from django.urls import path

from console.overview import views

app_name = "overview"
urlpatterns = [
    path("overview/", views.overview, name="overview"),
    path("overview/<slug:name>.csv", views.export, name="export"),
]
