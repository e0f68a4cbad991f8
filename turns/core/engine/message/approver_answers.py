"""An answer to an approver's question is for the approver, however many messages it takes."""

from turns.core.contracts.extraction import Signal, SignalKind
from turns.core.contracts.state import UNKNOWN_SLOT, Request
from turns.core.engine.message.draft import MessageDraft
from turns.core.engine.parts import phrase
from turns.core.engine.request_router import SLOT_SIGNALS
from turns.core.values.hesitation import says_to_wait
from turns.core.values.text import find_phrase

_ALWAYS = (SignalKind.PERSON, SignalKind.WITHDRAW, SignalKind.QUESTION, SignalKind.REFUSE)
_INSTRUCTIONS = (SignalKind.START, SignalKind.DESCRIBE, SignalKind.AMEND, SignalKind.ANOTHER, *SLOT_SIGNALS)


def leave_answer_to_approver(message: MessageDraft) -> None:
    """Keep only clear instructions, and answers to what the assistant has asked since."""
    state, heard = message.before, (message.signals, message.unresolved)
    waiting = [request for request in state.requests if request.approver_asked]
    asking = next(iter(waiting or [request for request in state.requests if request.approver_question]), None)
    if asking is None:
        return
    message.signals = tuple(signal for signal in message.signals if not _is_only_mentioned(message, signal))
    changes = _changes(message, asking)
    if not changes:
        _drop_values_of(message, asking)
    instructs = changes or message.find(SignalKind.START)
    is_asked_since = state.asked and (state.asked.kind != "offer" or state.asked.subject)
    if waiting or not (instructs or is_asked_since or says_to_wait(message.text) or _asks_for_news(message)):
        kinds = (*_ALWAYS, *(_INSTRUCTIONS if instructs else ()))
        message.signals, message.unresolved = tuple(s for s in message.signals if s.kind in kinds), ()
        if message.find(SignalKind.WITHDRAW, *SLOT_SIGNALS):
            return
    elif instructs or not is_asked_since or heard == (message.signals, message.unresolved):
        return
    # A yes beside a dropped value may be agreeing to that value.
    message.signals = tuple(signal for signal in message.signals if signal.kind is not SignalKind.AFFIRM)
    message.router.queue_part(phrase(message.playbook, "answer_heard", scope=asking.scope), progress=True)


def _asks_for_news(message: MessageDraft) -> bool:
    news = message.find(SignalKind.PROGRESS)
    return news is not None and not message.clause_of(news).is_report


def _is_only_mentioned(message: MessageDraft, signal: Signal) -> bool:
    clause, words = message.clause_of(signal), message.span_of(signal)
    if signal.kind is SignalKind.START:
        return not clause.asks_for(words)
    if signal.kind is SignalKind.WITHDRAW and signal.subject:
        # "I don't want a replacement" withdraws nothing, if none was asked for.
        if all(request.task != signal.subject for request in message.before.requests):
            return True
        if message.text[clause.span[0] : words[0]].lower() in ("the ", "my "):
            return False  # "the refund is not needed"
    return signal.kind in _ALWAYS and signal.kind is not SignalKind.REFUSE and clause.is_report


def _changes(message: MessageDraft, asking: Request) -> bool:
    """Whether the customer asks for the waiting task with another value, or corrects one."""
    starts = [signal for signal in message.signals if signal.kind is SignalKind.START]
    again = [message.clause_of(start) for start in starts if start.subject == asking.task]
    corrects = message.find(SignalKind.AMEND) and len(again) == len(starts)
    for signal in message.signals:
        name, clause = signal.subject or "", message.clause_of(signal)
        if signal.kind not in (*SLOT_SIGNALS, SignalKind.DESCRIBE) or not message.router.takes(
            asking.task, name
        ):
            continue
        slot, held = message.playbook.slots[name], asking.slots.get(name, UNKNOWN_SLOT)
        is_pronoun = signal.kind is SignalKind.SHORTHAND and not (slot.shorthand and slot.shorthand.means)
        if is_pronoun or signal.value == held.value:
            continue
        if clause in again or any(each.text.endswith(" that") for each in again):
            return True
        if corrects and (clause.is_wish or find_phrase(clause.text, slot.label)):
            return True
    return False


def _drop_values_of(message: MessageDraft, asking: Request) -> None:
    """A value stays if another request takes it: one that the message asks for, or that has asked for it."""
    state, takes = message.before, message.router.takes
    starts = [s for s in message.signals if s.kind is SignalKind.START and s.subject != asking.task]
    other = state.request(state.asked.scope if state.asked else None)

    def stays(name: str | None, is_reported: bool = False) -> bool:
        is_wanted = not is_reported and any(takes(start.subject, name) for start in starts)
        return not takes(asking.task, name) or is_wanted or bool(other and takes(other.task, name))

    message.unresolved = tuple(point for point in message.unresolved if stays(point.subject))
    message.signals = tuple(
        signal
        for signal in message.signals
        if (signal.kind is not SignalKind.START or signal in starts)
        and stays(
            signal.subject if signal.kind in _INSTRUCTIONS else None, message.clause_of(signal).is_report
        )
    )
