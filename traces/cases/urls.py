from django.urls import path

from traces.cases import views

app_name = "cases"

urlpatterns = [
    path("turns/<slug:turn_id>/case/", views.make, name="make"),
    path("cases/", views.case_list, name="list"),
    path("cases/<int:case_id>/", views.kept, name="kept"),
    path("cases/<int:case_id>/remove/", views.remove, name="remove"),
]
