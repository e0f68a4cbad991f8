"""Apply a withdrawal to the requests that it names. A value that names a request fills and changes none."""

from dataclasses import dataclass

from turns.core.contracts.extraction import Signal, SignalKind
from turns.core.contracts.state import UNKNOWN_SLOT, Request
from turns.core.contracts.statuses import Lifecycle
from turns.core.engine import state_machine
from turns.core.engine.descriptions import record_picks, says_more
from turns.core.engine.message.acknowledgements import doubt_or_remind
from turns.core.engine.message.called_off_items import request_called_off, results_about
from turns.core.engine.message.draft import MessageDraft
from turns.core.engine.message.ended_requests import ended_writes, tell_outcome
from turns.core.engine.parts import phrase, task_fact
from turns.core.engine.request_router import SLOT_SIGNALS
from turns.core.parsing.vocabulary import vocabulary_of
from turns.core.values.commands import is_command
from turns.core.values.described_records import described_records
from turns.core.values.everyday_words import EVERYDAY_WORDS
from turns.core.values.scan import pattern
from turns.core.values.stems import terms_of
from turns.core.values.text import blanked, fold, inside

_STATEMENT = pattern(r"\b(?:i|it'?s|(?:is|was)(?:n'?t)?)\b|是")
_OFFERS_A_VALUE = pattern(
    r"\b(?:keep|use|take|make|give|want|need|try|go with|do|only|just|right|correct|real|new|fine|ok|okay"
    r"|enough|better|fair|works|one|said|say|think|(?:how|what) about)\b"
    r"|[我们就是要用按退给的吧还那]|(?:可以|[行好])了?"
)
_SAME_RECORD = pattern(r"\b(?:its?|that|this|same|instead|just)\b|[这那它]|改[成为]|换成|直接")


@dataclass(frozen=True)
class Withdrawal:
    signal: Signal
    named: list[Signal]  # the ids and amounts that say which request is meant
    requests: list[Request]  # the open ones that it means


def withdrawals_in(message: MessageDraft, is_bare_no: bool) -> list[Withdrawal]:
    """ "Never mind, forget the refund" is one, and the more exact words say what it is about."""
    kinds = (SignalKind.WITHDRAW, SignalKind.DENY) if is_bare_no else (SignalKind.WITHDRAW,)
    found = [(signal, _named_by(message, signal)) for signal in message.signals if signal.kind in kinds]
    exact = [
        (signal, named)
        for signal, named in found
        if named or (signal.subject and not any(n and s.subject in (None, signal.subject) for s, n in found))
    ]
    return [Withdrawal(each, named, _meant(message, each, named)) for each, named in exact or found[:1]]


def withdraw(message: MessageDraft) -> None:
    before = message.before
    # A no while a confirmed action is waiting withdraws it.
    is_waiting = before.asked is None and any(r.confirmation or r.attempt for r in before.requests[-1:])
    found = withdrawals_in(message, is_waiting and len(message.signals) == 1)
    naming = [value for each in found for value in each.named]
    kept = _kept_for_a_new_request(message, naming)
    message.signals = tuple(each for each in message.signals if each not in naming or each in kept)
    for withdrawal in found:
        if not withdrawal.requests:
            _tell_none_is_open(message, withdrawal)
        elif _takes_back_a_value(message, withdrawal):
            continue
        for request in withdrawal.requests:
            close_withdrawn(message, request, withdrawal.signal)
        if withdrawal.requests or withdrawal.named or withdrawal.signal.subject:
            _drop_values(message, withdrawal)


def close_withdrawn(
    message: MessageDraft, request: Request, signal: Signal, reason: str = "WITHDRAWN"
) -> None:
    router, evidence = message.router, signal.evidence
    if (current := router.state.request(request.scope)) is None:
        return
    if state_machine.is_sent(current):
        router.report_too_late(current)
        return
    label = task_fact(message.playbook, request.task)
    router.release_followers(current)
    router.emit(state_machine.close(current, Lifecycle.WITHDRAWN, reason, evidence=evidence))
    router.queue_part(phrase(message.playbook, "withdrawn", label, scope=request.scope, evidence=(evidence,)))


