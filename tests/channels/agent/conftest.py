from types import SimpleNamespace

import pytest
from rest_framework.test import APIClient

from console.models import Key
from tests.world import ADA


def _client(secret):
    client = APIClient()
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {secret}")
    return client


@pytest.fixture
def guarded(transactional_db, world):
    """A signed-in customer's conversation, with a client for its channel and one for its agent."""
    world.eager = True
    channel, key = (
        _client(Key.objects.issue("site", vouches=True)[1]),
        Key.objects.issue("bot", agent=True)[1],
    )
    started = channel.post(
        "/api/v1/conversations/", {"playbook": "retail", "driver": "agent", "identity": {"email": ADA}}
    ).json()
    url = f"/api/v1/conversations/{started['id']}/"
    return SimpleNamespace(
        id=started["id"],
        url=url,
        key=key,
        channel=channel,
        agent=_client(key),
        messages=lambda: [each["text"] for each in channel.get(f"{url}messages/").json()["results"]],
        say=lambda text: channel.post(f"{url}messages/", {"text": text}).json()["replies"],
    )
