"""Helpers that bring a conversation to a given state, and inject faults there."""

from dataclasses import dataclass, field

import pytest

from tests.world import ADA
from turns.core.contracts.replies import Draft, Passage
from turns.store.models import Job, Version


class WorkerDied(BaseException):
    """Simulates the death of the worker's process."""


def refund(world, amount=200, order="W1000003"):
    """A conversation in which the summary of a refund has just been read. The usual order cost $900."""
    chat = world.chat()
    assert "Shall I refund" in chat.say(f"refund ${amount} on order {order}, {ADA}")
    return chat


def awaiting(world, amount=700, order="W1000003"):
    chat = refund(world, amount, order)
    assert "review" in chat.say("yes")
    return chat


def intended(world):
    return confirm(refund(world))


def confirm(chat):
    """The yes is committed, and the write's job has not run."""
    chat.post("yes")
    chat.world.run(job(chat, "work"))
    return chat


def job(chat, kind):
    return Job.objects.get(conversation_id=chat.id, kind=kind)


def die_in(world, doomed):
    with pytest.raises(WorkerDied):
        world.run(doomed)


def die(*arguments):
    raise WorkerDied


def events(chat, type):
    versions = Version.objects.filter(conversation_id=chat.id).order_by("number")
    return [event for version in versions for event in version.events if event.type == type]


def values(holder):
    return {name: slot.value for name, slot in holder.slots.items()}


def refunded(world):
    return [effect.arguments["amount"] for effect in world.shop.ledger]


def times_said(chat, words):
    return " ".join(chat.replies).count(words)


def once(interruption, port):
    """The port, with something happening during its first call."""
    pending = [interruption]

    def interrupted(*arguments):
        if pending:
            pending.pop()()
        return port(*arguments)

    return interrupted


@dataclass
class ScriptedRenderer:
    """A renderer that writes the given texts in turn, and the last for ever."""

    texts: list
    given: list = field(default_factory=list)

    def __call__(self, parts, voice, seconds):
        self.given.append(parts)
        text = self.texts[min(len(self.given), len(self.texts)) - 1]
        return Draft(passages=(Passage(text=text),) * len(parts), method="model")


@dataclass
class InterceptedTools:
    """The real tools, with `write(send)` standing in for each first send of a write."""

    tools: object
    write: object

    def call(self, name, tool, arguments, key=None):
        def send():
            return self.tools.call(name, tool, arguments, key)

        return self.write(send) if key else send()

    def __getattr__(self, name):
        return getattr(self.tools, name)
