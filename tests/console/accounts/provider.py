"""An OpenID Connect provider on loopback: Django OAuth Toolkit, which shares no code with Warrant's client.

Run it with a folder for its database. It prints its issuer, and stops when its standard input closes.
`PUT /users/SUBJECT` sets someone's claims, and whoever types a subject is signed in.
"""

import json
import sys
import threading
from wsgiref.simple_server import WSGIRequestHandler

import django
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from django.conf import settings
from django.core.management import call_command
from django.core.servers.basehttp import ThreadedWSGIServer
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse
from django.urls import include, path

FORM = '<form method="post"><input name="sub" placeholder="sub"><button>Authorize</button></form>'
claims = {}
urlpatterns = []


def configure(folder):
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    settings.configure(
        SECRET_KEY="loopback",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "oauth2_provider"],
        MIGRATION_MODULES=dict.fromkeys(["auth", "contenttypes", "oauth2_provider"]),
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder}/provider.sqlite3"}},
        OAUTH2_PROVIDER={
            "OIDC_ENABLED": True,
            "OIDC_RSA_PRIVATE_KEY": key.decode(),
            "PKCE_REQUIRED": True,
            "SCOPES": dict.fromkeys(["openid", "profile", "email"], ""),
            "OAUTH2_VALIDATOR_CLASS": f"{__name__}.Validator",
        },
    )
    django.setup()
    call_command("migrate", run_syncdb=True, verbosity=0)


if __name__ == "__main__":
    configure(sys.argv[1])

    from django.contrib.auth.models import User
    from oauth2_provider.models import Application
    from oauth2_provider.oauth2_validators import OAuth2Validator
    from oauth2_provider.views import AuthorizationView

    class Validator(OAuth2Validator):
        oidc_claim_scope = None

        def get_additional_claims(self, request):
            return claims[request.user.username]

        def get_id_token_dictionary(self, token, token_handler, request):
            found, expiry = super().get_id_token_dictionary(token, token_handler, request)
            return found | claims[request.user.username].get("id_token", {}), expiry

    def set_claims(request, subject):
        claims[subject] = json.loads(request.body)
        return HttpResponse()

    def authorize(request):
        if request.method == "GET":
            return HttpResponse(FORM)
        # The test server's port is not known before this.
        Application.objects.update(redirect_uris=request.GET["redirect_uri"])
        request.user, request.method = User.objects.get_or_create(username=request.POST["sub"])[0], "GET"
        return AuthorizationView.as_view()(request)

    urlpatterns += [
        path("users/<subject>", set_claims),
        path("authorize/", authorize),
        path("", include("oauth2_provider.urls")),
    ]
    Application.objects.create(
        client_id="warrant",
        client_secret="SECRET",
        hash_client_secret=False,
        client_type="confidential",
        authorization_grant_type="authorization-code",
        algorithm="RS256",
        skip_authorization=True,
    )
    server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
    server.set_app(get_wsgi_application())
    threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    sys.stdin.read()
