"""Runs a drill against a temporary shop, labels it, and flags its sentence."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache

from console.demo import backends
from console.demo.drills.catalogue import DrillSpec, four_causes
from console.demo.drills.scripts import ENGLISH, Script
from console.demo.scripted_conversation import ScriptedConversation
from traces.diagnosis.flags import raise_flag
from traces.diagnosis.models import Drill, Flag
from traces.index.outcomes import ConversationOutcome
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
    """The tools can reach only this shop, whatever connections the environment sets."""
    shop = backends.Shop.sample()
    with (
        backends.serve(shop) as server,
        closing(HttpTools({"WARRANT_CONNECTION_DRILL_SHOP_URL": server.url})) as tools,
    ):
        yield ThrowawayShop(shop, server, tools)


def play_demo_drills() -> None:
    with throwaway_shop() as shop:
        for drill in reversed(four_causes(ENGLISH)):
            play(drill, ENGLISH, shop, note="The order is there, and it is this customer's.")


def play(drill: DrillSpec, script: Script, shop: ThrowawayShop, note: str = "") -> Flag:
    """It stores a false sentence for good, so call it only on a throwaway database."""
    ports = Ports(tools=shop.tools, wake=lambda key: None, identity_check=lambda: "trust")
    for fault in drill.faults:
        ports = fault(ports)
    source = script.playbook.replace(*drill.playbook_edit)
    name = playbooks.activate(_parse(source), source).name
    try:
        chat = _DrillConversation(name, ports)
        Drill.objects.create(conversation_id=chat.conversation)
        Conversation.objects.filter(id=chat.conversation).update(outcome=ConversationOutcome.DRILL)
        for given in drill.inputs:
            chat.give(given)
    finally:
        # Deactivate the playbook, because its shop is about to stop.
        ActivePlaybook.objects.filter(name=name).delete()
        Activation.objects.filter(version__name=name).delete()
    said = Message.objects.filter(conversation_id=chat.conversation, role=Message.Role.ASSISTANT)
    message = said.latest("number")
    return raise_flag(message, drill.sentence % len(message.sentences), _BY.name, note)


class _DrillConversation(ScriptedConversation):
    def give(self, given: str | Change) -> None:
        if isinstance(given, str):
            self.say(given)
        else:
            version = Conversation.objects.get(id=self.conversation).version
            self.act(Correction(base_version=version, reason="drill", changes=(given,), by=_BY))
