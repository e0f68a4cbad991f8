"""Ask again about a value or an answer that was unclear."""

import re

from turns.core.contracts import events as e
from turns.core.contracts.extraction import Doubt, SignalKind, Unresolved
from turns.core.contracts.replies import Part, Purpose
from turns.core.engine import state_machine
from turns.core.engine.message.draft import MessageDraft
from turns.core.engine.parts import part, phrase, slot_fact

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
    message.router.queue_part(_doubt(message, name or "", point.doubt))
    # "Make it about 300" makes the value unclear, so revoke the consent for the old one.
    for request in message.router.state.requests[-1:]:
        if name in message.playbook.task_slots[request.task]:
            message.router.touched.add(request.scope)
            message.router.emit(state_machine.revoke_consent(request, "VALUE_IN_DOUBT"), progress=False)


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
