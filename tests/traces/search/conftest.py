import pytest


@pytest.fixture
def reader(signed_in, engineer):
    return signed_in(engineer)
