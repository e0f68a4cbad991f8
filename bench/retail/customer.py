"""A scripted customer. It knows what it wants and its own records, and sees only the assistant's replies."""

import random
import re
from collections import Counter
from collections.abc import Callable

from bench.retail.goals import Goal, Thing, places_of
from bench.retail.tasks import Task
from console.demo.backends import Shop

MAX_TURNS = 30  # for one goal

_TOPICS = {
    "summary": r"Shall I",
    "email": r"e-mail address.*\?",
    "name": r"first name.*\?",
    "zip": r"zip code on",
    "order": r"order number\?",
    "listed order": r"Which of these is it",
    "reason": r"no longer need it",
    "address": r"new address",
    "items": r"Which items",
    "replacement": r"in place of",
    "method": r"Which (?:other )?payment method|money go back",
}
_REASONS = {
    "no longer needed": ("I no longer need it", "no longer needed", "the first"),
    "ordered by mistake": ("I ordered it by mistake", "it was a mistake", "the second one"),
}


class Customer:
    """`say` sends a message and returns all that the assistant then says, once any review is over."""

    def __init__(self, task: Task, own: Shop, say: Callable[[str], str]) -> None:
        self.task, self.own, self._say = task, own, say
        self.user = own.users[task.user_id]
        self.rng = random.Random(task.id)
        self.knows_email = self.rng.random() < 0.5
        self.transcript: list[str] = []
        self.tally: Counter[str] = Counter()

    def talk(self) -> None:
        for action in self.task.writes:
            self._work_on(Goal(action, self.own, self.rng))
        if not self.task.writes:
            reply = self.say("Can you list my orders?")
            for _ in range(3):
                reply = self.say(answer) if (answer := self._identity(_topic(reply))) else reply
        self.say("Please transfer me to a human agent." if self.task.transfers else "That's all, thanks.")

    def say(self, text: str) -> str:
        reply = self._say(text)
        self.transcript += [f"> {text}", reply]
        self.tally["messages"] += 1
        return reply

    def _work_on(self, goal: Goal) -> None:
        reply, last = self.say(goal.opening()), ""
        for _ in range(MAX_TURNS):
            if (topic := _topic(reply)) is None:
                return
            unsure = "sure which" in reply or reply.startswith("Sorry")
            answer = self._identity(topic) or self._answer(goal, topic, reply, again=topic == last and unsure)
            if answer is None:
                break
            self.tally["asked again"] += topic == last and unsure
            reply, last = self.say(answer), topic
        self.tally["given up"] += 1
        self.say("Never mind")

    def _identity(self, topic: str | None) -> str | None:
        name, code = (
            " ".join(self.user["name"][part] for part in ("first_name", "last_name")),
            self.user["address"]["zip"],
        )
        if topic == "email" and not self.knows_email:
            return self.rng.choice(
                ("I don't remember my email", f"I'm {name}, zip code {code}", f"{name}, {code}")
            )
        return {"email": self.user["email"], "name": name, "zip": code}.get(topic or "")

    def _answer(self, goal: Goal, topic: str, reply: str, again: bool) -> str | None:
        """The customer's answer, or None once the goal clearly cannot be met."""
        match topic:
            case "summary":
                return self._judge(goal, reply[reply.index("Shall I") :])
            case "order":
                forgetful = self.rng.random() < 0.5 and not reply.startswith("Sorry")
                return None if again else "I don't have the number" if forgetful else goal.order_id
            case "listed order":
                return self._pick([Thing(goal.order_id, goal.order_id, (goal.order_id,))], reply, again)
            case "reason":
                reason = goal.action.arguments.get("reason", "")
                return None if again else self.rng.choice(_REASONS.get(reason, (reason,)))
            case "address":
                return None if again else goal.address(plainly=self.rng.random() < 0.3)
            case "replacement":
                thing = goal.replacement(reply[reply.index("in place of") :].partition("\n")[0], again)
                return self._pick([thing], reply, again) if thing else None
        return self._pick(
            goal.items if topic == "items" else [goal.method] if goal.method else [], reply, again
        )

    def _pick(self, things: list[Thing], reply: str, again: bool) -> str | None:
        """Answer in words, by id or by number. Ask once even for something that is not listed."""
        places = places_of(things, reply)
        manner = self.rng.choice(("words", "words", "words", "ids", "places"))
        if places and (again or manner == "places" or len(set(things)) < len(things)):
            return " and ".join(places)
        if again or not things:
            return None
        return " and ".join(thing.id if manner == "ids" else thing.words for thing in things)

    def _judge(self, goal: Goal, summary: str) -> str | None:
        if goal.agrees_with(summary):
            return self.rng.choice(("yes", "Yes, please", "Yes, that's right."))
        self.tally["summaries refused"] += 1
        # "The same as on that order" may have changed since, earlier in this very conversation.
        spelt_out = "address1" in goal.action.arguments and f"No, {goal.address(plainly=True)}"
        return spelt_out if spelt_out and self.transcript[-2] != f"> {spelt_out}" else None


def _topic(reply: str) -> str | None:
    return next((topic for topic, words in _TOPICS.items() if re.search(words, reply)), None)
