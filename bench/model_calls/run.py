"""Play stories with a model configured. The model only counts: the default reader's reading is used."""

import os
from dataclasses import dataclass
from functools import partial

from bench.customers import STAFF, Channel
from bench.retail.customer import Customer
from bench.retail.tasks import Task, account, replay
from bench.scripted_model import scripted_model
from console.demo.backends import Shop
from console.site.wiring import ports
from turns.core.contracts.extraction import Extraction
from turns.core.readers.default_reader import read_without_model
from turns.core.readers.interface import ReaderContext


@dataclass(frozen=True)
class Story:
    messages: int
    prompts: list[list[str]]  # for each call, the text of its messages
    is_right: bool


def play(tasks: list[Task], shop: Shop) -> list[Story]:
    with scripted_model({"extraction": {"found": []}}) as model:
        os.environ.update(model.environment, OPENAI_API_KEY="")
        wired = ports()

        def read(context: ReaderContext, seconds: float) -> Extraction:
            assert not wired.read(context, seconds).fallback
            return read_without_model(context)

        names = ("encoder", "articles", "render", "generate", "judge", "model_seconds")
        channel = Channel(shop=shop, read=read, **{name: getattr(wired, name) for name in names})
        stories = []
        for task in tasks:
            before, (expected, _) = account(shop, task.user_id), replay(task, shop)
            customer = Customer(task, before, partial(_say, channel, channel.start()))
            customer.talk()
            after = account(shop, task.user_id)
            is_right = (after.orders, after.users) == (expected.orders, expected.users)
            prompts = [[each["content"] for each in request["messages"]] for request in model.requests]
            stories.append(Story(customer.tally["messages"], prompts, is_right))
            model.requests.clear()
            shop.orders.update(before.orders)
            shop.users.update(before.users)
        return stories


def _say(channel: Channel, conversation: str, text: str) -> str:
    replies = channel.say(conversation, text)
    for by in STAFF:
        replies = channel.vote(conversation, by) or replies
    return " ".join(reply.text for reply in replies)
