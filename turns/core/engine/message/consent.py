"""Apply a yes, a no or a withdrawal to the question or request that it is about."""

from turns.core.contracts import events as e
from turns.core.contracts.choices import offered_at
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.extraction import Signal, SignalKind
from turns.core.contracts.inputs import Refusal
from turns.core.contracts.state import Confirmation, Request, SlotState
from turns.core.contracts.statuses import Lifecycle
from turns.core.engine import state_machine
from turns.core.engine.late_replies import DOUBTED
from turns.core.engine.message.draft import MessageDraft
from turns.core.engine.parts import phrase, task_fact
from turns.core.engine.request_router import SLOT_SIGNALS
from turns.core.reasons.inputs import InputReason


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
        message.refusal = DOUBTED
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


def withdraw(message: MessageDraft) -> None:
    router = message.router
    # A no while a confirmed action is waiting withdraws it.
    waiting = message.before.asked is None and any(
        last.confirmation or last.attempt for last in message.before.requests[-1:]
    )
    kinds = {SignalKind.WITHDRAW}
    if waiting and len(message.signals) == 1:
        kinds.add(SignalKind.DENY)
    for signal in message.signals:
        if signal.kind not in kinds:
            continue
        named = [request for request in router.state.requests if signal.subject in (None, request.task)]
        starts = message.find(SignalKind.START)
        values = [s for s in message.signals if s.kind is SignalKind.INFORM and not starts]
        # "Forget about A" picks out the request that holds A.
        picked = [r for r in named if any(_is_id_of(message, r.slots, value) for value in values)]
        request = next(reversed(picked or named), None)
        if request is None:
            router.queue_part(phrase(message.playbook, "understood"), progress=True)
        elif state_machine.is_sent(request):
            router.report_too_late(request)
        elif not picked and any(router.takes(request.task, value.subject) for value in values):
            router.progressed = True  # "never mind, keep 200" takes back a value, not the request
        elif signal.subject is None and request.last_refusal == message.before.last_message:
            # Right after a refusal, this withdraws only the refused value.
            router.queue_part(phrase(message.playbook, "understood"), progress=True)
        else:
            _close_withdrawn(message, request, signal.evidence)
            message.signals = tuple(
                s for s in message.signals if s not in values or not _is_id_of(message, request.slots, s)
            )


def _close_withdrawn(message: MessageDraft, request: Request, evidence: str) -> None:
    label = task_fact(message.playbook, request.task)
    message.router.emit(state_machine.close(request, Lifecycle.WITHDRAWN, "WITHDRAWN", evidence=evidence))
    message.router.queue_part(
        phrase(message.playbook, "withdrawn", label, scope=request.scope, evidence=(evidence,))
    )


def _is_id_of(message: MessageDraft, slots: dict[str, SlotState], signal: Signal) -> bool:
    name = signal.subject or ""
    return message.playbook.slots[name].type == "id" and name in slots and slots[name].value == signal.value
