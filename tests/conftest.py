import gc
import os

import pytest
from django.db import connection, transaction
from django.utils import translation

from turns.adapters.encoder import EncoderError, download, load
from turns.store.append_only import GUARDED, install_guard

pytest_plugins = ["tests.cast", "tests.databases", "tests.world"]


def pytest_collection_finish():
    # Otherwise each full collection walks every imported module and collected test.
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)


def lift_guard(connection):
    with connection.cursor() as cursor:
        for table in (model._meta.db_table for model in GUARDED):
            for verb in ("update", "delete", "truncate"):
                on = f" ON {table}" if connection.vendor == "postgresql" else ""
                cursor.execute(f"DROP TRIGGER IF EXISTS {table}_no_{verb}{on}")


@pytest.fixture(scope="session", autouse=True)
def flush_without_triggers():
    """Django empties the tables after a test that really commits, which the guard would refuse."""

    def unguarded_flush(self, statements):
        with transaction.atomic(), self.connection.cursor() as cursor:
            lift_guard(self.connection)
            # PostgreSQL's TRUNCATE makes a new file for each table and index, which takes far longer.
            for table in self.connection.introspection.django_table_names():
                cursor.execute(f"DELETE FROM {table}")
        install_guard(self.connection)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(connection.ops), "execute_sql_flush", unguarded_flush)
        yield


@pytest.fixture(autouse=True)
def reset_language():
    """A request leaves its language active in the thread, where the next test would find it."""
    yield
    translation.deactivate()


@pytest.fixture(scope="session")
def encoder():
    """The default sentence encoder."""
    try:
        download({})
        return load({})
    except EncoderError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture
def demo_mode(settings):
    """As in `warrant demo`, staff may chat as a customer against the live playbook."""
    settings.DEMO = True