def _named_by(message: MessageDraft, withdrawal: Signal) -> list[Signal]:
    """The values in its clause, up to a new request, correction or statement, and ids said beside it."""
    slots, clause, at = message.playbook.slots, message.clause_of(withdrawal), message.span_of(withdrawal)
    others = [s for s in message.signals if s.kind in (SignalKind.START, SignalKind.AMEND)]
    beside = [each for each in others if message.clause_of(each) == clause]
    # The withdrawal that "move B123 instead" implies is quoted with that request's words.
    is_a_request = any(s.kind is SignalKind.START and message.span_of(s)[0] < at[1] for s in beside)
    later = [message.span_of(each)[0] for each in beside]
    if withdrawal.subject is None:
        later += [each.start() for each in _STATEMENT.finditer(fold(message.text), at[1], clause.span[1])]
    named = []
    for value in (each for each in message.signals if each.kind is SignalKind.INFORM):
        is_id, start = message.router.is_record_id(value), message.span_of(value)[0]
        if message.clause_of(value) == clause:
            is_its_own = not is_a_request and all(start <= each for each in later)
            named += [value] if is_its_own and (is_id or slots[value.subject or ""].type == "money") else []
        elif is_id and not others and _is_alone_in_its_clause(message, value):
            named.append(value)
    return named


def _is_alone_in_its_clause(message: MessageDraft, value: Signal) -> bool:
    """As in "never mind, order B123", and not in "never mind, it's B123"."""
    words = blanked(fold(message.text), message.span_of(value))[slice(*message.clause_of(value).span)]
    names = vocabulary_of(message.playbook).slots[value.subject or ""].terms
    return not _STATEMENT.search(words) and {*terms_of(words)} <= names


def _meant(message: MessageDraft, withdrawal: Signal, named: list[Signal]) -> list[Request]:
    of_task = [each for each in message.router.state.requests if withdrawal.subject in (None, each.task)]
    if not named:
        return _described(message, withdrawal, of_task) if of_task else []
    if holding := [each for each in of_task if _holds(message, each, named)]:
        return holding
    # The only request that it can be may not have been given these values yet.
    is_blank = len(of_task) == 1 and not any(value.subject in of_task[0].slots for value in named)
    return of_task if is_blank and not _ended_with(message, withdrawal, named) else []


def _holds(message: MessageDraft, request: Request, named: list[Signal]) -> bool:
    """The amount in "don't cancel the $80 order B123" is no value of a cancellation, and decides nothing."""
    slots = {each.subject or "" for each in named if message.router.takes(request.task, each.subject)}
    said = [(each.subject, each.value) for each in named]
    return bool(slots) and all((name, request.slots.get(name, UNKNOWN_SLOT).value) in said for name in slots)


def _described(message: MessageDraft, withdrawal: Signal, requests: list[Request]) -> list[Request]:
    """The latest, unless another's records have more of the words, as in "forget the lamp's refund"."""
    if (called_off := _by_its_item(message, withdrawal)) in requests and called_off:
        return [called_off]
    kinds = _kinds_described(message, withdrawal)
    words = {*terms_of(message.clause_of(withdrawal).text)} - vocabulary_of(message.playbook).terms
    words -= {*terms_of(" ".join(EVERYDAY_WORDS))}

    def shared(request: Request) -> int:
        said = [each.words for each in request.descriptions] + [str(s.value) for s in request.slots.values()]
        texts = (str(results_about(message.context, request)), " ".join(said))
        # Chinese terms do not show where a word begins.
        inside = sum(kind in text for kind in kinds for text in texts if not kind.isascii())
        return inside + sum(len({*words, *kinds}.intersection(terms_of(text))) for text in texts)

    best = max(reversed(requests), key=shared) if (words or kinds) and len(requests) > 1 else requests[-1]
    # Nothing says that the only request is about something else, if it has looked nothing up.
    is_another = kinds and not shared(best) and (len(requests) > 1 or best.readings)
    # One that has no record yet may be about any.
    blank = [
        each for each in requests if all(message.playbook.slots[name].type != "id" for name in each.slots)
    ]
    return blank[-1:] if is_another else [best]


def _by_its_item(message: MessageDraft, withdrawal: Signal) -> Request | None:
    return request_called_off(message.context, message.text[slice(*message.span_of(withdrawal))])


