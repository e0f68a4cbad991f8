"""No request in a message is dropped in silence: each is opened, or the reply says that it was not."""

from itertools import pairwise

from turns.core.contracts.extraction import Signal, SignalKind, Understanding
from turns.core.contracts.replies import Part
from turns.core.engine.descriptions import record_picks, says_more
from turns.core.engine.message.called_off_items import results_about
from turns.core.engine.message.draft import MessageDraft
from turns.core.engine.message.missed_requests import explain_missed
from turns.core.engine.parts import phrase, task_fact
from turns.core.parsing.vocabulary import vocabulary_of
from turns.core.playbook.model import Playbook
from turns.core.values.commands import with_opening
from turns.core.values.described_records import described_records
from turns.core.values.reports import Clause
from turns.core.values.scan import pattern
from turns.core.values.stems import terms_of
from turns.core.values.text import blanked, fold, inside, sentences

_ON_TOP = pattern(r"\b(?:also|too|as well|plus|extra|another|on top)\b|另外|额外|再|还")
_OF_A_THING = pattern(r"\b(?:of|on|for) (?:my|the) .+")
_OF_ITS_OWN = pattern(r"\b(?:my|our)\b|我的")
_AND = pattern(r"\d,? and #?$")
_AS_WELL = pattern(r" (?:too|as well)\b")
_VERB = pattern(r" (?:has|is|was|needs|should)\b")
_BEFORE_A_TOPIC = pattern(r"(?:(?:as )?for|on|about|regarding|with) (?:[a-z]+ ){0,2}#?|(?:至于|关于).{0,3}")
_ANY_OTHER = pattern(r"\b(?:an?|(?:an)?other|something|both|all)\b|另|别的|其他|都")


def with_repeats_joined(understanding: Understanding, playbook: Playbook, text: str) -> Understanding:
    """ "Return the lamp. Also return the desk" is read like "return the lamp and the desk"."""
    evidence = {words.id: words for words in understanding.evidence}
    kept: list[Signal] = []
    for signal in understanding.signals:
        if kept and all(s.kind is SignalKind.DESCRIBE and s.subject is None for s in (kept[-1], signal)):
            first, second = evidence[kept[-1].evidence], evidence[signal.evidence]
            span = (first.span[0], max(first.span[1], second.span[1]))
            evidence[first.id] = first.replace(span=span, quote=text[slice(*span)])
            kept[-1] = kept[-1].replace(value=f"{kept[-1].value} {signal.value}")
        elif not _repeats(playbook, signal, kept, understanding.signals):
            kept.append(signal)
    return understanding.replace(signals=tuple(kept), evidence=tuple(evidence.values()))


def _repeats(playbook: Playbook, signal: Signal, before: list[Signal], signals: tuple[Signal, ...]) -> bool:
    starts = [each for each in before if each.kind is SignalKind.START]
    slots = (playbook.slots[each.subject or ""] for each in signals if each.kind is SignalKind.INFORM)
    is_same = signal.kind is SignalKind.START and any(each.subject == signal.subject for each in starts[-1:])
    return is_same and all(slot.scope == "conversation" for slot in slots)


def open_or_explain(message: MessageDraft) -> list[Part]:
    """Adjusts the signals. Returns what the reply must say about the requests that will not be opened."""
    is_for_a_person = any(request.approver_question for request in message.before.requests)
    if is_for_a_person or message.is_reread or message.find(SignalKind.PERSON):
        return []
    _give_ids_to_their_clause(message)
    _open_for_another_record(message)
    missed = explain_missed(message)
    _share_record(message)
    return [*_own_amounts(message), *missed]


def _give_ids_to_their_clause(message: MessageDraft) -> None:
    """Values go with the task before them, but not the last id of "cancel B123, B124 has the wrong date"."""
    starts = [signal for signal in message.signals if signal.kind is SignalKind.START]
    for earlier, start in pairwise(starts):
        clause, at = message.clause_of(start), message.signals.index(start)
        ids = [each for each in message.signals if message.router.is_record_id(each)]
        own = [each for each in ids if message.clause_of(each) == clause]
        if not own and _names_no_record(message, start):
            own = [each for each in ids if _introduces(message, each, clause)]
        if len(own) != 1 or len(ids) == 1 or message.clause_of(earlier) == clause:
            continue
        first, said = message.signals.index(own[0]), message.signals
        is_taken = message.router.takes(start.subject, own[0].subject)
        if first < at and is_taken and not _ends_a_list(message, own[0]):
            message.signals = (*said[:first], start, *said[first:at], *said[at + 1 :])


def _introduces(message: MessageDraft, record: Signal, clause: Clause) -> bool:
    """As the id does in "for B124, refund $5"."""
    own, (start, end) = message.clause_of(record), message.span_of(record)
    words = fold(message.text)
    is_topic = _BEFORE_A_TOPIC.fullmatch(words, own.span[0], start) or words[end : own.span[1]] == "的话"
    return (
        bool(is_topic)
        and "then" not in words[end : clause.span[0]]
        and (own, clause) in pairwise(message.clauses)
    )


def _ends_a_list(message: MessageDraft, record: Signal) -> bool:
    """As the last id does in "cancel B123 and B124 wrong size"."""
    text, (start, end) = fold(message.text), message.span_of(record)
    return bool(_AS_WELL.match(text, end) or (_AND.search(text, 0, start) and not _VERB.match(text, end)))


