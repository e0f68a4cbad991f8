"""A playbook for each service, from its schema alone: slot names, possible values and intents."""

import re
from typing import Any

from turns.core.contracts.base import Language
from turns.core.playbook.model import Playbook

TASK = "serve"

_STARTS = ["from", "starting", "start", "beginning"]
_ENDS = ["until", "till", "to", "through", "ending"]
_CHECK_IN = ["check in", "check-in", "checking in"]
_CHECK_OUT = ["check out", "check-out", "checkout", "checking out"]
_PICK_UP = ["pick up", "pickup", "pick it up", "pick-up", "picking"]
_PEOPLE = ["people", "person", "adult", "guest", "rider", "seat", "passenger"]

# What a playbook's author would write for a slot of this name: its type, words and cues.
_BY_NAME: tuple[tuple[str, dict[str, Any]], ...] = (
    ("check_in_date", {"type": "date", "words": _CHECK_IN, "cues": [*_STARTS, "arrive", "arriving"]}),
    ("check_out_date", {"type": "date", "words": _CHECK_OUT, "cues": [*_ENDS, "leave", "leaving"]}),
    ("pickup_date", {"type": "date", "words": _PICK_UP, "cues": _STARTS}),
    ("dropoff_date", {"type": "date", "words": ["drop", "dropoff", "return", "returning"], "cues": _ENDS}),
    ("date$", {"type": "date"}),
    ("time$", {"type": "time"}),
    ("amount", {"type": "money", "cues": ["send", "transfer"]}),
    ("rating", {"type": "number", "words": ["rating", "rated", "star"]}),
    ("_beds", {"type": "number", "words": ["bed", "bedroom"]}),
    ("_baths", {"type": "number", "words": ["bath", "bathroom"]}),
    ("_rooms", {"type": "number", "words": ["room"]}),
    ("_days", {"type": "number", "words": ["day", "night"]}),
    ("adults|riders|seats|party_size", {"type": "number", "words": _PEOPLE}),
    ("city|^area|^where_to|^location", {"type": "place"}),
)

# The Chinese set gives every figure as a band ("50-100元", "4.5分以上"). A money or number slot refuses
# a band as vague, so these are slots with a pattern.
_FIGURE = r"[0-9]+(?:\.[0-9]+)?"
_SPELL = f"{_FIGURE}(?:小时|天)"
_PRICE_BAND = f"{_FIGURE}-{_FIGURE}元|{_FIGURE}元以[上下]|不?免费"
_CHINESE: dict[str, tuple[str, dict[str, Any]]] = {
    "人均消费": ("spend", {"type": "id", "pattern": _PRICE_BAND}),
    "门票": ("ticket", {"type": "id", "pattern": _PRICE_BAND}),
    "游玩时间": ("duration", {"type": "id", "pattern": f"{_SPELL}(?: ?- ?{_SPELL})?"}),
    "评分": ("rating", {"type": "id", "pattern": f"{_FIGURE}分(?:以上)?"}),
    "名称": ("name", {"type": "text"}),
    "推荐菜": ("dish", {"type": "text"}),
    "出发地": ("origin", {"type": "text"}),
    "目的地": ("destination", {"type": "text"}),
}
_CHINESE_FIGURES = ("spend", "ticket", "duration")


def slot_name(name: str) -> str:
    return _CHINESE[name][0] if name in _CHINESE else name


def is_date_time_or_amount(playbook: Playbook, slot: str) -> bool:
    return slot in playbook.slots and (
        playbook.slots[slot].type in ("date", "time", "money") or slot in _CHINESE_FIGURES
    )


def playbook_for(schema: dict[str, Any], language: Language) -> Playbook:
    intents = schema.get("intents", ())
    # The other slots are only ever told to the customer.
    wanted = {name for intent in intents for name in (*intent["required_slots"], *intent["optional_slots"])}
    slots = {
        slot_name(slot["name"]): _slot(slot)
        for slot in schema["slots"]
        if slot["name"] in wanted or not intents
    }
    steps = [{"collect": list(slots)} if slots else {"report": "Hello."}]
    return Playbook.model_validate(
        {
            "format": 1,
            "name": "service",
            "language": language,
            "currency": "USD" if language == "en" else "CNY",
            "slots": slots,
            "tasks": {TASK: {"label": "enquiry", "examples": [], "steps": steps}},
        }
    )


def _slot(schema: dict[str, Any]) -> dict[str, Any]:
    name, options = schema["name"], schema["possible_values"]
    label = name.removeprefix("number_of_").replace("_", " ")
    common = {"label": label, "ask": schema.get("description", label)}
    if name in _CHINESE:
        return common | _CHINESE[name][1]
    for names, definition in _BY_NAME:
        if re.search(names, name):
            return common | definition
    if "location of the hotel" in schema["description"].lower():
        return common | {"type": "place"}
    if sorted(options) == ["False", "True"]:
        return common | {"type": "choice", "options": {"True": ["yes"], "False": ["no"]}}
    if schema["is_categorical"]:
        return common | {"type": "choice", "options": {option: [] for option in options}}
    return common | {"type": "text"}
