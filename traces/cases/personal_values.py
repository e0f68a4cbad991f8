"""Collects a conversation's personal values, each with its kind where that is known."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from traces.replay.recording import Recording
from turns.core.contracts import events as e
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Observed, Words
from turns.core.contracts.inputs import AgentCall, AgentDraft, CustomerMessage, OperatorReply
from turns.core.engine.personal import harmless_values
from turns.core.playbook.model import Playbook
from turns.core.playbook.records import entries_in
from turns.core.playbook.slots import Slot
from turns.core.values.address import find_addresses
from turns.core.values.field_names import personal_fields
from turns.core.values.mentions import find_mentions
from turns.core.values.text import narrow


@dataclass
class PersonalValues:
    known: list[str]  # the values masked in this conversation, as typed and as stored
    by_kind: list[tuple[str, str]] = field(default_factory=list)  # a `personal_kind`, and the value
    of_slots: list[tuple[Slot, Value, list[str]]] = field(default_factory=list)  # with the customer's words
    harmless: set[str] = field(default_factory=set)
    messages: list[tuple[bool, str]] = field(default_factory=list)  # with whether each is the customer's
    results: list[Value] = field(default_factory=list)


def collect_personal_values(recording: Recording) -> PersonalValues:
    found = PersonalValues(recording.personal)
    for record in recording.records:
        commit = record.commit
        quotes = {item.id: item.quote for item in commit.evidence if isinstance(item, Words)}
        for event in commit.events:
            if isinstance(event, e.Inform | e.HoldValue | e.Correct | e.Enter | e.Vouch) and event.value:
                slot = record.playbook.slots[event.slot]
                if slot.personal:
                    said = [quotes[x] for x in event.evidence if x in quotes]
                    found.of_slots += [
                        (slot, event.value, said),
                        *_fields(slot, event.value, said, record.playbook),
                    ]
                found.by_kind += personal_fields(event.value)
        found.harmless |= harmless_values(record.playbook, commit.stages, commit.events, commit.evidence)
        results = [item.observation.result for item in commit.evidence if isinstance(item, Observed)]
        found.results += results
        found.by_kind += personal_fields(results)
        if record.arrival and isinstance(call := record.arrival.payload, AgentCall):
            found.by_kind += personal_fields(call.arguments)
        if record.arrival and isinstance(message := record.arrival.payload, CustomerMessage):
            found.messages.append((True, message.text))
            for _span, address in find_addresses(narrow(message.text)):
                found.by_kind += personal_fields(dict(address))
        if record.arrival and isinstance(reply := record.arrival.payload, OperatorReply | AgentDraft):
            found.messages.append((False, reply.text))
        if commit.text:
            found.messages.append((False, commit.text))
    return found


def _fields(
    slot: Slot, value: Value, said: list[str], playbook: Playbook
) -> Iterator[tuple[Slot, Value, list[str]]]:
    """Each field of a `records` slot's entries, with the ways in which the customer wrote it."""
    for entry in entries_in(value) if slot.type == "records" else ():
        mentions = [
            (text, m) for text in said for m in find_mentions(text, playbook.language, None, playbook.region)
        ]
        for name, part in entry.items():
            yield (
                slot.fields[name],
                part,
                [text[slice(*m.span)] for text, m in mentions if part in m.readings],
            )
