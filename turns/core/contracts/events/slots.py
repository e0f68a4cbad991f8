"""Events that set slot values and permissions."""

from typing import Literal

from turns.core.contracts.base import Record, Value
from turns.core.contracts.events.base import RequestEvent, SlotEvent
from turns.core.contracts.menus import Description, Menu
from turns.core.contracts.state import Customer


class Inform(SlotEvent):
    type: Literal["inform"] = "inform"
    value: Value
    evidence: tuple[str, ...]
    recall: bool = False  # a later "that one" may refer to it
    by_agent: bool = False


class HoldValue(Record):
    """Keep a value that no open request accepts yet. With no value, a request has now taken it."""

    type: Literal["hold"] = "hold"
    slot: str
    value: Value = None
    evidence: tuple[str, ...] = ()


class Decline(SlotEvent):
    type: Literal["decline"] = "decline"
    evidence: str


class UseShorthand(RequestEvent):
    type: Literal["shorthand"] = "shorthand"
    slot: str
    evidence: str


class Describe(RequestEvent):
    type: Literal["describe"] = "describe"
    description: Description


class Offer(RequestEvent):
    """A pick slot's current options, after matching the description that `tried` names, if any."""

    type: Literal["offer"] = "offer"
    slot: str
    menus: tuple[Menu, ...]
    tried: str | None = None


class Identify(Record):
    """A lookup found the customer. The conversation now belongs to them."""

    type: Literal["identify"] = "identify"
    customer: Customer


class Permit(Record):
    type: Literal["permit"] = "permit"
    permission: str
    granted: bool
    evidence: str


class Correct(SlotEvent):
    type: Literal["correct"] = "correct"
    of: Literal["slot"] = "slot"
    value: Value
    evidence: str
    by: str
    declined: bool = False


class CorrectPermission(Record):
    type: Literal["correct"] = "correct"
    of: Literal["permission"] = "permission"
    permission: str
    granted: bool | None
    evidence: str
    by: str


class CorrectRequest(RequestEvent):
    """Marks the accompanying open, close or cancelled confirmation as a supervisor's correction."""

    type: Literal["correct"] = "correct"
    of: Literal["request"] = "request"
    change: Literal["start", "close", "unconfirm"]
    evidence: str
    by: str


class Enter(SlotEvent):
    """A value that staff entered when editing an approval or starting a task."""

    type: Literal["enter"] = "enter"
    value: Value
    evidence: str
    by: str | None = None  # may not approve a write that uses it; an edit bars its author separately


class Vouch(SlotEvent):
    """The channel's value for an identity slot. With no value, what the customer typed is cleared."""

    type: Literal["vouch"] = "vouch"
    value: Value
    evidence: str


class RefuseValue(SlotEvent):
    type: Literal["refuse_value"] = "refuse_value"
    value: Value
    reason: str
    restore: bool = False
