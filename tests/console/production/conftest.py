import secrets
import shutil
import threading
from contextlib import ExitStack, closing, contextmanager

import pytest

from bench.deployment import EXAMPLES, Deployment
from console.demo.backends import Shop, serve
from tests.databases import new_database


class Gate:
    """Once `shut`, it keeps the shop's answer to a write back, after the write has taken effect."""

    def __init__(self):
        self.reached = threading.Event()
        self._open = threading.Event()
        self.open, self.shut = self._open.set, self._open.clear
        self.open()

    def __call__(self, request, proceed):
        response = proceed()
        if request.is_write:
            self.reached.set()
            self._open.wait(60)
        return response


@pytest.fixture
def gate():
    gate = Gate()
    yield gate
    gate.open()


@pytest.fixture
def shop(gate):
    """It would make a write twice if asked twice."""
    with serve(Shop.sample(), deduplicates=False, around=gate) as shop:
        yield shop


@pytest.fixture(scope="session")
def install(database_server, tmp_path_factory):
    """`with install(**environment)` is a new copy of one migrated installation. It serves nothing yet."""
    shared = {"WARRANT_SECRET_KEY": secrets.token_urlsafe(48)}
    original_folder = tmp_path_factory.mktemp("original")

    @contextmanager
    def install(**environment):
        with new_database(database_server, copy_of=original_url) as url:
            folder = tmp_path_factory.mktemp("site")
            shutil.copytree(original_folder, folder, dirs_exist_ok=True)
            with closing(Deployment(folder, shared | {"DATABASE_URL": url} | environment)) as site:
                site.keys = original.keys
                yield site

    with new_database(database_server) as original_url:
        original = Deployment(original_folder, shared | {"DATABASE_URL": original_url})
        original.prepare(EXAMPLES, {"sam": "support", "lee": "supervisor", "ann": "admin"})
        yield install


@pytest.fixture
def deploy(shop, gate, install):
    """`deploy(broker, **environment)` serves a real Warrant until the test ends."""
    with ExitStack() as stack:

        def deploy(broker="", **environment):
            environment |= {
                "CELERY_BROKER_URL": broker,
                "WARRANT_PUBLIC_URL": "http://127.0.0.1",
                "WARRANT_CONNECTION_SHOP_URL": shop.url,
                "WARRANT_CONNECTION_SHOP_TIMEOUT": "60",
            }
            site = stack.enter_context(install(**environment))
            site.serve()
            return site

        yield deploy
        gate.open()
