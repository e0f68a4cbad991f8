"""A pytest plugin that keeps only the tests which a change of database or broker could affect."""

FIXTURES = {"db", "transactional_db", "live_server", "django_db_setup"}
MARKERS = {"django_db", "processes"}


def pytest_collection_modifyitems(config, items):
    def is_affected(item):
        return FIXTURES & set(item.fixturenames) or MARKERS & {mark.name for mark in item.iter_markers()}

    config.hook.pytest_deselected(items=[item for item in items if not is_affected(item)])
    items[:] = filter(is_affected, items)
