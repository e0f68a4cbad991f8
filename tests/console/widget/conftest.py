import json
import secrets
import time

import jwt
import pytest
from django.test import Client

from console.widget.models import Site
from tests.channels.api.clock import stopped_clock

ORIGIN = "https://shop.example.com"


def token_for(site, email, life=600, **claims):
    return jwt.encode({"identity": {"email": email}, "exp": int(time.time()) + life, **claims}, site.secret)


class Visitor:
    """A browser on the site's page, making the calls that the script makes."""

    def __init__(self, site, world, thread=None, address="192.0.2.1"):
        self.site, self.world, self.thread = site, world, thread or secrets.token_hex(16)
        self.client = Client(enforce_csrf_checks=True, REMOTE_ADDR=address)
        self.session, self.seen = "", 0

    def call(self, name, origin=ORIGIN, **body):
        headers = {"Origin": origin} if origin else {}
        return self.client.post(
            f"/widget/{self.site.id}/{name}/", json.dumps(body), "text/plain", headers=headers
        )

    def open(self, identity=""):
        answer = self.call("session", thread=self.thread, identity=identity)
        assert answer.status_code == 200, answer.text
        self.session = answer.json()["session"]
        return self

    def send(self, text, key=None):
        answer = self.call(
            "send", session=self.session, key=key or secrets.token_hex(16), text=text, seen=self.seen
        )
        self.world.settle()
        return answer

    def ask(self, **options):
        return self.call("news", session=self.session, **options)

    def read(self):
        messages = self.ask().json()["messages"]
        self.seen = len(messages)
        return [message["text"] for message in messages]

    def say(self, *texts):
        for text in texts:
            assert self.send(text).status_code == 200
            reply = self.read()[-1]
        return reply


@pytest.fixture
def site(world):
    return Site.objects.create(name="Juniper", playbook="retail", origins=ORIGIN)


@pytest.fixture
def visitor(site, world):
    return lambda site=site, **options: Visitor(site, world, **options)


@pytest.fixture
def clock():
    with stopped_clock() as now:
        yield now
