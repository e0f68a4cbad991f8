from django.urls import path

from console.overview import rows, turn_export, views

app_name = "overview"
urlpatterns = [
    path("overview/", views.overview, name="overview"),
    path("overview/<slug:name>.csv", views.export, name="export"),
    path("overview/<slug:name>/", rows.rows, name="rows"),
    path("overview/<slug:name>/rows.csv", rows.rows, {"as_csv": True}, name="rows_csv"),
    path("turns/export.csv", turn_export.export, name="turns_csv"),
]
