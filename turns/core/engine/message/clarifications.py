"""Ask again about a value or an answer that was unclear."""

import re

from turns.core.contracts import events as e
from turns.core.contracts.extraction import Doubt, SignalKind, Unresolved
from turns.core.contracts.replies import Part, Purpose
from turns.core.contracts.state import UNKNOWN_SLOT
from turns.core.engine import state_machine
from turns.core.engine.message.draft import MessageDraft
from turns.core.engine.parts import part, phrase, slot_fact
from turns.core.values.negation import ends_with_exception
from turns.core.values.text import fold

_SOONER = re.compile(r"(?i)\b(?:first|before)\b|先")
_DOUBTS = {
    Doubt.AMBIGUOUS: "unclear_value",
    Doubt.VAGUE: "unclear_value",
    Doubt.CONDITIONAL: "unclear_value",
    Doubt.INVALID: "invalid_value",
    Doubt.OUT_OF_RANGE: "out_of_range",
}


def ask_to_clarify(message: MessageDraft, point: Unresolved) -> None:
    asked, name = message.before.asked, point.subject
    if name not in message.playbook.slots:
        if asked and asked.kind in ("confirm", "permission"):
            _ask_for_a_plain_answer(message, asked.scope)
        return
    if _is_set_apart(message, point):
        _tell_it_is_left_out(message, point)
        return
    message.router.queue_part(_doubt(message, name or "", point.doubt))
    # "Make it about 300" makes the value unclear, so revoke the consent for the old one.
    for request in message.router.state.requests[-1:]:
        if name in message.playbook.task_slots[request.task]:
            message.router.touched.add(request.scope)
            message.router.emit(state_machine.revoke_consent(request, "VALUE_IN_DOUBT"), progress=False)


def _is_set_apart(message: MessageDraft, point: Unresolved) -> bool:
    """In "apart from B123, cancel B124" the request is clear, whatever is meant for B123."""
    before = fold(message.text)[: max(0, fold(message.text).find(fold(point.quote)))]
    is_given = any(message.router.is_record_id(s) and s.subject == point.subject for s in message.signals)
    return bool(is_given and message.find(SignalKind.START)) and ends_with_exception(before)


def _tell_it_is_left_out(message: MessageDraft, point: Unresolved) -> None:
    """Unless the same was asked for it earlier, which is then all that the words refer to."""
    name, tasks = point.subject or "", {s.subject for s in message.signals if s.kind is SignalKind.START}
    earlier = (r for r in (*message.before.requests, *message.context.load_closed()) if r.task in tasks)
    held = (fold(str(request.slots.get(name, UNKNOWN_SLOT).value)) for request in earlier)
    if not any(value.endswith(fold(point.quote)) for value in held):
        message.router.queue_part(
            phrase(message.playbook, "value_left_out", slot_fact(message.playbook, name))
        )


def _ask_for_a_plain_answer(message: MessageDraft, scope: str | None) -> None:
    """If the message also made a request, this must not be said before that request's question."""
    router, request = message.router, message.router.state.request(scope)
    if request and request.scope != router.state.requests[-1].scope and message.find(SignalKind.START):
        if message.playbook.tasks[request.task].goes_last or _SOONER.search(message.text):
            return
        router.emit([e.Resume(scope=request.scope)], progress=False)
    router.queue_part(phrase(message.playbook, "unclear_yes"))


def _doubt(message: MessageDraft, name: str, doubt: Doubt) -> Part:
    slot = message.playbook.slots[name]
    reason = "NOT_AN_OPTION" if slot.type == "pick" else "INVALID_VALUE"
    if doubt is Doubt.INVALID and slot.hint:
        return part(message.playbook, Purpose.ACKNOWLEDGE, reason, slot.hint)
    if doubt is Doubt.INVALID and slot.type == "pick":
        return phrase(message.playbook, "not_an_option")
    return phrase(message.playbook, _DOUBTS[doubt], slot_fact(message.playbook, name))
