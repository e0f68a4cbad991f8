"""Turn the checked signals of a customer's message into events."""

from turns.core.contracts import events as e
from turns.core.contracts.evidence import evidence_id
from turns.core.contracts.extraction import SignalKind, Understanding
from turns.core.contracts.inputs import CustomerMessage, Refusal
from turns.core.contracts.statuses import Lifecycle, Phase
from turns.core.engine import control, state_machine
from turns.core.engine.agent.messages import AgentMessageHandler, asks_for_a_value, reminders
from turns.core.engine.articles import article_answer
from turns.core.engine.choices import chosen
from turns.core.engine.context import TurnContext
from turns.core.engine.descriptions import with_descriptions
from turns.core.engine.late_replies import DOUBTED
from turns.core.engine.message import acknowledgements, clarifications, consent, filters, questions
from turns.core.engine.message.approver_answers import leave_answer_to_approver
from turns.core.engine.message.called_off_items import with_called_off_items
from turns.core.engine.message.draft import MAX_MISSES, MessageDraft
from turns.core.engine.message.ended_requests import answer_about_ended
from turns.core.engine.message.further_requests import open_or_explain, with_repeats_joined
from turns.core.engine.message.withdrawals import withdraw
from turns.core.engine.moves import InputEvents
from turns.core.engine.one_time_codes import events_for_code
from turns.core.engine.parts import phrase
from turns.core.reasons.inputs import InputReason
from turns.core.values.email_text import is_automatic_reply, own_words


def events_for_message(
    context: TurnContext, understanding: Understanding, message: CustomerMessage
) -> InputEvents:
    if is_automatic_reply(message.text):
        # Any reply could be answered automatically in turn.
        return InputEvents([], [], Refusal(code="AUTOMATIC_REPLY", why=InputReason.AUTOMATIC_REPLY()))
    if message.kind == "reread":
        understanding = filters.for_reread(understanding, message)
    elif not (context.state.agent or message.choice or chosen(context.state.asked, message)):
        understanding = with_repeats_joined(understanding, context.playbook, message.text)
        understanding = with_called_off_items(context, understanding, own_words(message.text))
        understanding = with_descriptions(context, understanding, own_words(message.text))
    code = events_for_code(context, message, evidence_id(context.input, len(understanding.evidence) + 1))
    evidence = [*understanding.evidence, *code.evidence]
    if answer := article_answer(context, understanding, message, len(evidence)):
        understanding, evidence = answer.understanding, [*evidence, *answer.evidence]
    draft = MessageDraft(context, understanding, message)
    draft.from_articles = answer.parts if answer else ()
    draft.router.emit(code.events)
    consent.read_bare_grant_as_yes(draft)
    if message.choice is not None and chosen(context.state.asked, message) is None:
        consent.doubt_after_old_no(draft, message.choice, message.text)
        _refuse_old_choice(draft, silently=message.answered)
    elif context.state.agent:
        _handle_for_agent(draft, AgentMessageHandler(draft, message))
    elif understanding.signals or not message.answered:
        _handle(draft)
    return InputEvents(draft.router.events, evidence, draft.refusal)


def _handle_for_agent(message: MessageDraft, handler: AgentMessageHandler) -> None:
    if not asks_for_a_value(message.before):
        handler.run()
        return
    message.signals = tuple(signal for signal in message.signals if signal.kind is not SignalKind.START)
    _handle(message)
    handler.hold_confirmed_writes()
    message.router.emit(reminders(message.router.state))


def _handle(message: MessageDraft) -> None:
    router = message.router
    if message.before.last_message == 0 and message.find(SignalKind.GREET):
        router.queue_part(phrase(message.playbook, "greeting"), progress=True)
    leave_answer_to_approver(message)
    filters.refuse_identity_change(message)
    filters.ignore_casual_values(message)
    filters.accept_offer(message)
    consent.answer_question(message)
    withdraw(message)
    answer_about_ended(message)
    not_opened = open_or_explain(message)
    router.route(message.signals)
    for signal in message.signals:
        questions.permit_or_answer(message, signal)
    questions.answer_from_articles(message)
    for point in message.unresolved:
        clarifications.ask_to_clarify(message, point)
    _open_default_task(message)
    _drop_abandoned(message)
    acknowledgements.acknowledge(message)
    router.emit((e.QueuePart(part=part) for part in not_opened), progress=False)
    # Only now, since progress would keep `acknowledge` from noticing an objection beside the file.
    if message.has_attachments:
        router.queue_part(phrase(message.playbook, "attachment_received"), progress=True)
    misses = 0 if router.progressed or message.is_reread else message.before.misses + 1
    acknowledgements.suggest_topics(message, misses)
    received = e.ReceiveMessage(
        input=message.input,
        misses=misses,
        saw_question=_repeats_question(message),
        doubted=message.doubted_yeses if message.refusal is DOUBTED else 0,
    )
    router.emit([received], progress=False)
    if reason := _reason_to_hand_over(message, misses):
        router.emit(control.hand_over(router.state, message.playbook, *reason))


def _refuse_old_choice(message: MessageDraft, silently: bool) -> None:
    """A button of an earlier question answers nothing. Say so, and where each request stands."""
    if not silently:
        message.router.queue_part(phrase(message.playbook, "choice_expired"))
        message.router.emit(e.Remind(scope=request.scope) for request in message.before.requests)
        message.router.emit([e.ReceiveMessage(input=message.input, misses=message.before.misses)])


def _open_default_task(message: MessageDraft) -> None:
    router, task = message.router, message.playbook.default_task
    if task and router.state.opened == 0 and not message.find(SignalKind.WITHDRAW):
        progressed = router.progressed
        router.open(task, message.signals[0].evidence if message.signals else None)
        router.progressed = progressed or message.before.last_message == 0


def _drop_abandoned(message: MessageDraft) -> None:
    """Close requests that the customer denied or left incomplete, once they move on."""
    if not message.find(SignalKind.START, SignalKind.THANK):
        return
    for request in message.router.state.requests:
        if request.phase is Phase.STOPPED and request.scope not in message.router.touched:
            message.router.emit(state_machine.close(request, Lifecycle.WITHDRAWN, "ABANDONED"))


def _repeats_question(message: MessageDraft) -> bool:
    """Whether asking for the same slot again would be a repetition. Records are asked field by field."""
    asked = message.before.asked
    if asked is None or asked.since > message.seen:
        return False
    slot = message.playbook.slots.get(asked.subject or "")
    return not (slot and slot.type == "records" and message.router.progressed)


def _reason_to_hand_over(message: MessageDraft, misses: int) -> tuple[str, str | None] | None:
    if person := message.find(SignalKind.PERSON):
        return "PERSON_REQUESTED", person.evidence
    for signal in message.signals:
        if signal.kind is SignalKind.QUESTION and message.playbook.answers[signal.subject or ""].hand_over:
            return "NEEDS_A_PERSON", signal.evidence
    # The remote system still has the old value, and only staff can correct it.
    changed = {
        event.slot
        for event in message.router.events
        if isinstance(event, e.SlotEvent) and event.scope is None
    }
    changed |= {event.permission for event in message.router.events if isinstance(event, e.Permit)}
    if changed & set(message.before.written) and all(
        map(state_machine.is_sent, message.router.state.requests)
    ):
        return "CHANGED_AFTER_WRITE", None
    if misses < MAX_MISSES:
        return None
    return DOUBTED.code if message.refusal is DOUBTED else "NOT_UNDERSTOOD", None
