from django.urls import path

from console.widget import api, sites

app_name = "widget"
urlpatterns = [
    path("sites/", sites.sites, name="sites"),
    path("sites/<slug:id>/", sites.site, name="site"),
    path("sites/<slug:id>/secret/", sites.replace_secret, name="replace_secret"),
    path("sites/<slug:id>/old-secret/", sites.revoke_old_secret, name="revoke_old_secret"),
    path("sites/<slug:id>/switch/", sites.switch, name="switch"),
    path("widget/<slug:id>/session/", api.open_session),
    path("widget/<slug:id>/news/", api.poll),
    path("widget/<slug:id>/send/", api.send),
    path("widget/<slug:id>/rate/", api.rate),
]
