"""Connects a seed to the parts of Warrant that take no ports: views, mail, deliveries and random codes."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace
from unittest.mock import patch

from django.conf import settings

from bench.simulation.chatwoot import Chatwoot
from bench.simulation.mailbox import send_mail
from bench.simulation.world import World
from turns.pipeline.ports import site_ports


@contextmanager
def connected(world: World, chatwoot: Chatwoot) -> Iterator[None]:
    faults = world.faults
    with (
        patch.object(site_ports, "provider", lambda: world.ports),
        patch.multiple(settings, TURNS_TYPED_IDENTITY="verify", TURNS_MAIL_SERVER={"host": "mail.invalid"}),
        patch("turns.channels.mail.smtp.send", partial(send_mail, world.record, faults)),
        patch("turns.channels.http_post._transport", lambda: chatwoot),
        patch("turns.store.identity_codes.secrets", SimpleNamespace(randbelow=faults.random.randrange)),
        # With one thread, no worker can record a receipt during the wait for one.
        patch("turns.channels.delivery.receipts.RECEIPT_SECONDS", 0),
    ):
        yield
