"""Plays a drill against a throwaway shop, labels it, and flags its sentence."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

from console.demo import backends
from console.demo.drills.catalogue import Exercise, four_causes
from console.demo.drills.scripts import ENGLISH, Script
from console.demo.player import Play
from traces.diagnosis.flags import raise_flag
from traces.diagnosis.models import Drill, Flag
from turns.adapters.tools import HttpTools
from turns.core.contracts.inputs import Change, Correction, Operator
from turns.core.playbook.loader import parse_playbook
from turns.pipeline.ports import Ports
from turns.store import playbooks
from turns.store.models import ActivePlaybook, Conversation, Message
from turns.store.models.setup import Activation

_BY = Operator(id="drill", name="drill")
_parse = cache(parse_playbook)


@dataclass(frozen=True)
class ThrowawayShop:
    backend: backends.Shop
    server: backends.Server
    tools: HttpTools


@contextmanager
def throwaway_shop() -> Iterator[ThrowawayShop]:
    """Its tools know no other connection, whatever the environment names."""
    shop = backends.Shop.sample()
    with backends.serve(shop) as server:
        tools = HttpTools({"WARRANT_CONNECTION_DRILL_SHOP_URL": server.url})
        try:
            yield ThrowawayShop(shop, server, tools)
        finally:
            tools.close()


def play_demo_drills() -> None:
    with throwaway_shop() as shop:
        for exercise in reversed(four_causes(ENGLISH)):
            play(exercise, ENGLISH, shop, note="The order is there, and it is this customer's.")


def play(exercise: Exercise, script: Script, shop: ThrowawayShop, note: str = "") -> Flag:
    """It stores a false sentence for good, so call it only on a throwaway database."""
    ports = Ports(tools=shop.tools, wake=lambda key: None, identity_check=lambda: "trust")
    for fault in exercise.faults:
        ports = fault(ports)
    source = script.playbook.replace(*exercise.playbook_edit)
    name = playbooks.activate(_parse(source), source).name
    try:
        chat = _Play(name, ports)
        Drill.objects.create(conversation_id=chat.conversation)
        for given in exercise.inputs:
            chat.give(given)
    finally:
        # Nobody is to start a conversation with a playbook whose shop is gone.
        ActivePlaybook.objects.filter(name=name).delete()
        Activation.objects.filter(version__name=name).delete()
    said = Message.objects.filter(conversation_id=chat.conversation, role=Message.Role.ASSISTANT)
    message = said.latest("number")
    return raise_flag(message, exercise.sentence % len(message.sentences), _BY.name, note)


class _Play(Play):
    def give(self, given: str | Change) -> None:
        if isinstance(given, str):
            self.say(given)
        else:
            version = Conversation.objects.get(id=self.conversation).version
            self.act(Correction(base_version=version, reason="drill", changes=(given,), by=_BY))
