"""Runs the manual's generation example and the leads example through the real SDK and a scripted model."""

import json
import re

from tests import ROOT
from tests.adapters.llm.scripted_server import verdict
from turns.core.contracts.generation import Generation, Judgement

MANUAL = (ROOT / "docs/reference/generation.md").read_text("utf-8")
(CHAIN,) = re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)
WITHOUT_TEMPLATES = re.sub(r" +template: .*\n", "", CHAIN)
DRIFT = "今天天气不错"
REASONING = "the judge's own reasoning"


class Model:
    """A script for the model server. As a judge, it rejects any output about the weather."""

    def __init__(self):
        self.answers = {
            "summary": "上海的客户要采购电脑。",
            "products": ["A kettle"],
            "tip": "Keep it clean and dry.",
        }

    def __call__(self, request):
        if request.job == "judgement":
            drifts = re.search(f"{DRIFT}|weather", str(json.loads(request.question)["output"]))
            return verdict("off_topic" if drifts else "good", REASONING)
        return {name: self.answers[name] for name in request.schema["properties"]}


def lead(world):
    chat = world.chat("leads")
    chat.say("我想采购一批办公电脑", "我们单位在上海，电话13800138000")
    return chat


def lead_with_summary(world, summary):
    """A lead whose summary a judge has passed, with no server in between."""
    world.swap(
        generate=lambda *_: Generation(output={"summary": summary}),
        judge=lambda *_: Judgement(judge="earlier", serves_goal=True, why=REASONING),
    )
    return lead(world)


def review(world, source=CHAIN):
    world.load(source)
    chat = world.chat("review")
    chat.say("review my order W1000001")
    return chat
