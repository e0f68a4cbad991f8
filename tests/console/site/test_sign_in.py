import pytest
from django.db import IntegrityError

from console.models import User
from tests.cast import PASSWORD

STAFF = {"support", "engineer", "supervisor"}
HOLDERS = {
    "turns.view_conversation": STAFF,
    "turns.chat": STAFF,
    "turns.view_approval": STAFF,
    "turns.view_trace": STAFF,
    "turns.decide_approval": {"support", "supervisor"},
    "turns.take_over": {"support", "supervisor"},
    "turns.correct_state": {"supervisor"},
    "turns.activate_playbook": {"supervisor"},
    "turns.draft_playbook": {"engineer", "supervisor"},
    "console.manage_users": {"admin"},
}


def sign_in(client, password=PASSWORD, **fields):
    return client.post("/sign-in/", {"username": "support", "password": password, **fields})


@pytest.mark.parametrize("permission", HOLDERS)
def test_a_permission_belongs_to_its_roles_while_the_user_is_active(permission):
    assert {role for role in STAFF | {"admin"} if User(role=role).has_perm(permission)} == HOLDERS[permission]
    assert not any(User(role=role, is_active=False).has_perm(permission) for role in HOLDERS[permission])


def test_nobody_can_be_a_superuser(db):
    with pytest.raises(IntegrityError):
        User.objects.create_superuser("root")


@pytest.mark.parametrize(
    ("role", "page"),
    [
        ("support", "/stand-in/queue/"),
        ("supervisor", "/stand-in/queue/"),
        ("engineer", "/stand-in/"),
        ("admin", "/users/"),
    ],
)
def test_each_role_starts_on_its_own_page(request, signed_in, role, page):
    assert signed_in(request.getfixturevalue(role)).get("/").url == page


def test_navigation_offers_only_what_the_role_may_open(signed_in, admin, support):
    assert "/users/" not in signed_in(support).get("/password/").text
    assert "/stand-in/" not in signed_in(admin).get("/password/").text


def test_signing_in_and_out(client, support):
    assert client.get("/").url == "/sign-in/?next=/"
    assert sign_in(client, next="/password/").url == "/password/"
    assert client.get("/password/").status_code == 200
    client.post("/sign-out/")
    assert client.get("/password/").status_code == 302


def test_five_wrong_passwords_lock_that_name_only(client, support, engineer):
    assert [sign_in(client, "wrong").status_code for _ in range(5)] == [200, 200, 200, 200, 429]
    assert "15 minutes" in sign_in(client).text
    assert sign_in(client, username="engineer").status_code == 302


def test_changing_a_password_ends_the_other_sessions(signed_in, support):
    here, elsewhere = signed_in(support), signed_in(support)
    new = "a rather longer phrase"
    here.post("/password/", {"old_password": PASSWORD, "new_password1": new, "new_password2": new})
    assert here.get("/password/").status_code == 200
    assert elsewhere.get("/password/").status_code == 302


def test_an_expired_session_sends_htmx_to_sign_in_and_back_to_its_page(client):
    headers = {"HX-Request": "true", "HX-Current-URL": "http://testserver/stand-in/?tab=2"}
    answer = client.post("/stand-in/conflict/", headers=headers)
    assert answer["HX-Redirect"] == "/sign-in/?next=/stand-in/%3Ftab%3D2"


def test_the_language_switch_lasts(client, db):
    client.post("/language/", {"language": "zh-hans"})
    page = client.get("/sign-in/").text
    assert '<html lang="zh-hans">' in page
    assert "密码" in page
