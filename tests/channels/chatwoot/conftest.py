from contextlib import closing

import pytest
from django.test import Client

from tests.channels.chatwoot.stand_in import Chatwoot, inbox_form
from tests.world import Chat
from turns.store.models import Conversation


class Desk(Chatwoot):
    """The stand-in, connected to the test's world."""

    def __init__(self, world, console):
        client = Client(enforce_csrf_checks=True)
        super().__init__(
            lambda body, headers: (
                client.post("/chatwoot/webhook/", body, "application/json", headers=headers).status_code
            )
        )
        self.world, self.console = world, console
        self.page = console.post("/chatwoot/", inbox_form(self)).url

    def settle(self):
        self.world.settle()
        while self.queue:
            self.flush()
            self.world.settle()

    def say(self, *texts):
        for text in texts:
            self.customer_writes(text)
            self.settle()
        return self.replies[-1] if self.replies else None

    def change(self, **fields):
        assert self.console.post(self.page, {"name": "Website", "language": "en"} | fields).status_code == 302

    @property
    def chat(self):
        return Chat(self.world, Conversation.objects.get().id)


@pytest.fixture
def desk(world, signed_in, admin):
    with closing(Desk(world, signed_in(admin))) as desk:
        yield desk
