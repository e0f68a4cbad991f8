from django.urls import path

from console.accounts import views

app_name = "accounts"
urlpatterns = [
    path("password/", views.ChangePassword.as_view(), name="password"),
    path("users/", views.users, name="users"),
    path("users/<int:pk>/", views.change_user, name="change_user"),
    path("users/<int:pk>/limit/", views.change_limit, name="change_limit"),
    path("keys/", views.keys, name="keys"),
    path("keys/<int:pk>/revoke/", views.revoke_key, name="revoke_key"),
]
