"""Find the personal values in a turn's records, and those that are known to be harmless."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from turns.core.contracts import events as e
from turns.core.contracts import inputs as i
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Evidence, Observed, Words
from turns.core.contracts.extraction import SignalKind
from turns.core.contracts.replies import FactSource
from turns.core.contracts.trace import Stages
from turns.core.playbook.agent_tools import agent_tool
from turns.core.playbook.model import Playbook
from turns.core.playbook.records import entries_in
from turns.core.playbook.slot_values import show_value
from turns.core.playbook.slots import Slot
from turns.core.values.display import show_date
from turns.core.values.field_names import is_personal_field, personal_fields
from turns.core.values.full_name import FIELDS as NAME_FIELDS
from turns.core.values.masking import is_figure_or_code

# Slots of these types hold no free text.
_EXACT_TYPES = ("id", "money", "number", "date", "time", "choice")
_LONGEST_QUOTE = 16  # a longer one has words besides its value
_CITY = re.compile("[A-Za-z]+|[一-鿿]{2,4}")


def personal_values(
    playbook: Playbook,
    payload: i.Payload | None,
    stages: Stages,
    events: Iterable[e.Event],
    evidence: Iterable[Evidence],
) -> set[str]:
    """Both typed and stored forms, accepted or not, since a mistyped address is still personal data."""
    personal = {name for name, slot in playbook.slots.items() if slot.personal}
    found = {
        text
        for slot, value in _typed(playbook, payload, stages)
        if slot in personal
        for text in _strings(value)
    }
    for event in events:
        if (
            isinstance(event, e.Inform | e.HoldValue | e.Correct | e.Enter | e.Vouch)
            and event.slot in personal
            and event.value
        ):
            found |= {*_strings(event.value), *_as_shown(playbook.slots[event.slot], event.value, playbook)}
    results = [item.observation.result for item in evidence if isinstance(item, Observed)]
    arguments = payload.arguments if isinstance(payload, i.AgentCall) else None
    for kind, text in personal_fields([*results, arguments]):
        if kind == "name":
            found.add(text)
        elif kind == "birth":
            with suppress(ValueError):  # not an ISO date
                found.add(show_date(text, playbook.language))
    found |= {text for result in results for text in _named(result, personal)}
    # An option that the playbook itself writes, such as "Someone else", is nobody's data.
    sources = " ".join(playbook.slots[name].source or "" for name in personal)
    return {text for text in found if f'"{text}"' not in sources}


def harmless_values(
    playbook: Playbook, stages: Stages, events: Iterable[e.Event], evidence: Iterable[Evidence]
) -> set[str]:
    """Values of exact slots that are not personal, and the figures and references that a reply states."""
    quotes = {item.id: item.quote for item in evidence if isinstance(item, Words)}
    found: set[str] = set()
    for event in events:
        if isinstance(event, e.Inform | e.HoldValue | e.Correct | e.Enter) and isinstance(event.value, str):
            slot = playbook.slots.get(event.slot)
            if not slot or slot.personal or is_personal_field(event.slot):
                continue
            if slot.type in _EXACT_TYPES:
                typed = (quote for name, quote in quotes.items() if name in event.evidence)
                found |= {event.value, show_value(slot, event.value, playbook)}
                found |= {quote for quote in typed if len(quote) <= _LONGEST_QUOTE}
            elif slot.type == "place" and _CITY.fullmatch(event.value):
                found.add(event.value)
    parts = (part for step in stages.passes for part in getattr(step.action, "parts", ()))
    for fact in (fact for part in parts for fact in part.facts):
        is_reported = fact.source is FactSource.OBSERVATION and is_figure_or_code(str(fact.value))
        if fact.source in (FactSource.PLAYBOOK, FactSource.ARTICLE) or (
            is_reported and not is_personal_field(fact.key)
        ):
            found.add(fact.display)
    return found


def _as_shown(slot: Slot, value: Value, playbook: Playbook) -> list[str]:
    """Records are taken field by field, since the labels between the fields are not personal."""
    if slot.type != "records":
        return [show_value(slot, value, playbook)]
    parts = (part for entry in entries_in(value) for part in entry.items())
    return [show_value(slot.fields[name], part, playbook) for name, part in parts]


def _named(result: Value, names: set[str]) -> Iterator[str]:
    """The strings in a tool's result whose key is the name of a personal slot."""
    if isinstance(result, list):
        yield from (text for item in result for text in _named(item, names))
    elif isinstance(result, dict):
        for name, item in result.items():
            yield from _strings(item) if name in names else _named(item, names)


def _arguments(playbook: Playbook, call: i.AgentCall) -> Iterator[tuple[str, Value]]:
    """Each argument under its own name, and under that of the slot that it fills."""
    tool = agent_tool(playbook, call.tool)
    for name, value in call.arguments.items():
        yield name, value
        if tool and (binding := tool.bindings.get(name)):
            yield binding.slot, {binding.field: value} if binding.field else value


def _typed(
    playbook: Playbook, payload: i.Payload | None, stages: Stages
) -> Iterator[tuple[str | None, Value]]:
    if isinstance(payload, i.AgentCall):
        yield from _arguments(playbook, payload)
    if isinstance(payload, i.Correction):
        yield from ((change.slot, change.value) for change in payload.changes)
    if isinstance(payload, i.Edit | i.StartTask | i.Identification):
        yield from payload.values.items()
    if extraction := stages.extraction:
        quotes = {quote.id: quote.text for quote in extraction.quotes}
        for event in extraction.events:
            if event.kind is SignalKind.INFORM:
                yield event.subject, [event.value, quotes.get(event.quote)]
    if understanding := stages.understanding:
        words = {item.id: item.quote for item in understanding.evidence}
        yield from (
            (s.subject, words[s.evidence]) for s in understanding.signals if s.kind is SignalKind.INFORM
        )
        yield from ((point.subject, point.quote) for point in understanding.unresolved)


def _strings(value: Value) -> Iterator[str]:
    if isinstance(value, dict):
        # Skip state and country codes: they reveal little, and masking them would mask ordinary words.
        for name, field in value.items():
            yield from (text for text in _strings(field) if len(text) > 3 or name in NAME_FIELDS)
    elif isinstance(value, list):
        yield from (text for item in value for text in _strings(item))
    elif value not in (None, ""):
        yield str(value)