def _open_for_another_record(message: MessageDraft) -> None:
    """ "Cancel the bicycle order" is not the open cancellation, if no lookup of that one shows a bicycle."""
    start, vocabulary = message.find(SignalKind.START), vocabulary_of(message.playbook)
    corrects = message.find(SignalKind.AMEND, SignalKind.DENY, SignalKind.WITHDRAW, SignalKind.ANOTHER)
    if start is None or corrects or any(message.router.is_record_id(signal) for signal in message.signals):
        return
    same = [request for request in message.before.requests if request.task == start.subject]
    ids = record_picks(message.playbook, start.subject or "").values()
    if not (same and ids and all(name in request.slots for request in same for name in ids)):
        return
    shown = [str(result) for request in same for result in results_about(message.context, request)]
    for word, _ in described_records(message.clause_of(start).text, vocabulary.id_nouns):
        # Chinese terms do not show where a word begins, so a missing one proves nothing.
        if shown and word.isascii() and word not in vocabulary.terms | {*terms_of(" ".join(shown))}:
            message.signals += (Signal(kind=SignalKind.ANOTHER, evidence=start.evidence),)
            return


def _share_record(message: MessageDraft) -> None:
    """ "Change the seat and the meal of B123" names the booking once, for both requests."""
    _, started = message.router.group(message.signals)
    for start, values in started:
        if any(map(message.router.is_record_id, values)) or not _names_no_record(message, start):
            continue
        at, shared = message.span_of(start), list[Signal]()
        sentence = next((each for each in sentences(message.text) if inside(at, each)), at)
        for other, given in sorted(started, key=lambda each: message.span_of(each[0]) < at):
            is_earlier = message.span_of(other) < at
            is_apart = is_earlier and _OF_ITS_OWN.search(message.clause_of(start).text)
            if other.subject == start.subject or not inside(message.span_of(other), sentence):
                continue
            if not is_apart:
                shared = shared or _record_of(message, other, given, start.subject or "")
            if not shared and _names_no_record(message, other):
                message.router.same_record.append((start, other))
        after = message.signals.index(start) + 1
        message.signals = (*message.signals[:after], *shared, *message.signals[after:])


def _names_no_record(message: MessageDraft, start: Signal) -> bool:
    task, clause = start.subject or "", message.clause_of(start)
    is_open = any(request.task == task for request in message.before.requests)
    if is_open or not vocabulary_of(message.playbook).writes[task]:
        return False
    words = fold(message.text)
    for signal in (each for each in message.signals if each.kind is SignalKind.INFORM):
        words = blanked(words, message.span_of(signal))
    # What follows "to" is the new value.
    words = words[max(clause.span[0], message.span_of(start)[0]) : clause.span[1]].partition(" to ")[0]
    has_noun = any(noun in terms_of(words) for noun in vocabulary_of(message.playbook).id_nouns)
    may_describe = record_picks(message.playbook, task) and says_more(message.playbook, task, words)
    return not (has_noun or may_describe or _ANY_OTHER.search(words))


def _record_of(message: MessageDraft, start: Signal, values: list[Signal], task: str) -> list[Signal]:
    """The ids, or else the description, of this start's record, if the other task can take them."""
    router = message.router
    if ids := [each for each in values if router.is_record_id(each) and router.takes(task, each.subject)]:
        return ids
    playbook = message.playbook
    described = _OF_A_THING.search(message.clause_of(start).text.partition(" to ")[0])
    if not described or vocabulary_of(playbook).id_nouns.isdisjoint(terms_of(described[0])):
        return []
    following = message.signals[message.signals.index(start) :]
    said = next((each for each in following if each.kind is SignalKind.DESCRIBE and not each.subject), None)
    is_alike = record_picks(playbook, task) == record_picks(playbook, start.subject or "")
    return [said.replace(value=described[0])] if said and is_alike else []


def _own_amounts(message: MessageDraft) -> list[Part]:
    """A cancellation refunds what was paid, so an amount beside it is another request only if it says so."""
    playbook, takes = message.playbook, message.router.takes
    starts = [signal for signal in message.signals if signal.kind is SignalKind.START]
    tasks = [*(start.subject for start in starts), *(request.task for request in message.before.requests)]
    values = [signal for signal in message.signals if signal.kind is SignalKind.INFORM]
    for amount in (each for each in values if playbook.slots[each.subject or ""].type == "money"):
        covered = (
            (task, start.subject or "")
            for start in starts
            for task in playbook.offered_tasks
            if takes(task, amount.subject) and vocabulary_of(playbook).is_part_of(task, start.subject or "")
        )
        if any(takes(task, amount.subject) for task in tasks) or not (found := next(covered, None)):
            continue
        task, covering = found
        message.signals = tuple(signal for signal in message.signals if signal is not amount)
        if not _ON_TOP.search(with_opening(message.text, message.clauses, message.clause_of(amount))):
            return [phrase(playbook, "amount_included", task_fact(playbook, covering))]
        own = (each for each in values if takes(task, each.subject))
        message.signals += (Signal(kind=SignalKind.START, evidence=amount.evidence, subject=task), *own)
        break
    return []
