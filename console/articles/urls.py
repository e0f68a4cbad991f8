from django.urls import path

from console.articles import views

app_name = "articles"

urlpatterns = [
    path("articles/", views.first_playbook, name="first"),
    path("articles/<slug:name>/", views.article_list, name="list"),
    path("articles/<slug:name>/upload/", views.upload, name="upload"),
    path("articles/<slug:name>/load/<slug:article_set>/<int:replaces>/", views.load, name="load"),
    path("articles/<slug:name>/progress/", views.progress, name="progress"),
    path("articles/<slug:name>/text/<slug:version>/", views.article_detail, name="detail"),
]
