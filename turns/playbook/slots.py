from decimal import Decimal
from typing import Literal

from turns.playbook.fields import Phrases, Section, Text, Wording

SlotType = Literal[
    "text", "id", "email", "phone", "money", "number", "date", "time", "choice", "place", "address"
]


class Shorthand(Section):
    """Words that stand for a value which code knows: "all of it", "that order"."""

    phrases: Phrases
    means: Text | None = None  # an expression; without one, the value from the previous request


class Slot(Section):
    type: SlotType
    label: Text
    ask: Wording
    hint: Wording | None = None  # said when an answer is not of the slot's type
    scope: Literal["request", "conversation"] = "request"
    personal: bool = False
    words: Phrases = ()  # what customers call it, besides its label
    cues: Phrases = ()  # phrases that a value follows: "we are based in"
    shorthand: Shorthand | None = None
    pattern: Text | None = None  # id: RE2 syntax, matched in any letter case
    prefix: str = ""  # id: put in front when the customer leaves it out
    case: Literal["upper", "lower", "keep"] = "upper"  # id
    options: dict[Text, Phrases] = {}  # choice: each value, with other ways to say it
    min: Decimal | None = None
    max: Decimal | None = None


class Permission(Section):
    """Something that the customer may allow or forbid, whatever values they gave."""

    label: Text
    words: Phrases = ()
    ask: Wording | None = None
