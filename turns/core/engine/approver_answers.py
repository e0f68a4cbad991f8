"""An answer to an approver's question is for the approver, however many messages it takes."""

from dataclasses import dataclass

from turns.core.contracts.extraction import Signal, SignalKind, Unresolved
from turns.core.contracts.state import Request, State
from turns.core.engine.request_router import SLOT_SIGNALS
from turns.core.playbook.model import Playbook
from turns.core.values.hesitation import says_to_wait
from turns.core.values.reports import is_report, mentions_a_cost

_ALWAYS = (SignalKind.PERSON, SignalKind.WITHDRAW, SignalKind.QUESTION, SignalKind.REFUSE)
_INSTRUCTIONS = (SignalKind.START, SignalKind.AMEND, SignalKind.ANOTHER, SignalKind.DESCRIBE, *SLOT_SIGNALS)


@dataclass(frozen=True)
class Remainder:
    """What the assistant may act on in a message."""

    signals: tuple[Signal, ...]
    unresolved: tuple[Unresolved, ...] = ()
    answers: str | None = None  # the scope whose approver the message was for


def without_answer(state: State, playbook: Playbook, message: Remainder, text: str) -> Remainder:
    """Keep only explicit instructions, and answers to what the assistant has asked since."""
    waiting = [r for r in state.requests if r.approver_asked]
    asking = next(iter(waiting or [r for r in state.requests if r.approver_question]), None)
    if asking is None:
        return message
    # "I don't want a replacement" withdraws nothing, if none was asked for.
    tasks = {None, *(request.task for request in state.requests)}
    signals = [s for s in message.signals if s.kind is not SignalKind.WITHDRAW or s.subject in tasks]
    instructs = any(
        _is_instruction(signal, asking, playbook) for signal in _unreported(signals, playbook, text)
    )
    if not waiting:
        if instructs or says_to_wait(text) or any(s.kind is SignalKind.PROGRESS for s in signals):
            return message
        if state.asked and (state.asked.kind != "offer" or state.asked.subject):
            return _without_values_of(asking, state, playbook, message)
    kept = tuple(s for s in signals if s.kind in _ALWAYS or (instructs and s.kind in _INSTRUCTIONS))
    acts = any(signal.kind in (*SLOT_SIGNALS, SignalKind.WITHDRAW) for signal in kept)
    return Remainder(kept, (), None if acts else asking.scope)


def _unreported(signals: list[Signal], playbook: Playbook, text: str) -> list[Signal]:
    """A report starts no task, and "actually" in it changes nothing if its only values are costs."""
    if not is_report(text):
        return signals
    slots = [playbook.slots.get(s.subject or "") for s in signals if s.kind in SLOT_SIGNALS]
    reported = {SignalKind.START}
    if all(slot and slot.type == "money" and mentions_a_cost(text) for slot in slots):
        reported |= {SignalKind.AMEND, SignalKind.ANOTHER}
    return [signal for signal in signals if signal.kind not in reported]


def _is_instruction(signal: Signal, asking: Request, playbook: Playbook) -> bool:
    """A change, another task, or another record."""
    if signal.kind is SignalKind.START:
        return signal.subject != asking.task
    held = asking.slots.get(signal.subject or "")
    if signal.kind is SignalKind.INFORM and held and playbook.slots[signal.subject or ""].type == "id":
        return held.value != signal.value
    return signal.kind in (SignalKind.AMEND, SignalKind.ANOTHER)


def _without_values_of(asking: Request, state: State, playbook: Playbook, message: Remainder) -> Remainder:
    """The assistant has asked about something else, so drop only what would change this request."""
    other = state.request(state.asked.scope if state.asked else None)
    own = {name for name in playbook.task_slots[asking.task] if playbook.slots[name].scope == "request"}
    own -= set(playbook.task_slots[other.task] if other else ())
    signals = tuple(s for s in message.signals if s.kind not in SLOT_SIGNALS or s.subject not in own)
    unresolved = tuple(point for point in message.unresolved if point.subject not in own)
    if (signals, unresolved) == (message.signals, message.unresolved):
        return message
    # A yes beside a dropped value may be agreeing to that value.
    return Remainder(tuple(s for s in signals if s.kind is not SignalKind.AFFIRM), unresolved, asking.scope)
