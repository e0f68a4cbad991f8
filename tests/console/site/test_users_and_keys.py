import io

import pytest
from django.core.management import CommandError, call_command

from console.models import Key, User
from tests.cast import PASSWORD


def call(client, secret):
    return client.get("/api/v1/caller/", headers={"Authorization": f"Bearer {secret}"})


@pytest.mark.parametrize("role", ["support", "engineer", "supervisor"])
def test_only_an_admin_manages_users_and_keys(request, signed_in, support2, role):
    client = signed_in(request.getfixturevalue(role))
    key, _ = Key.objects.issue("shop")
    for path in ["/users/", f"/users/{support2.pk}/", "/keys/", f"/keys/{key.pk}/revoke/"]:
        assert client.get(path).status_code == client.post(path).status_code == 403


def test_an_admin_adds_a_user_and_changes_their_role(signed_in, admin):
    client = signed_in(admin)
    client.post("/users/", {"username": "李明", "role": "support", "password": PASSWORD})
    user = User.objects.get(username="李明")
    assert user.check_password(PASSWORD)
    client.post(f"/users/{user.pk}/", {"role": "engineer"})
    client.post(f"/users/{user.pk}/", {"role": "owner"})
    user.refresh_from_db()
    assert (user.role, user.is_active) == ("engineer", True)


def test_a_refused_user_keeps_what_was_typed(signed_in, admin):
    answer = signed_in(admin).post("/users/", {"username": "ADMIN", "role": "support"})
    assert answer.status_code == 400
    assert "already exists" in answer.text
    assert 'value="ADMIN"' in answer.text


def test_an_admin_cannot_lock_themselves_out(signed_in, admin):
    signed_in(admin).post(f"/users/{admin.pk}/", {"role": "support", "active": "false"})
    admin.refresh_from_db()
    assert admin.has_perm("console.manage_users")


def test_deactivating_a_user_stops_their_session_and_keys(signed_in, api, admin, support):
    session, key = signed_in(support), api(support)
    signed_in(admin).post(f"/users/{support.pk}/", {"active": "false"})
    assert session.get("/password/").status_code == 302
    assert key.get("/api/v1/caller/").status_code == 401
    signed_in(admin).post(f"/users/{support.pk}/", {"active": "true"})
    assert session.get("/password/").status_code == 302


def test_a_key_is_shown_once_stored_hashed_and_revocable(signed_in, admin, support):
    client = signed_in(admin)
    created = client.post("/keys/", {"name": "<b>shop</b>", "user": "support"})
    secret, key = created.context["secret"], Key.objects.get()
    assert secret in created.text
    assert "<b>shop" not in created.text
    assert secret not in client.get("/keys/").text + str(Key.objects.values().get())
    assert call(client, secret).json() == {"user": "support", "key": key.pk}
    client.post(f"/keys/{key.pk}/revoke/")
    assert call(client, secret).status_code == 401


def test_a_key_without_a_user_is_anonymous(api):
    assert api().get("/api/v1/caller/").json()["user"] == ""


@pytest.mark.parametrize(
    "header", ["", "Bearer", "Bearer wrt_unknown", "Basic YTpi", "Bearer é", "Bearer a b"]
)
def test_the_api_takes_nothing_but_a_key_not_even_a_session(signed_in, supervisor, header):
    answer = signed_in(supervisor).get("/api/v1/caller/", headers={"Authorization": header})
    assert answer.status_code == 401
    assert answer["WWW-Authenticate"].startswith("Bearer")


def test_add_user_reads_a_piped_password(db, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{PASSWORD}\r\n"))
    call_command("add_user", "mei", role="supervisor")
    assert User.objects.get(username="mei", role="supervisor").check_password(PASSWORD)


def test_add_user_can_leave_out_the_password(db):
    call_command("add_user", "robot", "--no-password", role="support")
    assert not User.objects.get().has_usable_password()


@pytest.mark.parametrize(
    ("name", "password", "cause"),
    [
        ("mei", "", "--no-password"),
        ("mei", "short", "too short"),
        ("two words", PASSWORD, "valid username"),
        ("Support", PASSWORD, "already exists"),
    ],
)
def test_add_user_names_what_is_wrong(support, monkeypatch, name, password, cause):
    monkeypatch.setattr("sys.stdin", io.StringIO(password))
    with pytest.raises(CommandError, match=cause):
        call_command("add_user", name, role="support")
    assert User.objects.count() == 1


def test_add_key_acts_as_the_named_user(client, support, capsys):
    call_command("add_key", "desk", user="support")
    assert call(client, capsys.readouterr().out.strip()).json()["user"] == "support"
    with pytest.raises(CommandError, match="No active user is named nobody"):
        call_command("add_key", "desk", user="nobody")


def test_a_user_is_added_with_a_limit_if_their_role_decides(signed_in, admin):
    client = signed_in(admin)
    refused = client.post("/users/", {"username": "kim", "role": "engineer", "limit": "0"})
    assert "Only a role that decides" in refused.text
    client.post("/users/", {"username": "kim", "role": "support", "limit": "250.50"})
    assert str(User.objects.get(username="kim").amount_limit.amount) == "250.50"
