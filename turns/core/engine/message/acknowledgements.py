"""Reply to a message that moved no request forward."""

from turns.core.contracts import events as e
from turns.core.contracts.extraction import SignalKind
from turns.core.contracts.replies import FactSource
from turns.core.contracts.state import Request
from turns.core.contracts.statuses import ApprovalStatus, Phase
from turns.core.engine import offers, state_machine
from turns.core.engine.articles import NOT_FOUND
from turns.core.engine.message.draft import MessageDraft
from turns.core.engine.message.unread_parts import may_object_to
from turns.core.engine.parts import phrase, slot_fact, value_fact


def acknowledge(message: MessageDraft) -> None:
    """Make sure that every message gets a reply, and that no write passes words that nobody has read."""
    _answer(message)
    _doubt_unread_parts(message)


def _answer(message: MessageDraft) -> None:
    router, asked = message.router, message.before.asked
    requests = router.state.requests
    asking = any(map(state_machine.is_asking, requests))
    _note_unused_values(message, asking)
    if message.find(SignalKind.PROGRESS):
        router.emit(e.Remind(scope=request.scope) for request in requests)
    elif message.find(SignalKind.START):
        _doubt_repeated_requests(message)
    if router.progressed or len(router.state.owed) > len(message.before.owed) or message.refusal:
        return
    if not asking and (message.candidates or _wants_other_topics(message)):
        return
    if not message.signals:
        _answer_without_signals(message, asking)
    elif asking:
        return  # the question is simply asked again
    elif message.find(SignalKind.AMEND) and any(_is_unattended(message, request) for request in requests):
        doubt_or_remind(message)  # a correction, though of what is unclear
    elif message.find(SignalKind.THANK) or (
        asked and asked.kind == "offer" and message.find(SignalKind.DENY)
    ):
        router.queue_part(phrase(message.playbook, "goodbye"), progress=True)
    else:
        _report_status(message)


def _note_unused_values(message: MessageDraft, asking: bool) -> None:
    router, playbook = message.router, message.playbook
    for event in list(router.events):
        unclaimed = isinstance(event, e.HoldValue) and event.slot in router.state.held
        if isinstance(event, e.HoldValue | e.Inform) and (
            unclaimed or (not asking and event.type == "inform" and not router.touched)
        ):
            value = value_fact(playbook, event.slot, event.value, FactSource.EVIDENCE, event.evidence)
            router.queue_part(phrase(playbook, "noted", slot_fact(playbook, event.slot), value))


def _answer_without_signals(message: MessageDraft, asking: bool) -> None:
    if not message.has_attachments:
        message.router.queue_part(phrase(message.playbook, "not_understood"))
    if not asking:
        doubt_or_remind(message)


def doubt_or_remind(message: MessageDraft) -> None:
    """No write may pass an unclear objection such as "hold on", so the summary is confirmed again."""
    for request in message.router.state.requests:
        if message.is_hesitant or _is_unattended(message, request):
            message.router.emit(state_machine.revoke_consent(request, "POSSIBLE_OBJECTION"), progress=False)
        elif request.confirmation:
            message.router.emit([e.Remind(scope=request.scope)], progress=False)
            _leave_to_approver(message, request)


def _doubt_repeated_requests(message: MessageDraft) -> None:
    """What reads as a confirmed request made again may be a misread withdrawal of it."""
    for request in _confirmed_earlier(message):
        if request.scope in message.router.touched:
            _doubt(message, request, progress=True)


def _doubt_unread_parts(message: MessageDraft) -> None:
    """Understanding the thanks in "skip that one, thanks" says nothing about the rest."""
    for request in _confirmed_earlier(message):
        if not (message.is_reread or request.approver_question) and may_object_to(message, request):
            _doubt(message, request, progress=False)


def _confirmed_earlier(message: MessageDraft) -> list[Request]:
    scopes = {request.scope for request in message.before.requests if request.confirmation}
    return [each for each in message.router.state.requests if each.confirmation and each.scope in scopes]


def _doubt(message: MessageDraft, request: Request, progress: bool) -> None:
    if _is_unattended(message, request):
        message.router.emit(state_machine.revoke_consent(request, "POSSIBLE_OBJECTION"), progress)
    elif message.input not in request.unread:
        _leave_to_approver(message, request)


def _leave_to_approver(message: MessageDraft, request: Request) -> None:
    """The card may have been opened before these words were written."""
    if request.approval and request.approval.status is ApprovalStatus.PENDING and _has_words(message):
        number = message.before.unread[0] if message.is_reread and message.before.unread else message.input
        message.router.emit([e.HoldForMessage(scope=request.scope, message=number)], progress=False)


def _has_words(message: MessageDraft) -> bool:
    return any(map(str.isalpha, message.text))


def _is_unattended(message: MessageDraft, request: Request) -> bool:
    """Whether the write would start with nobody having understood these words. An approver reads them."""
    approval = request.approval
    is_reviewed = approval and (approval.status is ApprovalStatus.PENDING or message.is_reread)
    is_waiting = request.confirmation and not state_machine.is_sent(request)
    return bool(is_waiting and _has_words(message) and not is_reviewed)


def _wants_other_topics(message: MessageDraft) -> bool:
    asked = message.before.asked
    return bool(asked and asked.subject == offers.DID_YOU_MEAN and message.find(SignalKind.DENY))


def suggest_topics(message: MessageDraft, misses: int) -> None:
    """The reply asks this only if no request has a question."""
    is_answered = any(part.reason != NOT_FOUND for part in message.from_articles)
    if is_answered and message.candidates and not message.is_reread:
        message.router.queue_part(
            offers.in_place_of_article(message.playbook, message.candidates, message.words)
        )
    if (
        is_answered
        or message.is_reread
        or message.find(SignalKind.START, SignalKind.QUESTION, SignalKind.WITHDRAW)
    ):
        return
    if message.candidates:
        message.router.queue_part(
            offers.did_you_mean(message.playbook, message.candidates, message.words, misses)
        )
    elif _wants_other_topics(message) or (misses > 1 and not message.router.state.requests):
        message.router.queue_part(offers.all_tasks(message.playbook))


def _report_status(message: MessageDraft) -> None:
    """Answer a yes, a greeting or a repeat with each request's status when no question is open."""
    for request in message.router.state.requests:
        if request.denied and message.find(SignalKind.AFFIRM, SignalKind.AMEND):
            message.router.emit([e.Resume(scope=request.scope)])
        else:
            message.router.emit([e.Remind(scope=request.scope)], progress=request.phase is not Phase.STOPPED)
