"""Helpers that read the Turns page, and sample conversations for it to list."""

import re
from html import unescape

from tests.traces import scenarios
from tests.world import SAM
from turns.core.contracts.inputs import Decision
from turns.core.replies import templates
from turns.store.models import HoldRecord


def link(response, rel):
    found = re.search(rf'rel="{rel}" href="([^"]+)"', response.text)
    return found and unescape(found[1])


def row_links(response):
    assert response.status_code == 200
    return [unescape(url) for url in re.findall(r'data-open href="(/turns/trn_[^"]+)"', response.text)]


def turns_on(response):
    return [url.split("/")[2] for url in row_links(response)]


def all_turns(client, url):
    """The turns on every page of results."""
    found = []
    while url:
        response = client.get(url)
        found += turns_on(response)
        url = link(response, "next")
    return found


def search(client, q="", **filters):
    return turns_on(client.get("/turns/", {"q": q, **filters}))


def sample_conversations(world):
    """One conversation per outcome, from 2 to 3 March. Returns the chats by outcome."""
    chats = {"rejected": scenarios.confirmed(world)}
    world.wait(minutes=10)
    approval = chats["rejected"].approvals[-1].id
    chats["rejected"].act(Decision(approval=approval, approve=False, by=SAM, reason="suspected_fraud"))
    HoldRecord.objects.update(lifted_at=world.time)
    chats["approved"] = scenarios.confirmed(world)
    world.wait(minutes=2)
    chats["approved"].decide()
    chats["expired"] = scenarios.confirmed(world, "W1000005")
    world.wait(days=1)
    chats["blocked"] = scenarios.blocked(world)
    chats["handed_over"] = world.chat()
    chats["handed_over"].say("let me talk to a person")
    chats["lead"] = scenarios.lead(world)
    chats["vetoed"] = scenarios.vetoed(world)
    world.swap(render=templates.render)
    decide = world.ports.decide
    chats["parked"] = scenarios.parked(world)
    world.swap(decide=decide)
    return chats
