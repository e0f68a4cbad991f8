"""Build reply parts from the playbook's wording and a facts snapshot."""

from typing import Any

from turns.core.contracts.base import Value
from turns.core.contracts.replies import Fact, FactSource, Part, Purpose, Receipt, WordingMode
from turns.core.contracts.state import Attempt, Request, Write
from turns.core.engine.facts import playbook_fact, snapshot
from turns.core.engine.names import Names
from turns.core.playbook.model import Playbook
from turns.core.playbook.slot_values import show_value
from turns.core.playbook.standard_phrases import PHRASES
from turns.core.playbook.steps import Change

# Only these follow a playbook's general mode. Summaries, outcomes and the rest stay fixed unless named.
_CONVERSATIONAL = (Purpose.ASK, Purpose.OFFER, Purpose.ACKNOWLEDGE)
# A model that reworded these might say that the account exists.
_ALWAYS_FIXED = ("CODE_SENT", "ASK_CODE", "CODE_RIGHT", "CODE_WRONG", "CODE_EXPIRED")
# The validator cannot tell "can be returned" from "cannot", so no model words an article's text.
_FROM_ARTICLES = ("ARTICLE_QUOTED", "ARTICLES_OFFERED")


def part(playbook: Playbook, purpose: Purpose, reason: str, phrasings: tuple[str, ...], **rest: Any) -> Part:
    style = playbook.wording
    mode = style.modes.get(purpose, style.mode if purpose in _CONVERSATIONAL else WordingMode.FIXED)
    if reason in _ALWAYS_FIXED or reason in _FROM_ARTICLES:
        mode = WordingMode.FIXED
    if mode is WordingMode.FIXED:
        phrasings = phrasings[:1]
    return Part(purpose=purpose, reason=reason, phrasings=phrasings, mode=mode, **rest)


def request_part(
    names: Names, purpose: Purpose, reason: str, phrasings: tuple[str, ...], **rest: Any
) -> Part:
    facts = snapshot(names, *phrasings)
    return part(names.playbook, purpose, reason, phrasings, scope=names.request.scope, facts=facts, **rest)


def phrase(playbook: Playbook, name: str, *facts: Fact, reason: str | None = None, **rest: Any) -> Part:
    return part(
        playbook, PHRASES[name][0], reason or name.upper(), playbook.phrase(name), facts=facts, **rest
    )


def write_phrase(playbook: Playbook, name: str, request: Request, write: Write, **rest: Any) -> Part:
    """A standard phrase about one write, using its step's `what` text."""
    step = playbook.plans[request.task][write.step]
    assert isinstance(step, Change)
    phrasings = tuple(phrasing.replace("{what}", step.what) for phrasing in playbook.phrase(name))
    return part(
        playbook, PHRASES[name][0], name.upper(), phrasings, scope=request.scope, facts=write.facts, **rest
    )


def receipt_for(playbook: Playbook, request: Request, attempt: Attempt, evidence: str) -> Receipt:
    return Receipt(
        actions=(attempt.write.tool, request.task, *playbook.tools[attempt.write.tool].does),
        evidence=evidence,
        confirmation=attempt.confirmation,
        approval=attempt.approval,
        votes=attempt.votes,
    )


def task_fact(playbook: Playbook, task: str) -> Fact:
    return playbook_fact("task", playbook.tasks[task].label)


def request_fact(playbook: Playbook, request: Request, requests: tuple[Request, ...]) -> Fact:
    """The task's label, with the request's id if another open request has the same task."""
    label = task_fact(playbook, request.task)
    if sum(each.task == request.task for each in requests) > 1:
        for name, held in request.slots.items():
            slot = playbook.slots[name]
            if slot.type == "id" and not slot.personal and held.value:
                text = f"{label.display} ({show_value(slot, held.value, playbook)})"
                source = FactSource.CANDIDATE_STATE
                return Fact(key=label.key, value=text, display=text, source=source, evidence=held.evidence)
    return label


def slot_fact(playbook: Playbook, slot: str) -> Fact:
    return playbook_fact("slot", playbook.slots[slot].label)


def value_fact(
    playbook: Playbook, slot: str, value: Value, source: FactSource, evidence: tuple[str, ...]
) -> Fact:
    display = show_value(playbook.slots[slot], value, playbook)
    return Fact(key="value", value=value, display=display, source=source, evidence=evidence)
