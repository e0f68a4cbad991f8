"""Apply a yes or a no to the question that it answers."""

from turns.core.contracts import events as e
from turns.core.contracts.choices import offered_at
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.extraction import SignalKind
from turns.core.contracts.inputs import Refusal
from turns.core.contracts.state import Confirmation
from turns.core.engine import state_machine
from turns.core.engine.late_replies import DOUBTED
from turns.core.engine.message.draft import MessageDraft
from turns.core.engine.parts import phrase
from turns.core.engine.request_router import SLOT_SIGNALS
from turns.core.reasons.inputs import InputReason
from turns.core.values.text import fold


def read_bare_grant_as_yes(message: MessageDraft) -> None:
    """Readers take a yes to a permission's question as a grant, but it too may answer something else."""
    asked = message.before.asked
    if (
        asked is None
        or asked.kind != "permission"
        or (asked.since <= message.seen and not message.doubted_yeses)
    ):
        return
    if any(
        fold(word) in fold(message.text) for word in message.playbook.permissions[asked.subject or ""].words
    ):
        return
    message.signals = tuple(
        signal.replace(kind=SignalKind.AFFIRM, subject=None)
        if (signal.kind, signal.subject) == (SignalKind.GRANT, asked.subject)
        else signal
        for signal in message.signals
    )


def answer_question(message: MessageDraft) -> None:
    asked, router = message.before.asked, message.router
    yes, no = message.find(SignalKind.AFFIRM), message.find(SignalKind.DENY, SignalKind.WITHDRAW)
    if asked is None or asked.scope is None or asked.subject is None or (yes is None) == (no is None):
        return
    answer = yes or no
    assert answer
    router.touched.add(asked.scope)
    if asked.since > message.seen:
        why = InputReason.QUESTION_NOT_SEEN()
        message.refusal = Refusal(code="QUESTION_NOT_SEEN", why=why)
    elif asked.kind == "confirm" and yes and _has_unclear_value(message):
        return  # it may be agreeing to something else
    elif asked.kind in ("confirm", "permission") and yes and message.doubted_yeses:
        doubt_yes(message, asked.scope)
    elif asked.kind == "permission" and answer.kind is not SignalKind.WITHDRAW:
        router.emit([e.Permit(permission=asked.subject, granted=answer is yes, evidence=answer.evidence)])
    elif asked.kind == "confirm" and yes:
        confirmation = Confirmation(basis=asked.subject, evidence=yes.evidence)
        router.emit([e.Confirm(scope=asked.scope, confirmation=confirmation)])
    elif asked.kind == "confirm" and not message.find(SignalKind.WITHDRAW):
        router.emit([e.Deny(scope=asked.scope, basis=asked.subject, evidence=answer.evidence)])
        if not message.find(*SLOT_SIGNALS) and not message.unresolved:
            router.queue_part(
                phrase(message.playbook, "denied", scope=asked.scope, evidence=(answer.evidence,))
            )


def doubt_yes(message: MessageDraft, scope: str) -> None:
    """It may answer a late reply. Say so, since the question is asked again."""
    message.refusal = DOUBTED
    message.router.queue_part(phrase(message.playbook, "late_reply", scope=scope))


def _has_unclear_value(message: MessageDraft) -> bool:
    is_described = any(signal.kind is SignalKind.DESCRIBE and signal.subject for signal in message.signals)
    return bool(message.unresolved) or is_described


def doubt_after_old_no(message: MessageDraft, choice: str, label: str) -> None:
    """An old "No" may be that of a summary which was then confirmed, so the summary is shown again."""
    if label not in (message.playbook.phrase(name)[0] for name in ("choice_no", "choice_stop")):
        return
    for request in message.before.requests:
        if request.confirmation and offered_at(choice) < input_number_of(request.confirmation.evidence):
            message.router.emit(state_machine.revoke_consent(request, "POSSIBLE_OBJECTION"))
