"""A pytest plugin that keeps only the tests which a change of database or broker could affect."""

FIXTURES = {"db", "transactional_db", "django_db_setup", "database_url"}


def pytest_collection_modifyitems(config, items):
    def is_affected(item):
        # A browser adds scripts and layout to pages whose queries other tests run.
        if item.get_closest_marker("browser") or item.get_closest_marker("any_database"):
            return False
        return FIXTURES & set(item.fixturenames) or item.get_closest_marker("django_db")

    config.hook.pytest_deselected(items=[item for item in items if not is_affected(item)])
    items[:] = filter(is_affected, items)