def _kinds_described(message: MessageDraft, withdrawal: Signal) -> list[str]:
    """The lamp of "never mind the lamp order", or of "never mind, the lamp order"."""
    vocabulary, own = vocabulary_of(message.playbook), message.clause_of(withdrawal)
    return [
        each.kind
        for clause in message.clauses
        for each in described_records(clause.text, vocabulary.id_nouns)
        if each.kind not in vocabulary.terms and (clause == own or each.span == (0, len(clause.text)))
    ]


def _ended_with(message: MessageDraft, withdrawal: Signal, named: list[Signal]) -> Request | None:
    of_task = (each for each in ended_writes(message) if withdrawal.subject in (None, each.task))
    return next((each for each in of_task if _holds(message, each, named)), None)


def _tell_none_is_open(message: MessageDraft, withdrawal: Withdrawal) -> None:
    router, named = message.router, withdrawal.named
    if named and (ended := _ended_with(message, withdrawal.signal, named)):
        tell_outcome(message, ended)
    elif router.state.requests and (named or _kinds_described(message, withdrawal.signal)):
        router.queue_part(phrase(message.playbook, "nothing_to_withdraw"), progress=True)
        doubt_or_remind(message)  # the value may be a mistyped one of a write that is waiting
    else:
        router.queue_part(phrase(message.playbook, "understood"), progress=True)


def _takes_back_a_value(message: MessageDraft, withdrawal: Withdrawal) -> bool:
    """ "Never mind, keep 200" changes the request. So does "never mind" right after a value was refused."""
    router, signal, request = message.router, withdrawal.signal, withdrawal.requests[0]
    if len(withdrawal.requests) > 1 or state_machine.is_sent(request):
        return False
    replacing = [each for each in message.signals if _replaces(message, withdrawal, each)]
    if used := replacing or _asked_for_again(message, withdrawal):
        router.assign_to(request, [each for each in used if each.kind in SLOT_SIGNALS])
        message.signals = tuple(each for each in message.signals if each not in used)
        return True
    is_described = _kinds_described(message, signal) or _by_its_item(message, signal)
    is_exact = signal.subject or withdrawal.named or is_described
    if not is_exact and request.last_refusal == message.before.last_message:
        router.queue_part(phrase(message.playbook, "understood"), progress=True)
        return True
    return False


def _replaces(message: MessageDraft, withdrawal: Withdrawal, value: Signal) -> bool:
    request, task, router = withdrawal.requests[0], withdrawal.signal.subject, message.router
    if value.kind is not SignalKind.INFORM or not router.takes(request.task, value.subject):
        return False
    if message.find(SignalKind.START) or _answers_another(message, withdrawal, value):
        return False
    known = (*router.state.requests, *message.context.load_closed())
    is_known = router.is_record_id(value) and any(_holds(message, each, [value]) for each in known)
    if not message.find(SignalKind.AMEND) and (is_known or _is_in_a_remark(message, withdrawal, value)):
        return False
    if withdrawal.named:
        is_same_slot = any(each.subject == value.subject for each in withdrawal.named)
        is_held = any(_holds(message, each, [value]) for each in router.state.requests)
        return is_same_slot and not is_held and bool(message.find(SignalKind.AMEND) or not task)
    # In "forget the cancellation, it was a mistake", the option is why it is withdrawn.
    return not (task and message.playbook.slots[value.subject or ""].type == "choice")


def _is_in_a_remark(message: MessageDraft, withdrawal: Withdrawal, value: Signal) -> bool:
    """The amount in "forget it, the shop gave me $20" says why it is withdrawn, and is not asked for."""
    clause, names = message.clause_of(value), vocabulary_of(message.playbook).slots[value.subject or ""]
    kind = message.playbook.slots[value.subject or ""].type
    if kind == "pick":
        # The lamp of "never mind the lamp order" only says which record is meant.
        is_its_own = inside(message.span_of(value), message.clause_of(withdrawal.signal).span)
        return is_its_own and bool(_kinds_described(message, withdrawal.signal))
    is_of_a_task = withdrawal.signal.subject is not None
    if is_of_a_task and _holds(message, withdrawal.requests[0], [value]):
        return True
    is_another_record = message.router.is_record_id(value) and value.subject in withdrawal.requests[0].slots
    may_correct = kind != "money" or clause.is_wish or is_command(clause.text)
    if may_correct and not (is_of_a_task or is_another_record):
        return False
    words = fold(message.text)
    for signal in (each for each in message.signals if each.kind in (SignalKind.INFORM, SignalKind.WITHDRAW)):
        words = blanked(words, message.span_of(signal))
    words = names.name.sub(" ", names.cue.sub(" ", words[slice(*clause.span)]))
    left = {*terms_of(_OFFERS_A_VALUE.sub(" ", words))} - names.terms
    return any(map(str.isalpha, left))


