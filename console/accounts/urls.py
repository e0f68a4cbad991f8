from django.urls import path

from console.accounts import credentials, sign_in, single_sign_on, views

app_name = "accounts"
urlpatterns = [
    path("sign-in/step/", sign_in.next_step, name="next_step"),
    path("sign-in/oidc/", single_sign_on.start, name="oidc_start"),
    path("sign-in/oidc/callback/", single_sign_on.callback, name="oidc_callback"),
    path("password/", credentials.ChangePassword.as_view(), name="password"),
    path("authenticator/", credentials.own_authenticator, name="authenticator"),
    path("users/policy/", credentials.set_policy, name="set_policy"),
    path("users/<int:pk>/sign-in/", credentials.user_sign_in, name="user_sign_in"),
    path("users/", views.users, name="users"),
    path("users/<int:pk>/", views.change_user, name="change_user"),
    path("users/<int:pk>/limit/", views.change_limit, name="change_limit"),
    path("keys/", views.keys, name="keys"),
    path("keys/<int:pk>/revoke/", views.revoke_key, name="revoke_key"),
]
