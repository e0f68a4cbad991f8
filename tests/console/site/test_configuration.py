import os
import secrets
import socket
import stat
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection, transaction

from console.models import Key
from console.site import cli, environment
from console.site.database import UNMIGRATED
from console.site.home import secret_key


def test_a_command_that_needs_no_database_leaves_nothing_on_disk(warrant, home):
    assert warrant("check").returncode == 0
    assert not home.exists()


@pytest.mark.parametrize("command", [["add_key", "shop"], ["serve", "--port", "0"]])
def test_an_unmigrated_database_is_reported_in_one_line(warrant, command):
    result = warrant(*command)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert UNMIGRATED in line


def test_migrate_makes_a_private_home_and_add_key_prints_only_the_key(warrant, home):
    assert warrant("migrate").returncode == 0
    assert stat.S_IMODE(home.stat().st_mode) == 0o700
    assert stat.S_IMODE((home / "warrant.sqlite3").stat().st_mode) == 0o600
    result = warrant("add_key", "shop")
    [key] = result.stdout.split()
    assert key.startswith("wrt_")
    assert result.stderr == ""


def test_a_database_that_refuses_connections_is_reported_in_one_line(warrant):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        port = not_listening.getsockname()[1]
        result = warrant("migrate", DATABASE_URL=f"postgresql://a:hunter2@127.0.0.1:{port}/warrant")
    [line] = result.stderr.splitlines()
    assert line.startswith("The database cannot be opened")
    assert "hunter2" not in line


def test_a_broker_needs_a_secret_key_and_a_public_url(warrant):
    result = warrant("check", CELERY_BROKER_URL="memory://")
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert "WARRANT_SECRET_KEY and WARRANT_PUBLIC_URL" in line


def test_a_mistake_in_the_models_settings_stops_the_server_in_one_line(warrant):
    result = warrant("serve", "--port", "0", WARRANT_MODEL="any", WARRANT_MODEL_DEADLINE="soon")
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert line.startswith("WARRANT_MODEL_DEADLINE must be")


def test_the_production_set_up_passes_djangos_deployment_checks(warrant):
    production = {
        "WARRANT_PUBLIC_URL": "https://desk.example.com",
        "WARRANT_SECRET_KEY": secrets.token_urlsafe(48),
    }
    result = warrant("check", "--deploy", "--fail-level", "WARNING", **production)
    assert (result.returncode, result.stderr) == (0, "")


def test_an_https_address_sets_hosts_and_secure_cookies(warrant):
    printed = warrant("diffsettings", WARRANT_PUBLIC_URL="https://Desk.example.com:443/").stdout
    assert "CSRF_TRUSTED_ORIGINS = ['https://desk.example.com']" in printed
    assert "'[::1]', 'desk.example.com']" in printed
    assert "SESSION_COOKIE_SECURE = True" in printed


@pytest.mark.parametrize(
    "url", ["example.com", "ftp://example.com", "https://example.com/desk", "http://a:b"]
)
def test_a_malformed_public_url_is_refused(monkeypatch, url):
    monkeypatch.setenv("WARRANT_PUBLIC_URL", url)
    with pytest.raises(ImproperlyConfigured, match="WARRANT_PUBLIC_URL"):
        environment.public_url()


@pytest.mark.parametrize("url", ["mysql://a:hunter2@db/x", "postgresql://a:hunter2@db", "hunter2"])
def test_a_malformed_database_url_is_refused_without_repeating_it(monkeypatch, home, url):
    monkeypatch.setenv("DATABASE_URL", url)
    with pytest.raises(ImproperlyConfigured, match="DATABASE_URL") as refusal:
        environment.database(home)
    assert "hunter2" not in str(refusal.value)


def test_the_demo_and_its_children_keep_to_their_own_database(monkeypatch, home):
    deployment = {
        "WARRANT_HOME": str(home),
        "DATABASE_URL": "postgresql:///x",
    }
    monkeypatch.setattr(os, "environ", deployment)
    monkeypatch.setattr("sys.argv", ["warrant", "demo"])
    inherited = {}
    monkeypatch.setattr(cli, "execute_from_command_line", lambda arguments: inherited.update(os.environ))
    cli.main()
    assert inherited["WARRANT_HOME"] == str(home / "demo")
    assert not {"DATABASE_URL", "CELERY_BROKER_URL", "WARRANT_SECRET_KEY"} & set(inherited)


def test_racing_starts_agree_on_one_private_secret_key(home):
    together = Barrier(8)

    def race(_):
        together.wait()
        return secret_key.__wrapped__(home)

    with ThreadPoolExecutor(8) as pool:
        [key] = set(pool.map(race, range(8)))
    assert len(key) >= 50
    assert [stat.S_IMODE(path.stat().st_mode) for path in home.iterdir()] == [0o600]


def test_many_threads_can_read_then_write_at_once(transactional_db):
    def add(number):
        with transaction.atomic():
            Key.objects.count()
            Key.objects.issue(str(number))
        connection.close()

    with ThreadPoolExecutor(64) as pool:
        list(pool.map(add, range(128)))
    assert Key.objects.count() == 128


@pytest.mark.skipif(connection.vendor != "sqlite", reason="SQLite's own settings")
def test_sqlite_syncs_every_commit_to_disk(db):
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert cursor.execute("PRAGMA synchronous").fetchone() == (2,)