def _asked_for_again(message: MessageDraft, withdrawal: Withdrawal) -> list[Signal]:
    """The signals of "don't refund $10, refund $5", if it gives a new value and speaks of no other record."""
    request, router = withdrawal.requests[0], message.router
    started = router.group(message.signals)[1]
    if [start.subject for start, _ in started] != [request.task] or message.find(SignalKind.ANOTHER):
        return []
    start, values = started[0]
    clause = message.clause_of(start)
    is_remark = not clause.is_wish and (clause.is_report or _STATEMENT.search(clause.text))
    new = [each for each in values if _is_a_value(message, each) and not _holds(message, request, [each])]
    is_anothers = any(_holds(message, each, new) for each in router.state.requests)
    if not new or is_remark or is_anothers or any(map(router.is_record_id, new)):
        return []
    if not any(map(router.is_record_id, values)) and _may_describe_a_record(message, start, values):
        return []
    return [start, *values, *(s for s in message.signals if s.kind is SignalKind.DESCRIBE and not s.subject)]


def _may_describe_a_record(message: MessageDraft, start: Signal, values: list[Signal]) -> bool:
    playbook, task = message.playbook, start.subject or ""
    words = blanked(fold(message.text), *map(message.span_of, values))[slice(*message.clause_of(start).span)]
    has_noun = any(noun in words for noun in vocabulary_of(playbook).id_nouns)
    return has_noun or (bool(record_picks(playbook, task)) and says_more(playbook, task, words))


def _is_a_value(message: MessageDraft, signal: Signal) -> bool:
    """ "All of it" is one, and "it" is none."""
    shorthand = message.playbook.slots[signal.subject or ""].shorthand
    is_worked_out = signal.kind is SignalKind.SHORTHAND and shorthand and shorthand.means
    return signal.kind is SignalKind.INFORM or bool(is_worked_out)


def _answers_another(message: MessageDraft, withdrawal: Withdrawal, value: Signal) -> bool:
    asked = message.before.asked
    if asked is None or message.clause_of(value) == message.clause_of(withdrawal.signal):
        return False
    return asked.subject == value.subject and all(each.scope != asked.scope for each in withdrawal.requests)


def _kept_for_a_new_request(message: MessageDraft, naming: list[Signal]) -> list[Signal]:
    """In "don't cancel B123, move it instead", the id is also that of the request which follows."""
    is_id, tasks = message.router.is_record_id, {request.task for request in message.before.requests}
    new = (s for s in message.signals if s.kind is SignalKind.START and s.subject not in tasks)
    has_its_own = any(is_id(each) and each not in naming for each in message.signals)
    refers_back = any(_SAME_RECORD.search(message.clause_of(start).text) for start in new)
    # With nothing open, "I don't want to cancel B123. I want to move" only says what is wanted for it.
    is_first = not tasks and message.find(SignalKind.START)
    return [*filter(is_id, naming)] if (refers_back or is_first) and not has_its_own else []


def _drop_values(message: MessageDraft, withdrawal: Withdrawal) -> None:
    """With no new request to take them, the other words about it would go to some request that is open."""
    if message.find(SignalKind.START):
        return
    slots, asked = message.playbook.slots, message.router.state.asked

    def stays(signal: Signal) -> bool:
        if signal.kind not in (*SLOT_SIGNALS, SignalKind.DESCRIBE):
            return True
        if signal.subject is None or slots[signal.subject].scope == "conversation":
            return signal.subject is not None
        is_apart = message.clause_of(signal) != message.clause_of(withdrawal.signal)
        tasks = [withdrawal.signal.subject, *(each.task for each in withdrawal.requests)]
        is_its_own = message.router.is_record_id(signal) or any(
            task and message.router.takes(task, signal.subject) for task in tasks
        )
        return is_apart and (not is_its_own or bool(asked and asked.subject == signal.subject))

    message.signals = tuple(filter(stays, message.signals))
