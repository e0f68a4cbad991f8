import os
from contextlib import contextmanager
from dataclasses import replace

from console.demo.backends import Shop, serve
from console.demo.scripted_conversation import ScriptedConversation
from console.site.wiring import ports


@contextmanager
def continued(conversation_id, now):
    """A stored conversation at the time when it was left, and a new shop."""
    with serve(Shop.sample()) as shop:
        os.environ["WARRANT_CONNECTION_SHOP_URL"] = shop.url
        ports.cache_clear()
        yield ScriptedConversation("retail", replace(ports(), now=lambda: now), conversation_id), shop
