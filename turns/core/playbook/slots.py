from decimal import Decimal
from typing import Literal

from pydantic import Field

from turns.core.playbook.fields import Code, Name, Phrases, Section, Text, Wording

SlotType = Literal[
    "text",
    "id",
    "email",
    "phone",
    "money",
    "number",
    "date",
    "time",
    "choice",
    "place",
    "address",
    "name",
    "pick",
    "records",
]


class Shorthand(Section):
    """Words that stand for a value which code knows: "all of it", "that order"."""

    phrases: Phrases
    means: Text | None = None  # an expression; without one, the value from the previous request


class Alias(Section):
    """Other ways to name the options of a pick, or those for which `when` holds."""

    phrases: Phrases
    when: Text | None = None


class OptionRule(Section):
    """An option that fails it is not listed, and is refused in these words when it is named."""

    require: Text
    say: Wording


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
    loose: bool = False  # id: one may be all letters, and is then read if asked for, named or in capitals
    case: Literal["upper", "lower", "keep"] = "upper"  # id
    options: dict[Text, Phrases] = {}  # choice: each value, with other ways to say it
    min: Decimal | None = None
    max: Decimal | None = None  # for records, these two count the entries
    must_be: Literal["past", "future"] | None = None  # date: today counts as both
    fields: "dict[Name, Slot]" = {}  # records: what each entry holds
    # The rest is for a pick. In its expressions and templates, `this` is one option.
    source: Text | None = Field(default=None, alias="from")  # an expression for the options
    id: Text | None = None  # the field that tells them apart; none if they are plain values
    show: Text = "{this}"
    detail: Text | None = None  # more about an option, shown once the list is narrowed
    called: tuple[Alias, ...] = ()
    possible: Phrases = ()  # what customers may ask for, whether or not it is among their options
    gate: dict[Code, OptionRule] = {}
    many: bool = False
    for_each: Name | None = None  # a pick with `many`; `each` is then one of its entries
    fills: Name | None = None  # the slot that gets the picked id, in place of this one

    @property
    def is_recalled(self) -> bool:
        """Whether a later request can take up its value: by "that order", or as the same new address."""
        return self.type == "address" or (self.shorthand is not None and self.shorthand.means is None)


class Permission(Section):
    """Something that the customer may allow or forbid, whatever values they gave."""

    label: Text
    words: Phrases = ()
    ask: Wording | None = None
