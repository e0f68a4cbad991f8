import pytest


@pytest.fixture
def reader(signed_in, support):
    return signed_in(support)
