from tests.privacy.planted import digested, planted  # noqa: F401
