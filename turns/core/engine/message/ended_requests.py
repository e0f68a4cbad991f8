"""A message about a request that has ended is told how it ended, and does not start it again."""

from turns.core.contracts.extraction import Signal, SignalKind
from turns.core.contracts.replies import Part, Purpose
from turns.core.contracts.state import UNKNOWN_SLOT, Request
from turns.core.contracts.statuses import AttemptStatus, Lifecycle
from turns.core.engine.message.draft import MessageDraft
from turns.core.engine.parts import phrase, receipt_for, task_fact, write_phrase
from turns.core.engine.request_router import SLOT_SIGNALS
from turns.core.engine.shared_values import is_undone
from turns.core.parsing.vocabulary import vocabulary_of
from turns.core.playbook.placeholders import placeholders
from turns.core.playbook.steps import Change
from turns.core.values.reports import earlier_reference
from turns.core.values.stems import terms_of
from turns.core.values.text import fold
from turns.core.values.utterances import THANKS_OR_GOODBYE, YES, is_question

_NOT_MADE = (Lifecycle.WITHDRAWN, Lifecycle.REFUSED, Lifecycle.REJECTED, Lifecycle.EXPIRED)


def answer_about_ended(message: MessageDraft) -> None:
    if message.before.opened == len(message.before.requests):
        return
    folded, about = fold(message.text), []
    for start in [signal for signal in message.signals if signal.kind is SignalKind.START]:
        if request := _referred_to(message, start):
            about.append(request)
            dropped = _signals_of(message, start)
            message.signals = tuple(signal for signal in message.signals if signal not in dropped)
            if not message.signals and THANKS_OR_GOODBYE.search(folded) and not is_question(folded):
                message.signals = (start.replace(kind=SignalKind.THANK, subject=None),)
                return
    if (news := message.find(SignalKind.PROGRESS)) and not about and not message.before.requests:
        about = _asked_about(message, news)[:1]
    if not message.find(SignalKind.START):
        for request in about:
            tell_outcome(message, request)


def tell_outcome(message: MessageDraft, request: Request) -> None:
    """The reply already has it if the request ended while this message was waiting."""
    if any(part.scope == request.scope and _is_outcome(part) for part in message.router.state.owed):
        message.router.progressed = True
    else:
        message.router.queue_part(_outcome(message, request), progress=True)


def _is_outcome(part: Part) -> bool:
    return part.purpose in (Purpose.SUCCESS, Purpose.NOT_DONE, Purpose.REFUSAL) or part.reason == "WITHDRAWN"


def _asked_about(message: MessageDraft, news: Signal) -> list[Request]:
    """ "Did the return go through?" names its request, and "any news?" is about the latest."""
    ended, clause = ended_writes(message), message.clause_of(news)
    for task in message.playbook.offered_tasks:
        names = _names_of(message, task)
        if (subject := earlier_reference(message.clauses, clause.span, names)) is not None:
            if named := [each for each in ended if _is_meant(message, each, task, subject)]:
                return named
            if subject:
                return []
    return ended if is_question(clause.text) else []


def _is_meant(message: MessageDraft, request: Request, task: str, subject: str) -> bool:
    """Whether "the <task> of the <subject>" can be this request."""
    vocabulary = vocabulary_of(message.playbook)
    said = (each.words for each in request.descriptions)
    known = " ".join((request.attempt.write.what if request.attempt else "", *said))
    terms = {*terms_of(known), *vocabulary.task_terms[request.task], *vocabulary.id_nouns}
    return {*terms_of(subject)} <= terms and (
        request.task == task or vocabulary.is_part_of(task, request.task)
    )


def ended_writes(message: MessageDraft) -> list[Request]:
    """The ended requests that were to change something, latest first."""
    writes = vocabulary_of(message.playbook).writes
    return [each for each in reversed(message.context.load_closed()) if writes.get(each.task)]


def _names_of(message: MessageDraft, task: str) -> set[str]:
    """The words that name a task by themselves."""
    vocabulary = vocabulary_of(message.playbook)
    single = (each.terms[0] for each in vocabulary.tasks if each.subject == task and len(each.terms) == 1)
    return {*terms_of(message.playbook.tasks[task].label), *single} - vocabulary.id_nouns


def _signals_of(message: MessageDraft, start: Signal) -> list[Signal]:
    """The start, with the values and descriptions that would go to its request."""
    own, current = [start], next(each for each in message.signals if each.kind is SignalKind.START)
    for signal in message.signals:
        current = signal if signal.kind is SignalKind.START else current
        is_value = signal.kind in SLOT_SIGNALS and message.router.takes(start.subject, signal.subject)
        if current is start and (is_value or signal.kind is SignalKind.DESCRIBE):
            own.append(signal)
    return own


def _referred_to(message: MessageDraft, start: Signal) -> Request | None:
    task, vocabulary, slots = start.subject or "", vocabulary_of(message.playbook), message.playbook.slots
    if (
        not vocabulary.writes[task]
        or message.find(SignalKind.ANOTHER)
        or any(request.task == task for request in message.before.requests)
    ):
        return None
    subject = earlier_reference(message.clauses, message.span_of(start), _names_of(message, task))
    if subject is None and not _only_agrees(message, task):
        return None
    values = (each for each in _signals_of(message, start) if each.kind is SignalKind.INFORM)
    ids = [(each.subject or "", each.value) for each in values if slots[each.subject or ""].type == "id"]
    for request in ended_writes(message):
        has_ids = all(request.slots.get(name, UNKNOWN_SLOT).value == value for name, value in ids)
        if has_ids and _is_meant(message, request, task, subject or ""):
            return request
    return None


def _only_agrees(message: MessageDraft, task: str) -> bool:
    """ "All right, please contact me" gives the default task nothing new."""
    folded = fold(message.text)
    agrees = YES.match(folded) or THANKS_OR_GOODBYE.match(folded)
    if not agrees or task != message.playbook.default_task or message.find(SignalKind.INFORM):
        return False
    return any(request.lifecycle is Lifecycle.COMPLETED for request in ended_writes(message)[:1])


def _outcome(message: MessageDraft, request: Request) -> Part:
    playbook, attempt = message.playbook, request.attempt
    if attempt is None and request.lifecycle in _NOT_MADE and not request.floor:
        return phrase(playbook, "not_made", task_fact(playbook, request.task))
    if not (attempt and attempt.outcome) or is_undone(message.context, request):
        return phrase(playbook, "understood")
    # The playbook may have changed since.
    write = attempt.write
    step = next(iter(playbook.plans[request.task][write.step :]), None)
    facts = {fact.key for fact in write.facts}
    if not (isinstance(step, Change) and step.write == write.tool and {*placeholders(step.what)} == facts):
        return phrase(playbook, "understood")
    if attempt.status is not AttemptStatus.SUCCESS:
        return write_phrase(playbook, "failed", request, write, evidence=(attempt.outcome,))
    receipt = receipt_for(playbook, request, attempt, attempt.outcome)
    return write_phrase(playbook, "went_through", request, write, gates=attempt.gates, receipt=receipt)
