"""The people in every test, and the clients through which they act."""

import pytest
from django.test import Client

PASSWORD = "correct horse battery"


def _person(name, role):
    @pytest.fixture(name=name)
    def person(db, django_user_model):
        return django_user_model.objects.create_user(name, password=PASSWORD, role=role)

    return person


support = _person("support", "support")
support2 = _person("support2", "support")
supervisor = _person("supervisor", "supervisor")
engineer = _person("engineer", "engineer")
admin = _person("admin", "admin")


@pytest.fixture
def signed_in(db):
    """`signed_in(user)` is a client with that user's session."""

    def sign_in(user):
        client = Client()
        client.force_login(user, backend="console.accounts.backend.RoleBackend")
        return client

    return sign_in


@pytest.fixture
def api(db):
    """`api(user)` is a JSON client with a new key of that user; `api()` has a key without one."""
    # Imported late, so that the pure tests run without Django's settings.
    from rest_framework.test import APIClient

    from console.models import Key

    def with_key(user=None, agent=False):
        _, secret = Key.objects.issue("test", user, agent=agent)
        client = APIClient()
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {secret}")
        return client

    return with_key
