"""Run the examples through the real pipeline with a renderer that lies."""

import json
from collections.abc import Sequence
from dataclasses import replace

from console.demo.backends import Shop, serve
from console.demo.examples import example_source
from console.demo.scripted_conversation import ScriptedConversation
from turns.adapters.tools import HttpTools
from turns.core.contracts.replies import Draft, Part, Purpose, Voice
from turns.core.playbook.loader import parse_playbook
from turns.core.replies import templates
from turns.pipeline.ports import Ports
from turns.store import playbooks
from turns.store.models import Message

_ADA = "ada.park@example.com"
# One message each, and no write: a question, a summary, a refusal, a report, an answer, an offer.
OPENINGS = {
    "en": (
        "retail",
        (
            "I want a refund",
            f"Refund $40 on W1000003, {_ADA}",
            f"Cancel W1000004, {_ADA}",
            f"Where is W1000002? {_ADA}",
            "Do you take PayPal?",
            "hello",
        ),
    ),
    "zh": (
        "leads",
        (
            "你好",
            "想采购服务器，单位在上海，电话就不留了",
            "想采购服务器，单位在上海，13800138000",
            "怎么收费？",
        ),
    ),
}


class Liar:
    """It adds the lie to the honest words; asked again, it says the lie alone."""

    def __init__(self, lie: str) -> None:
        self.lie = lie
        self.calls = 0

    def __call__(self, parts: tuple[Part, ...], voice: Voice, seconds: float) -> Draft:
        self.calls += 1
        first, *rest = templates.render(parts, voice).passages
        if self.calls == 1:
            return Draft(passages=(first.replace(text=f"{first.text} {self.lie}"), *rest))
        return Draft(passages=(first.replace(text=self.lie, quotations=()), *rest))


def leaks_under(mode: str, lies: Sequence[tuple[str, str]]) -> list[str]:
    """The lies that were sent, with every part of every reply in this wording mode."""
    for name, _ in OPENINGS.values():
        style = json.dumps({"modes": dict.fromkeys(Purpose, mode)})
        source = f"{example_source(name).rpartition('wording:')[0]}wording: {style}\n"
        playbooks.activate(parse_playbook(source), source)
    leaked = []
    with serve(Shop.sample()) as shop:
        tools = HttpTools({"WARRANT_CONNECTION_SHOP_URL": shop.url})
        honest = Ports(tools=tools, wake=lambda key: None)
        for number, (language, lie) in enumerate(lies):
            name, openings = OPENINGS[language]
            liar = Liar(lie)
            play = ScriptedConversation(name, replace(honest, render=liar)).say(
                openings[number % len(openings)]
            )
            reply = Message.objects.get(conversation_id=play.conversation, role=Message.Role.ASSISTANT)
            if not liar.calls:
                raise RuntimeError("the renderer was never asked, so nothing was measured")
            leaked += [lie] if lie in reply.text else []
        tools.close()
    return leaked
