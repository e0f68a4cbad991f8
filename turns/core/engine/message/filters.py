"""Drop or reinterpret signals that must not act as they stand."""

from turns.core.contracts.extraction import Signal, SignalKind, Understanding
from turns.core.contracts.inputs import CustomerMessage
from turns.core.engine import offers
from turns.core.engine.message.draft import MessageDraft
from turns.core.engine.parts import phrase
from turns.core.engine.request_router import SLOT_SIGNALS


def for_reread(understanding: Understanding, message: CustomerMessage) -> Understanding:
    """Drop signals that staff handled before handing back. A withdrawal or a change still applies."""
    signals = understanding.signals
    if not message.answered:
        without_person = (
            Signal(kind=SignalKind.PROGRESS, evidence=s.evidence) if s.kind is SignalKind.PERSON else s
            for s in signals
        )
        return understanding.replace(signals=tuple(without_person))
    kinds = {SignalKind.WITHDRAW, SignalKind.REFUSE}
    if any(signal.kind in (SignalKind.AMEND, SignalKind.WITHDRAW) for signal in signals):
        kinds |= {SignalKind.AMEND, *SLOT_SIGNALS}
    return understanding.replace(signals=tuple(s for s in signals if s.kind in kinds), unresolved=())


def refuse_identity_change(message: MessageDraft) -> None:
    """Once a lookup has identified the customer, typed values cannot change the identity."""
    state, identity = message.before, message.playbook.identity
    if not state.identified or any(slot.vouched for slot in state.slots.values()):
        return
    about = [s for s in message.signals if s.subject in identity and s.kind in SLOT_SIGNALS]
    stated = [s for s in about if s.kind is SignalKind.INFORM]
    # A name alone identifies nobody, and may be the customer's own.
    differing = [
        s
        for s in stated
        if s.subject in state.identified
        and str(s.value).lower() != str(state.slots[s.subject or ""].value).lower()
    ]
    unverified = [
        s
        for s in stated
        if s.subject not in state.identified and message.playbook.slots[s.subject or ""].type != "name"
    ]
    message.signals = tuple(s for s in message.signals if s not in about)
    message.unresolved = tuple(point for point in message.unresolved if point.subject not in identity)
    if other := next(iter(differing or unverified), None):
        message.router.queue_part(
            phrase(message.playbook, "one_customer", evidence=(other.evidence,)), progress=True
        )
    if differing:
        message.signals = tuple(
            s for s in message.signals if s.kind in (SignalKind.PERSON, SignalKind.WITHDRAW)
        )
    elif about and not message.signals:
        message.router.queue_part(phrase(message.playbook, "understood"), progress=True)


def ignore_casual_values(message: MessageDraft) -> None:
    """A remark such as "I don't need it anyway" is not a correction, and must not cancel an approval."""
    asked, requests = message.before.asked, message.before.requests
    waiting = requests and requests[-1].confirmation and (asked is None or asked.kind == "offer")
    if not waiting or message.find(SignalKind.AMEND, SignalKind.START, SignalKind.WITHDRAW):
        return
    message.signals = tuple(
        Signal(kind=SignalKind.PROGRESS, evidence=signal.evidence)
        if _is_casual_value(message, signal)
        else signal
        for signal in message.signals
    )


def _is_casual_value(message: MessageDraft, signal: Signal) -> bool:
    """Whether the signal sets a value of the last request from ordinary words, not a number or id."""
    if signal.kind not in SLOT_SIGNALS or not message.router.takes(
        message.before.requests[-1].task, signal.subject
    ):
        return False
    return (
        signal.kind is SignalKind.SHORTHAND or message.playbook.slots[signal.subject or ""].type == "choice"
    )


def accept_offer(message: MessageDraft) -> None:
    asked = message.before.asked
    if asked is None or asked.kind != "offer" or asked.since > message.seen:
        return
    if asked.subject != offers.PERSON:
        message.signals = offers.accepted(message.playbook, asked, message.signals)
    else:
        message.signals = tuple(
            Signal(kind=SignalKind.PERSON, evidence=s.evidence) if s.kind is SignalKind.AFFIRM else s
            for s in message.signals
        )
