"""Databases for the processes that a test starts."""

import os
import secrets
from urllib.parse import urlsplit

import psycopg
import pytest


@pytest.fixture
def database_url():
    """An empty database at TEST_DATABASE_URL, or "" for SQLite."""
    server = os.environ.get("TEST_DATABASE_URL")
    if not server:
        yield ""
        return
    name = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
