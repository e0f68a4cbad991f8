from django.urls import include, path

api = [
    path("", include("turns.api.urls")),
    path("", include("approvals.api_urls")),
    path("", include("traces.api_urls")),
]

urlpatterns = [
    path("api/v1/", include(api)),
]
