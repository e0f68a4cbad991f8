import os
import secrets
import threading
from contextlib import ExitStack

import pytest

from bench.deployment import deployment
from console.demo.backends import Shop, serve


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


@pytest.fixture
def redis_url(request):
    if not (os.environ.get("TEST_REDIS_URL") and os.environ.get("TEST_DATABASE_URL")):
        # This plugin marks the run that is there to try the servers.
        required = request.config.pluginmanager.has_plugin("tests.console.site.database_only")
        (pytest.fail if required else pytest.skip)("needs PostgreSQL and Redis: use .ci/with-servers")
    return os.environ["TEST_REDIS_URL"]


@pytest.fixture
def deploy(shop, gate, database_url):
    """`deploy(broker, **environment)` serves a real Warrant until the test ends."""
    with ExitStack() as stack:

        def deploy(broker="", **environment):
            environment |= {
                "DATABASE_URL": database_url,
                "CELERY_BROKER_URL": broker,
                "WARRANT_SECRET_KEY": secrets.token_urlsafe(48),
                "WARRANT_PUBLIC_URL": "http://127.0.0.1",
                "WARRANT_CONNECTION_SHOP_URL": shop.url,
                "WARRANT_CONNECTION_SHOP_TIMEOUT": "60",
            }
            return stack.enter_context(deployment(environment, ["example:retail"], {"sam": "support"}))

        yield deploy
        gate.open()
