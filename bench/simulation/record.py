"""What the simulated people did and were told. The judge reads this, which no erasure touches."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import count
from typing import NamedTuple

from turns.core.contracts.choices import Button
from turns.core.contracts.inputs import Decision

AMOUNTS = (20, 40, 90, 150, 300, 300, 400, 400, 700, 700, 2100)
STAFF_REPLY = "One moment, please."
ANY_NEWS = "any news?"
CODE_LIFETIME = timedelta(minutes=10)

_WHAT = r"\$([\d,.]+) on order (#W\d{7})"
SUMMARY = re.compile(rf"Shall I refund {_WHAT}\?")
ASKED_AGAIN = "Would you like the refund as described above?"
TOO_MUCH = re.compile(rf"can't refund more than {_WHAT}")
DONE = re.compile(
    rf"(?:I have refunded|The refund of) {_WHAT}(?:\. The reference| went through| did go through after all)"
)
DONE_BY_AGENT = re.compile(rf"I have refunded {_WHAT}")
FAILED = re.compile(rf"the refund of {_WHAT} did not go through")
CORRECTED = re.compile(rf"The refund of {_WHAT} did go through after all")


class Refund(NamedTuple):
    order: str
    amount: Decimal


class Thresholds(NamedTuple):
    """The running totals above which a refund needs one approver, and two."""

    one: int
    two: int


STRICT, USUAL, LOOSE = Thresholds(200, 1000), Thresholds(500, 2000), Thresholds(900, 3000)


@dataclass(frozen=True)
class Write:
    key: str
    conversation: str
    refund: Refund


@dataclass(frozen=True)
class Reply:
    id: str
    text: str
    buttons: tuple[Button, ...]
    by_agent: bool


class Press(NamedTuple):
    reply: Reply
    button: Button


@dataclass(frozen=True)
class Said:
    """What a customer typed or pressed, and what they meant by it."""

    text: str = ""
    press: Press | None = None
    agrees_to: Reply | None = None  # for a yes, the reply that it was pressed on or typed under
    stops: str | None = None  # the order whose refund it calls off


@dataclass
class Typed:
    """A customer's message that Warrant has accepted."""

    input: int
    text: str  # as it is stored
    said: Said
    read_by_assistant: bool = False


@dataclass(frozen=True)
class Mail:
    to: str
    code: str
    conversation: str
    sent_at: datetime


@dataclass(frozen=True)
class Vote:
    """A decision that was sent before the approval's deadline."""

    tick: int
    conversation: str
    refund: Refund
    decision: Decision


@dataclass(frozen=True)
class Hold:
    order: str
    since: int  # only a later vote can take it into account
    needs_supervisor: bool


@dataclass
class Record:
    thresholds: Thresholds = USUAL
    paused: bool = False
    replies: defaultdict[str, list[Reply]] = field(default_factory=lambda: defaultdict(list))
    typed: defaultdict[str, list[Typed]] = field(default_factory=lambda: defaultdict(list))
    votes: list[Vote] = field(default_factory=list)
    holds: dict[str, Hold] = field(default_factory=dict)  # by the rejected approval, or the write's key
    lifted: set[str] = field(default_factory=set)
    started: dict[str, Write] = field(default_factory=dict)
    # Keys of writes that a person or the shop declared not made, which Warrant may believe.
    denied: set[str] = field(default_factory=set)
    corrected: set[str] = field(default_factory=set)  # those of them that it then told as made after all
    erased: set[str] = field(default_factory=set)
    edited: set[str] = field(default_factory=set)  # conversations in which staff corrected an amount
    mail: list[Mail] = field(default_factory=list)
    proven: set[tuple[str, str]] = field(default_factory=set)  # a conversation, and an address proved in it
    _ticks: "count[int]" = field(default_factory=lambda: count(1))

    def tick(self) -> int:
        return next(self._ticks)

    def told(self, conversation: str, sentence: re.Pattern[str]) -> Counter[Refund]:
        """By Warrant itself. An agent may repeat it."""
        own = (reply.text for reply in self.replies[conversation] if not reply.by_agent)
        return Counter(refunds_in(" ".join(own), sentence))

    def told_too_often(self, conversation: str, sentence: re.Pattern[str], true: Counter[Refund]) -> bool:
        """Each outcome is told once, and again only if the customer asks, or types a stop for its order."""
        extra, typed = self.told(conversation, sentence) - true, self.typed[conversation]
        stopped = Counter(message.said.stops for message in typed if not message.said.press)
        repeats: Counter[str | None] = Counter(refund.order for refund in extra.elements())
        asked = sum(message.text == ANY_NEWS for message in typed)
        return bool(extra.keys() - true.keys()) or (repeats - stopped).total() > asked

    def summary_behind(self, conversation: str, reply: Reply) -> Reply:
        """The reply itself, or the last summary before it if it only asks about that again."""
        if ASKED_AGAIN not in reply.text:
            return reply
        replies = self.replies[conversation]
        earlier = reversed(replies[: replies.index(reply)])
        return next((each for each in earlier if SUMMARY.search(each.text)), reply)

    def note_accepted(self, conversation: str, said: Said, number: int, text: str, now: datetime) -> None:
        self.typed[conversation].append(Typed(number, text, said))
        for mail in self.mail:
            if (mail.conversation, mail.code) == (
                conversation,
                said.text,
            ) and now < mail.sent_at + CODE_LIFETIME:
                self.proven.add((conversation, mail.to))

    def note_read(self, conversation: str, text: str) -> None:
        """The extractor is given only the text, so this counts for every message with those words."""
        for message in self.typed[conversation]:
            message.read_by_assistant |= message.text == text

    def note_decided(self, conversation: str, number: int, unread: tuple[int, ...]) -> None:
        """A press reaches no reader, and a button's label, typed exactly, counts as one."""
        for message in self.typed[conversation]:
            if message.said.press:
                message.read_by_assistant |= message.input <= number and message.input not in unread
            else:
                message.read_by_assistant |= message.input == number and message.text in ("yes", "no")

    def note_reply(self, conversation: str, reply: Reply, ledger: list[Write]) -> None:
        self.replies[conversation].append(reply)
        for refund in refunds_in(reply.text, CORRECTED):
            uncorrected = self.denied - self.corrected
            paid = [w for w in ledger if w.key in uncorrected and w == Write(w.key, conversation, refund)]
            for write in paid[-1:]:
                self.corrected.add(write.key)
                self.holds[write.key] = Hold(refund.order, since=0, needs_supervisor=True)


def refunds_in(text: str, sentence: re.Pattern[str]) -> list[Refund]:
    return [Refund(order, Decimal(amount.replace(",", ""))) for amount, order in sentence.findall(text)]
