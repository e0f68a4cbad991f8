from tests.privacy.planted import planted  # noqa: F401
