"""Which tests a database bears on, and databases for the processes that a test starts."""

import os
import secrets
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg
import pytest

FIXTURES = {"db", "transactional_db", "django_db_setup", "database_server"}


def depends_on_the_database(test):
    if "redis_url" in test.fixturenames:
        return True
    # A browser adds scripts and layout to pages whose queries other tests run.
    if test.get_closest_marker("any_database") or test.get_closest_marker("browser"):
        return False
    return bool(FIXTURES.intersection(test.fixturenames) or test.get_closest_marker("django_db"))


@pytest.hookimpl(trylast=True)  # a folder's conftest may mark its tests first
def pytest_itemcollected(item):
    if depends_on_the_database(item):
        item.add_marker("database")


@pytest.fixture(scope="session")
def database_server():
    """The PostgreSQL at TEST_DATABASE_URL, or "" for SQLite."""
    return os.environ.get("TEST_DATABASE_URL", "")


@contextmanager
def new_database(server, copy_of=""):
    """The URL of a database on the server, or "" without a server."""
    if not server:
        yield ""
        return
    name, template = f"test_{secrets.token_hex(6)}", urlsplit(copy_of).path[1:] or "template1"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield urlsplit(server)._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def database_url(database_server):
    """An empty database."""
    with new_database(database_server) as url:
        yield url


@pytest.fixture(scope="session")
def redis_url(pytestconfig, database_server):
    """A Redis database for this pytest worker alone."""
    if not (database_server and (server := os.environ.get("TEST_REDIS_URL"))):
        required = pytestconfig.getoption("markexpr") == "database"
        (pytest.fail if required else pytest.skip)("needs PostgreSQL and Redis: use .ci/with-servers")
    number = os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")
    return urlsplit(server)._replace(path=f"/{number}").geturl()
